package dashboard

import (
	"slices"
	"time"

	"github.com/ballast-rollouts/ballast/cmd/ballast/internal/view"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

// rolloutPage shows one Rollout.
type rolloutPage struct {
	*rollout
	Link      link
	Strategy  string
	Steps     []view.Step
	Revisions []liveRevision
	Chart     chart
	Switches  []trafficSwitch
	// Commands and Releases have the newest first, as Switches has.
	Commands []v1alpha1.Command
	Releases []view.Release
	// PauseEnds is zero unless the Rollout is in a pause that ends by itself.
	PauseEnds time.Time
	// Seen goes back with each command, which is about the release as the user saw it.
	Seen string
	offers
	// Leaders and Followers are the Rollouts at either end of a spec.follows.
	Leaders, Followers []relative
}

// relative is a Rollout of the same namespace. It has only a name if it is missing, or not for the viewer to see.
type relative struct {
	Name  string
	Shown *rollout
}

type liveRevision struct {
	revision
	Traffic v1alpha1.RevisionTraffic
}

// missingPage stands in for a Rollout that is not known, and turns into its page when it is.
type missingPage struct {
	Namespace, Name string
	Link            link
}

func newRolloutPage(r *rollout, l link, now time.Time) rolloutPage {
	switches := r.switches()
	p := rolloutPage{
		rollout:  r,
		Link:     l,
		Strategy: view.Strategy(r.Rollout),
		Steps:    view.Steps(r.Rollout),
		Chart:    newChart(switches, now),
		Switches: newestFirst(switches),
		Commands: newestFirst(r.Status.Commands),
		Releases: newestFirst(view.Releases(&r.Status, now)),
		Seen:     r.sight.String(),
	}
	for _, live := range slices.Backward(r.Status.Traffic) {
		p.Revisions = append(p.Revisions, liveRevision{r.revisions[live.PodTemplateHash], live})
	}
	if left, timed := view.PauseLeft(r.Rollout, now); timed {
		p.PauseEnds = now.Add(left)
	}
	return p
}

// relate finds the leaders and the followers among the Rollouts of the namespace.
func (p *rolloutPage) relate(rollouts []*rollout) {
	for _, leader := range p.Spec.Follows {
		p.Leaders = append(p.Leaders, relative{Name: leader.Name})
	}
	for _, other := range rollouts {
		if i := slices.IndexFunc(p.Leaders, func(leader relative) bool { return leader.Name == other.Name }); i >= 0 {
			p.Leaders[i].Shown = other
		}
		if slices.ContainsFunc(other.Spec.Follows, func(leader v1alpha1.Leader) bool { return leader.Name == p.Name }) {
			p.Followers = append(p.Followers, relative{other.Name, other})
		}
	}
}

// tone returns the class that colours a verdict of the guard or of an analysis.
func tone(verdict string) string {
	switch verdict {
	case string(v1alpha1.GuardPassing), string(v1alpha1.AnalysisSuccessful):
		return "done"
	case string(v1alpha1.AnalysisFailed), string(v1alpha1.AnalysisError): // the guard's Failed is spelled the same
		return "failed"
	case string(v1alpha1.GuardNoData), string(v1alpha1.AnalysisInconclusive):
		return "waiting"
	}
	return "current"
}

func outcomeTone(outcome v1alpha1.Outcome) string {
	return map[v1alpha1.Outcome]string{
		"": "current", v1alpha1.Promoted: "done", v1alpha1.Aborted: "failed", v1alpha1.RolledBack: "waiting", v1alpha1.Replaced: "pending",
	}[outcome]
}
