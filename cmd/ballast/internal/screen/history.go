package screen

import (
	"fmt"
	"slices"
	"time"

	"github.com/ballast-rollouts/ballast/cmd/ballast/internal/command"
	"github.com/ballast-rollouts/ballast/cmd/ballast/internal/view"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

// History draws the revisions that undo can return to, and the latest traffic switches. Both have the newest first.
func (s Screen) History(r *v1alpha1.Rollout, revisions []command.Revision) string {
	var kept, switches [][]cell
	for _, rev := range revisions {
		set := rev.ReplicaSet
		kept = append(kept, []cell{
			number(rev.Number), text(rev.Hash), orDash(rev.Version), role(r, rev.Hash),
			text(fmt.Sprint(set.Status.Replicas)), s.age(set.CreationTimestamp), list(view.Images(&set.Spec.Template)),
		})
	}
	for _, change := range slices.Backward(r.Status.History) {
		var moves []string
		for _, weight := range change.Weights {
			name := weight.PodTemplateHash
			if weight.Revision > 0 {
				name = fmt.Sprint("#", weight.Revision)
			}
			moves = append(moves, fmt.Sprintf("%s %s → %s", name, view.Percent(weight.Before), view.Percent(weight.After)))
		}
		switches = append(switches, []cell{text(change.Time.UTC().Format(time.RFC3339)), list(moves), text(change.Cause)})
	}
	return page(
		s.section(headings("REVISION", "HASH", "VERSION", "ROLE", "PODS", "AGE", "IMAGES"), kept),
		s.section(headings("TIME", "SWITCH", "CAUSE"), switches))
}
