package screen

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/ballast-rollouts/ballast/cmd/ballast/internal/view"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

// Listed is a Rollout and the kubeconfig context in which it was found.
type Listed struct {
	Context string
	*v1alpha1.Rollout
}

// List draws one line for each Rollout, if asked with its context and namespace.
func (s Screen) List(rollouts []Listed, contexts, namespaces bool) string {
	shown := func(row []cell) []cell {
		if !namespaces {
			row = slices.Delete(row, 1, 2)
		}
		if !contexts {
			row = row[1:]
		}
		return row
	}
	var rows [][]cell
	for _, r := range rollouts {
		phase, message := standing(r.Rollout)
		if pending := view.PendingCommand(&r.Status); pending != "" {
			message = view.Clauses("pending: "+pending, message)
		}
		rows = append(rows, shown([]cell{
			text(r.Context), text(r.Namespace), text(r.Name), text(view.Strategy(r.Rollout)), mood(phase), orDash(stepOf(r.Rollout)),
			orDash(weights(r.Rollout)), text(fmt.Sprintf("%d/%d", r.Status.ReadyReplicas, r.Status.Replicas)), s.age(r.CreationTimestamp), text(message),
		}))
	}
	return s.section(shown(headings("CONTEXT", "NAMESPACE", "NAME", "STRATEGY", "STATUS", "STEP", "TRAFFIC", "READY", "AGE", "MESSAGE")), rows)
}

func stepOf(r *v1alpha1.Rollout) string {
	steps := view.Steps(r)
	if at := slices.IndexFunc(steps, func(step view.Step) bool { return step.State == view.Current }); at >= 0 {
		return fmt.Sprintf("%d/%d", at+1, len(steps))
	}
	return ""
}

func weights(r *v1alpha1.Rollout) string {
	var shares []string
	for _, live := range r.Status.Traffic {
		if live.Weight > 0 {
			shares = append(shares, cmp.Or(live.Experiment, live.Version, fmt.Sprint("#", live.Revision))+"="+view.Percent(live.Weight))
		}
	}
	return strings.Join(shares, ",")
}
