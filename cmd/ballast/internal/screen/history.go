package screen

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/duration"

	"github.com/ballast-rollouts/ballast/cmd/ballast/internal/command"
	"github.com/ballast-rollouts/ballast/cmd/ballast/internal/view"
	"github.com/ballast-rollouts/ballast/core/names"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

// History draws the releases, the commands and switches, and the revisions that are left. It can be longer than a
// terminal, so the newest entries and the ways back come last, where they stay in sight.
func (s Screen) History(r *v1alpha1.Rollout, revisions []command.Revision) string {
	return page(s.releases(&r.Status), s.timeline(&r.Status), s.revisions(r, revisions))
}

func (s Screen) releases(status *v1alpha1.RolloutStatus) string {
	var rows [][]cell
	for _, release := range view.Releases(status, s.Now) {
		outcome := mood(release.Outcome)
		if release.Outcome == "" {
			outcome = cell{"under way", cyan}
		}
		rows = append(rows, []cell{
			stamp(release.StartedAt.Time), text(nameAtTheTime(release.Revision, release.PodTemplateHash)), list(release.ShortImages),
			outcome, text(duration.HumanDuration(release.Took)), text(view.Clauses(release.Notes...)),
		})
	}
	return s.wrappedSection(headings("STARTED", "REV", "IMAGES", "OUTCOME", "TOOK", "WHO AND WHY"), rows)
}

func (s Screen) timeline(status *v1alpha1.RolloutStatus) string {
	var rows [][]cell
	for _, event := range view.Timeline(status) {
		var weights []string
		if event.Switch != nil {
			for _, weight := range event.Switch.Weights {
				weights = append(weights, nameAtTheTime(weight.Revision, weight.PodTemplateHash)+" "+view.Percent(weight.After))
			}
		}
		cause, why := orDash(string(event.By)), view.WithReason(event.User, event.Reason)
		if view.IsCheck(event.By) || event.By == v1alpha1.ByFailover {
			cause.colour = red
		}
		if event.Command != nil && event.Command.Refusal != "" {
			why = view.Clauses(why, "refused: "+event.Command.Refusal)
		}
		rows = append(rows, []cell{stamp(event.Time), text(event.What()), orDash(strings.Join(weights, ", ")), cause, text(why)})
	}
	return s.wrappedSection(headings("TIME", "EVENT", "WEIGHTS", "CAUSE", "WHO AND WHY"), rows)
}

func (s Screen) revisions(r *v1alpha1.Rollout, revisions []command.Revision) string {
	var rows [][]cell
	for _, rev := range slices.Backward(revisions) {
		set, name := rev.ReplicaSet, number(rev.Number)
		if earlier := rev.EarlierNumbers; len(earlier) > 0 { // the entries above keep those
			name.text += " (was " + strings.Join(earlier, ", ") + ")"
		}
		rows = append(rows, []cell{
			name, text(rev.Hash), orDash(rev.Version), record(r, rev),
			text(fmt.Sprint(set.Status.Replicas)), s.age(set.CreationTimestamp), list(view.Images(&set.Spec.Template)),
		})
	}
	return s.wrappedSection(headings("REVISION", "HASH", "VERSION", "ROLE", "PODS", "AGE", "IMAGES"), rows)
}

var standings = map[names.Standing]cell{
	names.Proven: text("was stable"), names.Withdrawn: {"was stable, failed", red},
	names.Failed: {"failed", red}, names.Untried: {"never stable", faint},
}

// record is a revision's role, or else what became of it. It says "stable" of all that a rollback can return to.
func record(r *v1alpha1.Rollout, rev command.Revision) cell {
	now := role(r, rev.Hash)
	switch {
	case rev.Hash == r.Status.StableRS:
	case rev.Hash != r.Status.CurrentPodHash && rev.Hash != r.Status.RolledBackFrom:
		return standings[rev.Standing()]
	case rev.Standing().HasBeenStable():
		now.text = "was stable, " + now.text
	}
	return now
}

// nameAtTheTime takes the number from an entry, as its revision may have another by now.
func nameAtTheTime(revision int64, hash string) string {
	if revision <= 0 {
		return hash
	}
	return fmt.Sprint("#", revision)
}

func stamp(t time.Time) cell {
	if t.IsZero() {
		return orDash("")
	}
	return text(t.UTC().Format(time.RFC3339))
}
