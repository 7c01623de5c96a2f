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
	Promote, PromoteFull, Abort, Retry, SetWeight, HandBack bool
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
	return offers{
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
