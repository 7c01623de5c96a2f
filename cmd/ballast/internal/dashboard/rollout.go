package dashboard

import (
	"cmp"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/ballast-rollouts/ballast/cmd/ballast/internal/view"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

// rollout is a Rollout as both pages show it. It is never changed once it is in the store.
type rollout struct {
	*v1alpha1.Rollout
	Cluster string
	Phase   v1alpha1.Phase
	Message string
	Images  []string
	// words is what a search looks through, in lower case.
	words     string
	revisions map[string]revision
}

// newRollout takes over r, and drops the large parts that no page shows.
func newRollout(cluster string, r *v1alpha1.Rollout) *rollout {
	shown := &rollout{Rollout: r, Cluster: cluster, Images: view.Images(r.Spec.Template), revisions: nameRevisions(&r.Status)}
	shown.Phase, shown.Message = standing(r)
	words := append([]string{cluster + "/" + r.Namespace + "/" + r.Name, string(shown.Phase), shown.Message}, shown.Images...)
	for _, live := range r.Status.Traffic {
		words = append(words, live.Version, live.PodTemplateHash)
	}
	shown.words = strings.ToLower(strings.Join(words, " "))
	r.ManagedFields, r.Annotations, r.Spec.Template, r.Spec.ConfigurationResources = nil, nil, nil, nil
	return shown
}

// standing returns the phase and message of the status, unless they would mislead.
func standing(r *v1alpha1.Rollout) (v1alpha1.Phase, string) {
	switch status := r.Status; {
	case r.DecodeError != "":
		return v1alpha1.Degraded, "cannot be read: " + r.DecodeError
	case !slices.Contains(phases, status.Phase), status.Phase == v1alpha1.Healthy && status.ObservedGeneration != r.Generation:
		return v1alpha1.Progressing, "waiting for the controller to see the spec"
	default:
		return status.Phase, view.Message(&status)
	}
}

// phases are in order of how much they need a person.
var phases = []v1alpha1.Phase{v1alpha1.Degraded, v1alpha1.Paused, v1alpha1.Progressing, v1alpha1.Healthy}

// Path leads from the first page to its own. A context's name may hold any character, as an EKS ARN does.
func (r *rollout) Path() string {
	return "rollouts/" + url.PathEscape(r.Cluster) + "/" + url.PathEscape(r.Namespace) + "/" + url.PathEscape(r.Name)
}

// Shares returns the actual weights.
func (r *rollout) Shares() []share {
	var shares []share
	for _, live := range r.Status.Traffic {
		shares = append(shares, share{revision: r.revisions[live.PodTemplateHash], Weight: live.Weight})
	}
	return stack(shares)
}

// trafficSwitch is one entry of a Rollout's history.
type trafficSwitch struct {
	Rollout *rollout
	// Index counts from 1, and joins the list to the chart.
	Index int
	Time  time.Time
	Cause string
	v1alpha1.Origin
	Moves []move
}

type move struct {
	revision
	Before, After float64
}

// switches returns the history, oldest first.
func (r *rollout) switches() []trafficSwitch {
	switches := make([]trafficSwitch, len(r.Status.History))
	for i, past := range r.Status.History {
		switches[i] = trafficSwitch{Rollout: r, Index: i + 1, Time: past.Time.Time, Cause: past.Cause, Origin: past.Origin}
		for _, weight := range past.Weights {
			switches[i].Moves = append(switches[i].Moves, move{r.revisions[weight.PodTemplateHash].numbered(weight.Revision), weight.Before, weight.After})
		}
		slices.SortStableFunc(switches[i].Moves, func(a, b move) int { return cmp.Compare(b.Number, a.Number) })
	}
	return switches
}

// Title tells a check's abort from a person's: "abort by the guard". The steps and a failover are in the cause already.
func (s trafficSwitch) Title() string {
	if s.By == "" || s.By == v1alpha1.ByStep || string(s.By) == s.Cause {
		return s.Cause
	}
	return s.Cause + " " + view.By(v1alpha1.Origin{By: s.By, User: s.User})
}

func (s trafficSwitch) shares(weight func(move) float64) []share {
	var shares []share
	for _, m := range s.Moves {
		shares = append(shares, share{revision: m.revision, Weight: weight(m)})
	}
	return stack(shares)
}
