// Package guard judges a new revision by how its answers compare with stable's.
package guard

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"k8s.io/utils/ptr"

	"github.com/ballast-rollouts/ballast/core/compare"
	"github.com/ballast-rollouts/ballast/core/event"
	"github.com/ballast-rollouts/ballast/core/internal/check"
	"github.com/ballast-rollouts/ballast/core/internal/wait"
	"github.com/ballast-rollouts/ballast/core/spec"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic"
)

const awaitingRequests = "waiting until both revisions get requests"

// Case is what the guard judges by.
type Case struct {
	Settings *v1alpha1.Guard
	Attempt  int32
	// Recorded is the evidence in status, and Report what has been gathered since. Either may be nil.
	Recorded       *v1alpha1.GuardStatus
	Report         *compare.Report
	Canary, Stable Side
	// Stepping says that the steps are to set the weights, so that a split is to come.
	Stepping bool
	// Follows says that a leader limits the weight that is asked. That stops the Clock, but the canary is measured all the same.
	Follows bool
	// HeaderRoutes says that the steps lead requests to the canary by header.
	HeaderRoutes bool
	// Confirmed is the plan that the routers serve, if that is known.
	Confirmed *traffic.Plan
	Clock     wait.Clock
}

// Side is one revision, with its weight on the route. The guard goes by the weight that is Asked for it, so a failover ends no stage.
type Side struct {
	traffic.Backend
	Asked traffic.Weight
	Dead  bool
}

// Judgement is what the guard makes of a Case.
type Judgement struct {
	check.Outcome
	Status *v1alpha1.GuardStatus
	// Watch is nil unless Skipper's metrics are to be read.
	Watch    *compare.Watch
	Events   []event.Event
	Followup wait.Followup
}

// Judge judges the canary by the evidence so far.
func Judge(c Case) Judgement {
	if c.Recorded == nil || c.Recorded.Attempt != c.Attempt {
		c.Recorded = &v1alpha1.GuardStatus{Attempt: c.Attempt, Verdict: v1alpha1.GuardWatching, Message: awaitingRequests}
	}
	report := compare.Report{Summary: summaryOf(c.Recorded)}
	next := c.Recorded.DeepCopy()
	if c.Report != nil && c.Report.Attempt == c.Attempt {
		report = *c.Report
		setFigures(next, report.Summary)
	}
	split := c.Canary.Asked > 0 && c.Stable.Asked > 0
	if split {
		next.Stage = c.stage(next)
	}

	var j Judgement
	watch := c.watch(next)
	// What status does not have yet must outlive a status write that fails.
	comparing := split || c.headerOnly() || (c.Canary.Weight > 0 && c.Stable.Weight > 0)
	if comparing || (c.Stepping && c.Canary.Asked == 0) || next.Canary != c.Recorded.Canary {
		j.Watch = watch
	}
	switch standing := watch.Standing(report); {
	case standing == compare.Worse:
		next.Verdict, next.Message, j.Result = v1alpha1.GuardFailed, c.finding(report.Summary), check.Failed
	case c.headerOnly():
		j.Result, j.Followup = c.judgeHeaderRoutes(next, standing)
	case !split && !next.Cleared && next.Stage.Weight == 0: // what header routes have shown is no verdict without them
		next.Verdict, next.Message, next.Stage.WaitingSince = v1alpha1.GuardWatching, awaitingRequests, nil
	case !split:
	case next.Stage.Weight != c.Canary.Asked.Percent():
		next.Verdict, next.Message, j.Result = v1alpha1.GuardWatching, "waiting for the new weights", check.Running
		j.Followup.AwaitsRouter = c.hasAskedWeight()
	default:
		// A suspicion has its own time to be proven, however long the requests took to come.
		before := watch.Standing(compare.Report{Summary: summaryOf(c.Recorded), Seeing: true})
		if standing == compare.Suspect && (before == compare.WarmingUp || before == compare.ShortOfRequests) {
			next.Stage.WaitingSince = nil
		}
		j.Result, j.Followup = c.judgeStage(next, standing, report)
		if j.Result != check.Inconclusive && c.lacksWeight() {
			next.Verdict, next.Message, j.Result = v1alpha1.GuardWatching, "waiting for the new revision to have its weight", check.Running
		}
		if next.Verdict == v1alpha1.GuardNoData && c.Recorded.Verdict != v1alpha1.GuardNoData {
			j.Events = []event.Event{event.Warning(string(v1alpha1.GuardHasNoData), "The guard has %s", next.Message)}
		}
	}
	next.Cleared = next.Cleared || (split && c.clears(next))
	status, nextRecord := c.record(next, !comparing)
	j.Status, j.Message, j.Followup = status, c.message(status, j.Result), j.Followup.And(nextRecord)
	return j
}

func (c Case) clears(status *v1alpha1.GuardStatus) bool {
	return status.Verdict == v1alpha1.GuardPassing || (status.Verdict == v1alpha1.GuardNoData && c.excusesNoData(status.Stage))
}

func (c Case) excusesNoData(stage v1alpha1.GuardStage) bool {
	return stage.Waived || c.Settings.OnNoData == v1alpha1.OnNoDataContinue
}

func (c Case) lacksWeight() bool {
	onlyBehind := c.Follows && !c.Canary.Dead && c.Canary.Weight >= c.Canary.Asked
	return c.Clock.StoppedAt != nil && !onlyBehind
}

// hasAskedWeight is also true while the canary serves for a dead stable. No data will come then, and the wait for it has to end.
func (c Case) hasAskedWeight() bool {
	return c.Canary.Weight == c.Canary.Asked || (c.Stable.Dead && c.Canary.Weight > c.Canary.Asked)
}

// stage starts counting requests anew once the routers serve a new weight, and until the warm-up is over.
func (c Case) stage(status *v1alpha1.GuardStatus) v1alpha1.GuardStage {
	stage := status.Stage
	entering := stage.Weight != c.Canary.Asked.Percent() && c.hasAskedWeight() && c.Confirmed != nil &&
		slices.ContainsFunc(c.Confirmed.Backends, func(b traffic.Backend) bool { return b.Hash == c.Canary.Hash && b.Weight == c.Canary.Weight })
	if entering {
		stage = v1alpha1.GuardStage{Weight: c.Canary.Asked.Percent()}
	}
	if entering || !summaryOf(c.Recorded).WarmedUp(float64(c.Settings.WarmupSeconds)) {
		stage.CanaryRequestsBefore, stage.StableRequestsBefore = summaryOf(status).BySplit().Requests, status.Stable.Requests
	}
	return stage
}

func (c Case) watch(status *v1alpha1.GuardStatus) *compare.Watch {
	watch := &compare.Watch{
		Attempt: c.Attempt, Canary: c.Canary.Service, Stable: c.Stable.Service, Recorded: summaryOf(status),
		Limits: compare.Limits{
			ErrorRatio:     ptr.Deref(c.Settings.MaxErrorRatio, 1.5),
			ErrorRate:      ptr.Deref(c.Settings.ToleratedErrorPercent, 0.5) / 100,
			LatencyRatio:   ptr.Deref(c.Settings.MaxLatencyRatio, 1.2),
			LatencySeconds: ptr.Deref(c.Settings.ToleratedLatencyMillis, 1) / 1000,
			WarmupSeconds:  float64(c.Settings.WarmupSeconds),
		},
		CanaryNeeds:  status.Stage.CanaryRequestsBefore + c.minRequests(),
		StableNeeds:  status.Stage.StableRequestsBefore + c.minRequests(),
		HeaderRoutes: c.HeaderRoutes, HeaderOnly: c.headerOnly(),
	}
	if watch.HeaderOnly {
		watch.CanaryNeeds = c.minRequests()
	}
	return watch
}

func (c Case) minRequests() int64 {
	return int64(ptr.Deref(c.Settings.MinRequests, 100))
}

func (c Case) patience() time.Duration {
	return spec.Seconds(c.Settings.NoDataSeconds, 300) + spec.Seconds(nil, c.Settings.WarmupSeconds)
}

// judgeStage puts the verdict into next. It holds the release while the guard cannot tell, and applies
// onNoData when that has lasted too long.
func (c Case) judgeStage(next *v1alpha1.GuardStatus, standing compare.Standing, report compare.Report) (check.Result, wait.Followup) {
	stage := &next.Stage
	reason := map[compare.Standing]string{
		compare.Blind:           "waiting for Skipper's metrics",
		compare.WarmingUp:       fmt.Sprintf("waiting for the warm-up of %ds", c.Settings.WarmupSeconds),
		compare.ShortOfRequests: fmt.Sprintf("waiting for %d requests on each side", c.minRequests()),
		compare.Suspect:         "the new revision may be worse than stable",
		compare.NoWorse:         "no sign that the new revision is worse than stable",
	}[standing]
	if report.ErrorsOnly {
		reason += " (errors only: Skipper's metrics have no latency by route and status code)"
	}
	if report.Problem != "" {
		reason += " (" + report.Problem + ")"
	}
	if standing == compare.NoWorse {
		next.Verdict, next.Message, stage.WaitingSince = v1alpha1.GuardPassing, reason, nil
		return check.Passed, wait.Followup{}
	}

	stage.WaitingSince = cmp.Or(stage.WaitingSince, ptr.To(c.Clock.Whole()))
	patience := c.patience()
	if timer := c.Clock.Timer(stage.WaitingSince.Time, patience); !timer.Over {
		next.Verdict, next.Message = v1alpha1.GuardWatching, reason
		return check.Running, timer.Followup
	}
	if standing == compare.Suspect {
		next.Verdict, next.Message = v1alpha1.GuardPassing, fmt.Sprintf("%s, but %s brought no proof", reason, patience)
		return check.Passed, wait.Followup{}
	}
	next.Verdict, next.Message = v1alpha1.GuardNoData, fmt.Sprintf("no data after %s of %s", patience, reason)
	if c.excusesNoData(*stage) {
		return check.Passed, wait.Followup{}
	}
	return check.Inconclusive, wait.Followup{}
}

// Waive returns a status that lets the release go on from the current weight without data.
func Waive(status *v1alpha1.GuardStatus) *v1alpha1.GuardStatus {
	status = status.DeepCopy()
	status.Stage.Waived, status.Cleared = true, true
	return status
}
