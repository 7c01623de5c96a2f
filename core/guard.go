package core

import (
	"fmt"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/ballast-rollouts/ballast/core/compare"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic"
)

// GuardWatch asks for two Services of a Rollout to be compared.
type GuardWatch struct {
	// Attempt is the status.attempt that the evidence belongs to.
	Attempt        int32
	Canary, Stable string
	Limits         compare.Limits
	// Recorded is the evidence in status, to go on from if there is no other.
	Recorded compare.Summary
	// CanaryNeeds and StableNeeds are the totals of requests at which the release may move on.
	CanaryNeeds, StableNeeds int64
}

// GuardReport is the evidence for a GuardWatch, which is usually ahead of status.
type GuardReport struct {
	Attempt int32
	compare.Summary
	// Seeing is true while at least one Skipper can be read.
	Seeing bool
	// Problem says why some Skipper cannot be.
	Problem string
}

// GuardStanding is what a report comes to. Only when it changes is a decision needed at once.
type GuardStanding int

// The first that applies is the standing.
const (
	guardWorse GuardStanding = iota
	guardBlind
	guardWarmingUp
	guardShortOfRequests
	guardSuspects
	guardContent
)

// Standing sums up a report.
func (w *GuardWatch) Standing(report GuardReport) GuardStanding {
	switch {
	case report.Scores.Worse():
		return guardWorse
	case !report.Seeing:
		return guardBlind
	case report.Seconds < w.Limits.WarmupSeconds:
		return guardWarmingUp
	case report.Canary.Requests < w.CanaryNeeds || report.Stable.Requests < w.StableNeeds:
		return guardShortOfRequests
	case report.Scores.Suspect():
		return guardSuspects
	}
	return guardContent
}

func validateGuard(spec *v1alpha1.RolloutSpec) field.ErrorList {
	path := specPath.Child("guard")
	switch {
	case spec.Guard == nil:
	case spec.Ingress == nil && spec.RouteGroup == nil:
		return field.ErrorList{field.Forbidden(path, "the guard reads Skipper's metrics: add ingress or routegroup, or use analysis instead")}
	case spec.Strategy.BlueGreen != nil:
		return field.ErrorList{field.Forbidden(path, "blueGreen never gives requests to two revisions at once: use canary or batches, or analysis instead")}
	}
	return nil
}

// guard judges the latest revision by the evidence so far.
func (p *pass) guard() outcome {
	if p.status.Guard == nil || p.status.Guard.Attempt != p.status.Attempt {
		p.status.Guard = &v1alpha1.GuardStatus{Attempt: p.status.Attempt, Verdict: v1alpha1.GuardWatching, Message: "waiting until both revisions get requests"}
	}
	recorded := p.status.Guard
	report := GuardReport{Summary: summaryOf(recorded)}
	next := recorded.DeepCopy()
	if p.Guard != nil && p.Guard.Attempt == recorded.Attempt {
		report = *p.Guard
		setFigures(next, report.Summary)
	}

	split := p.latest.weight > 0 && p.stable.weight > 0
	if split {
		p.enterStage(next, recorded)
	}
	watch := p.guardWatch(next)
	// What status does not have yet must outlive a status write that fails.
	if split || next.Canary != recorded.Canary {
		p.out.Guard = watch
	}

	result := passed
	switch standing := watch.Standing(report); {
	case standing == guardWorse:
		next.Verdict, next.Message, result = v1alpha1.GuardFailed, p.guardFinding(report.Summary), failed
	case !split:
	case next.Stage.Weight != p.latest.weight.Percent():
		next.Verdict, next.Message, result = v1alpha1.GuardWatching, "waiting for the new weights", running
		p.out.AwaitsRouter = true
	default:
		// A suspicion has its own time to be proven, however long the requests took to come.
		before := watch.Standing(GuardReport{Summary: summaryOf(recorded), Seeing: true})
		if standing == guardSuspects && (before == guardWarmingUp || before == guardShortOfRequests) {
			next.Stage.WaitingSince = nil
		}
		result = p.judgeStage(next, standing, report.Problem)
	}
	p.recordGuard(next, !split)
	return outcome{result, p.guardMessage(result)}
}

// enterStage starts counting requests anew once the routers serve a new weight, and until the warm-up is over.
func (p *pass) enterStage(next, recorded *v1alpha1.GuardStatus) {
	weight, plan := p.latest.weight, p.Route.Confirmed
	entering := next.Stage.Weight != weight.Percent() && plan != nil &&
		slices.ContainsFunc(plan.Backends, func(b traffic.Backend) bool { return b.Hash == p.latest.hash && b.Weight == weight })
	if entering {
		next.Stage = v1alpha1.GuardStage{Weight: weight.Percent()}
	}
	if entering || recorded.ComparedSeconds < float64(p.spec.Guard.WarmupSeconds) {
		next.Stage.CanaryRequestsBefore, next.Stage.StableRequestsBefore = next.Canary.Requests, next.Stable.Requests
	}
}

func (p *pass) guardWatch(status *v1alpha1.GuardStatus) *GuardWatch {
	guard := p.spec.Guard
	return &GuardWatch{
		Attempt: status.Attempt, Canary: p.latest.name, Stable: p.stable.name, Recorded: summaryOf(status),
		Limits: compare.Limits{
			ErrorRatio:     ptr.Deref(guard.MaxErrorRatio, 1.5),
			ErrorRate:      ptr.Deref(guard.ToleratedErrorPercent, 0.5) / 100,
			LatencyRatio:   ptr.Deref(guard.MaxLatencyRatio, 1.2),
			LatencySeconds: ptr.Deref(guard.ToleratedLatencyMillis, 1) / 1000,
			WarmupSeconds:  float64(guard.WarmupSeconds),
		},
		CanaryNeeds: status.Stage.CanaryRequestsBefore + p.guardMinRequests(),
		StableNeeds: status.Stage.StableRequestsBefore + p.guardMinRequests(),
	}
}

func (p *pass) guardMinRequests() int64 {
	return int64(ptr.Deref(p.spec.Guard.MinRequests, 100))
}

// judgeStage holds the release while the guard cannot tell, and applies onNoData when that has lasted too long.
func (p *pass) judgeStage(next *v1alpha1.GuardStatus, standing GuardStanding, problem string) verdict {
	guard, stage := p.spec.Guard, &next.Stage
	reason := map[GuardStanding]string{
		guardBlind:           "waiting for Skipper's metrics",
		guardWarmingUp:       fmt.Sprintf("waiting for the warm-up of %ds", guard.WarmupSeconds),
		guardShortOfRequests: fmt.Sprintf("waiting for %d requests on each side", p.guardMinRequests()),
		guardSuspects:        "the new revision may be worse than stable",
		guardContent:         "no sign that the new revision is worse than stable",
	}[standing]
	if problem != "" {
		reason += " (" + problem + ")"
	}
	if standing == guardContent {
		next.Verdict, next.Message, stage.WaitingSince = v1alpha1.GuardPassing, reason, nil
		return passed
	}

	if stage.WaitingSince == nil {
		stage.WaitingSince = ptr.To(metav1.NewTime(p.now).Rfc3339Copy())
	}
	patience := seconds(guard.NoDataSeconds, 300) + seconds(&guard.WarmupSeconds, 0)
	if !p.elapsed(stage.WaitingSince.Time, patience) {
		next.Verdict, next.Message = v1alpha1.GuardWatching, reason
		return running
	}
	if standing == guardSuspects {
		next.Verdict, next.Message = v1alpha1.GuardPassing, fmt.Sprintf("%s, but %s brought no proof", reason, patience)
		return passed
	}

	next.Verdict, next.Message = v1alpha1.GuardNoData, fmt.Sprintf("no data after %s of %s", patience, reason)
	if p.status.Guard.Verdict != v1alpha1.GuardNoData {
		p.warn(string(v1alpha1.GuardHasNoData), "The guard has "+next.Message)
	}
	if stage.Waived || guard.OnNoData == v1alpha1.OnNoDataContinue {
		return passed
	}
	return inconclusive
}

// guardProlongsPause holds a timed pause, as the next step may leave nothing to compare. Another weight
// than the one being judged means that the pause has already been left, by a pass whose status is not stored yet.
func (p *pass) guardProlongsPause() bool {
	return p.guardWait != "" && p.status.Guard.Stage.Weight == p.latest.weight.Percent()
}

// waiveGuard lets the release go on from the current weight without data.
func (p *pass) waiveGuard() {
	p.status.Guard.Stage.Waived = true
}
