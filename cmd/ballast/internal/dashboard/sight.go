package dashboard

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ballast-rollouts/ballast/cmd/ballast/internal/view"
	"github.com/ballast-rollouts/ballast/core/names"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

// sight is what a page showed of a Rollout, as far as a command depends on it.
type sight struct {
	// release is a digest of the Rollout's identity and its latest revision. It is all that an abort or a rollback depends on.
	release string
	// state is a digest of all that decides what any other command does.
	state string
	// lastCommand is the ID of the latest one in the log. Those after it have come meanwhile.
	lastCommand string
}

func sightOf(r *v1alpha1.Rollout) sight {
	status, spec := &r.Status, r.Spec
	spec.Replicas = nil // an autoscaler may write it at any time
	s := sight{
		release: names.Hash(string(r.UID) + " " + status.CurrentPodHash),
		state:   names.Hash(k8s.JSON([]any{status.Position(), status.Abort, status.StableRS, status.Freeze, status.WorkloadObservedGeneration, spec})),
	}
	if len(status.Commands) > 0 {
		s.lastCommand = status.Commands[len(status.Commands)-1].ID
	}
	return s
}

func (s sight) String() string { return s.release + "." + s.state + "." + s.lastCommand }

func parseSight(text string) (sight, error) {
	parts := strings.SplitN(text, ".", 3)
	if len(parts) < 3 {
		return sight{}, errors.New("the command does not say what its page showed; load the page again")
	}
	return sight{parts[0], parts[1], parts[2]}, nil
}

// check refuses the order if the Rollout is no longer as its page showed it.
func (o order) check(r *rollout) error {
	// After a colleague's rollback to an earlier revision, this one would go forward again.
	overtaken := o.action == rollback && r.Status.RolledBackFrom != "" && r.Status.StableRS != o.revision
	if o.seen.release == r.sight.release && (o.action.GoesBack && !overtaken || o.seen.state == r.sight.state) {
		return nil
	}
	return fmt.Errorf("nothing was done, as %s has moved on meanwhile: %s. Look at it again", r.Name, r.since(o.seen))
}

// since says who has done what.
func (r *rollout) since(seen sight) string {
	status := &r.Status
	commands := status.Commands[1+slices.IndexFunc(status.Commands, func(c v1alpha1.Command) bool { return c.ID == seen.lastCommand }):]
	if taken := status.Command; taken != nil && taken.Time != nil {
		commands = append(slices.Clone(commands), *taken)
	}
	var deeds []string
	for _, c := range commands {
		if c.Refusal == "" {
			deeds = append(deeds, string(c.Verb)+" "+view.By(c.Origin()))
		}
	}
	deeds = deeds[max(0, len(deeds)-3):]
	switch {
	case seen.release != r.sight.release:
		deeds = append(deeds, "its latest revision is now "+r.latest().described())
	case status.Abort && view.IsCheck(status.Origin.By):
		deeds = append(deeds, "abort "+view.By(status.Origin))
	case len(deeds) == 0:
		deeds = append(deeds, "its steps, a Freeze or an edit have changed it (now "+cmp.Or(r.Message, string(r.Phase))+")")
	}
	return view.Clauses(deeds...)
}
