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
	// Pending describes the command that waits for the controller.
	Pending string
	// WayBack is where Roll back leads, if that is offered.
	WayBack wayBack
	// PauseEnds is zero unless the Rollout is in a pause that ends by itself.
	PauseEnds time.Time
	// Position goes back with each command, which is about the release as the user saw it.
	Position string
	Can      offers
}

type liveRevision struct {
	revision
	Traffic v1alpha1.RevisionTraffic
}

// offers says which commands make sense now.
type offers struct {
	Promote, PromoteFull, Abort, Rollback, Retry, SetWeight, HandBack bool
}

// Any reports whether there is a command to give a reason for.
func (o offers) Any() bool { return o != offers{} }

// wayBack is the previous stable revision.
type wayBack struct {
	revision
	// Images are those of its last release, if the status still has that.
	Images []string
}

func wayBackOf(r *rollout) wayBack {
	back := wayBack{revision: r.revisions[r.Status.PreviousStableRS]}
	back.Hash = r.Status.PreviousStableRS
	for _, release := range r.Status.Releases {
		if release.PodTemplateHash == back.Hash {
			back.Images = release.Images
		}
	}
	return back
}

// missingPage stands in for a Rollout that is not known, and turns into its page when it is.
type missingPage struct {
	Namespace, Name string
	Link            link
}

func newRolloutPage(r *rollout, l link, readOnly bool, now time.Time) rolloutPage {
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
		Pending:  view.PendingCommand(&r.Status),
		WayBack:  wayBackOf(r),
		Position: r.Status.Position(),
	}
	for _, live := range slices.Backward(r.Status.Traffic) {
		p.Revisions = append(p.Revisions, liveRevision{r.revisions[live.PodTemplateHash], live})
	}
	if left, timed := view.PauseLeft(r.Rollout, now); timed {
		p.PauseEnds = now.Add(left)
	}
	if !readOnly && l.Live() {
		p.Can = offersFor(r)
	}
	return p
}

func offersFor(r *rollout) offers {
	byHand := len(r.Spec.Traffic) > 0
	underWay := r.Status.CurrentPodHash != r.Status.StableRS && !r.Status.Abort
	routed := r.Spec.Ingress != nil || r.Spec.RouteGroup != nil || r.Spec.ExternalIngress != nil
	// During any other release, a plain rollback returns to stable, as Abort does.
	goesBack := r.Status.CurrentPodHash == r.Status.StableRS || underWay && r.Status.CurrentPodHash == r.Status.PreviousStableRS
	return offers{
		Rollback:    goesBack && r.Status.PreviousStableRS != "" && r.Status.RolledBackFrom == "",
		Promote:     !r.Status.Abort && (r.Spec.Paused || len(r.Status.PauseConditions) > 0 && !byHand),
		PromoteFull: underWay && !byHand,
		Abort:       underWay && r.Status.StableRS != "",
		Retry:       r.Status.Abort,
		SetWeight:   routed && len(r.Status.Traffic) > 1,
		HandBack:    byHand,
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
