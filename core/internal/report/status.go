// Package report is the seventh phase of a decision. It puts what the others have found into status and
// events. It decides nothing, and claims nothing that has yet to be written.
package report

import (
	"cmp"
	"slices"
	"strconv"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/utils/ptr"

	"github.com/ballast-rollouts/ballast/core/event"
	"github.com/ballast-rollouts/ballast/core/internal/check"
	"github.com/ballast-rollouts/ballast/core/internal/desired"
	"github.com/ballast-rollouts/ballast/core/internal/observe"
	"github.com/ballast-rollouts/ballast/core/internal/progress"
	"github.com/ballast-rollouts/ballast/core/internal/safety"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

// Report is the status to store, and the events and notifications to send once it is stored.
type Report struct {
	Status        v1alpha1.RolloutStatus
	Events        []event.Event
	Notifications []event.Notification
}

// Of reports on a Rollout whose spec has been acted on.
func Of(o *observe.Observed, d *desired.Desired, moves *safety.Moves, p *progress.Progress) Report {
	r := Report{Status: p.Over(*o.Stored), Events: slices.Concat(o.Events, p.Events)}
	r.observed(o)
	s := &r.Status
	s.BatchReplicas = o.BatchReplicas()
	s.CollisionCount, s.Canary.Idle, s.RouteMovedAt = o.CollisionCount, moves.IdleDestinations(), moves.RouteMovedAt()
	s.SteeredServices, s.TrafficNames, s.Releases = o.SteeredServices(), o.TrafficNames, releases(o, p)
	if d.Restart.Done {
		s.RestartedAt = o.Spec.RestartAt
	}
	r.freeze(o)
	r.workloadDrain(o, moves)
	r.runs(o, p)
	r.replicas(o)
	r.sources(o, d)
	r.traffic(o, d, moves)
	r.trafficSwitch(o, moves)
	r.setPhase(o.Rollout, o.Now, phaseOf(o, d, moves, p), cautions(o))
	r.availability(o, d, moves)
	r.notSwitched(o, d, p)
	r.notifications(o, p)
	return r
}

// Invalid reports on a spec that cannot be acted on. Everything that serves stays.
func Invalid(o *observe.Observed) Report {
	r := Report{Status: *o.Stored}
	r.observed(o)
	r.Status.WaitingForPodsSince, r.Status.Freeze = nil, nil
	r.setPhase(o.Rollout, o.Now, heldBy(o.Holds[0]), o.Route.Caution)
	return r
}

// Deleting reports on a Rollout that is being deleted.
func Deleting(d *observe.Deletion, handBack safety.HandBack) Report {
	r := Report{Status: d.Rollout.Status}
	if w := handBack.Wait(); w != nil {
		r.Status.ObservedGeneration = d.Rollout.Generation
		r.setPhase(d.Rollout, d.Now, phase{v1alpha1.Progressing, "Deleting", w.Message}, "")
	}
	return r
}

func (r *Report) observed(o *observe.Observed) {
	r.Status.ObservedGeneration = o.Rollout.Generation
	if o.Workload != nil {
		r.Status.WorkloadObservedGeneration = o.Workload.Object.GetGeneration()
	}
}

func (r *Report) freeze(o *observe.Observed) {
	was, is := o.Stored.Freeze, o.Freeze.Holding
	switch r.Status.Freeze, r.Status.FreezePass = is, o.Freeze.Pass; {
	case is == nil || (was != nil && was.Name == is.Name):
	case o.Freeze.Problem != "":
		r.Events = append(r.Events, event.Warning("RolloutFrozen", "The release is %s", o.Freeze.Message()))
	default:
		r.Events = append(r.Events, event.Normal("RolloutFrozen", "The release is %s", o.Freeze.Message()))
	}
	if c := o.Senders.Taken(v1alpha1.VerbPassFreeze); c != nil && was != nil {
		r.Events = append(r.Events, event.Warning("FreezePassed", "Let the release through the Freeze %s (%s)", was.Name, c.Origin()))
	}
}

func (r *Report) workloadDrain(o *observe.Observed, moves *safety.Moves) {
	drain, begun := moves.WorkloadDrain()
	if r.Status.WorkloadDrain = drain; begun {
		w := o.Workload
		r.Events = append(r.Events, event.Normal("ScalingWorkload", "Scaling the %s %s from %d to %d pods", w.Kind.Name, w.Object.GetName(), w.Replicas, drain.Replicas))
	}
}

// sourcesRoom leaves most of an object's 1.5 MiB to the spec and its copy in kubectl's annotation.
const sourcesRoom = 400 << 10

// sources keeps a copy of each template that would be missed with its ReplicaSet, stable's first.
func (r *Report) sources(o *observe.Observed, d *desired.Desired) {
	r.Status.Sources = nil
	room := sourcesRoom
	for _, revision := range slices.Backward(o.Revisions.Last(o.Stable)) {
		needed := revision == o.Stable || revision == o.Latest || d.Of(revision).Weight > 0
		if needed && o.LacksCopy(revision) && len(revision.SourceJSON) <= room {
			r.Status.Sources, room = labels.Merge(r.Status.Sources, labels.Set{revision.Hash: revision.SourceJSON}), room-len(revision.SourceJSON)
		}
	}
}

func (r *Report) replicas(o *observe.Observed) {
	s, counts := &r.Status, o.Revisions.PodCounts()
	s.Replicas, s.ReadyReplicas, s.AvailableReplicas, s.UpdatedReplicas = counts.Replicas, counts.ReadyReplicas, counts.AvailableReplicas, 0
	if o.Latest.ReplicaSet != nil {
		s.UpdatedReplicas = o.Latest.ReplicaSet.Status.Replicas
	}
	s.DesiredReplicas = new(o.Demand.Pods)
	// An autoscaler that is on target keeps the size it is told. Told of a release's extra pods, it would ask for more.
	s.HPAReplicas = min(s.Replicas, o.Demand.Pods)

	selector := o.Spec.Selector
	if selector == nil && o.Workload.Usable() {
		selector = o.Workload.Selector
	}
	if selector != nil {
		s.Selector = metav1.FormatLabelSelector(selector)
	}
}

// runs lists the AnalysisRuns of this attempt, and tells of each that has just ended by itself.
func (r *Report) runs(o *observe.Observed, p *progress.Progress) {
	entries := p.Waivers()
	for _, run := range o.AnalysisRuns {
		if !p.IsCurrentRun(run.Name) {
			continue
		}
		named := func(entry v1alpha1.RolloutAnalysisRunStatus) bool { return entry.Name == run.Name }
		if i := slices.IndexFunc(entries, named); i >= 0 {
			entries[i].Message = run.Status.Message
			continue
		}
		entry := v1alpha1.RolloutAnalysisRunStatus{
			Name: run.Name, Type: v1alpha1.RunType(run.Labels[v1alpha1.RunTypeLabel]),
			Status: cmp.Or(run.Status.Phase, v1alpha1.AnalysisPending), Message: run.Status.Message,
		}
		if step, err := strconv.ParseInt(run.Labels[v1alpha1.StepIndexLabel], 10, 32); err == nil {
			entry.StepIndex = ptr.To(int32(step))
		}
		entries = append(entries, entry)

		i := slices.IndexFunc(o.Stored.AnalysisRuns, named)
		if !entry.Status.Completed() || run.Spec.Terminate || (i >= 0 && o.Stored.AnalysisRuns[i].Status == entry.Status) {
			continue
		}
		if outcome := check.OfRun(run); outcome.Result == check.Passed {
			r.Events = append(r.Events, event.Normal("AnalysisRunSuccessful", "AnalysisRun %s succeeded", run.Name))
		} else {
			r.Events = append(r.Events, event.Warning("AnalysisRun"+string(entry.Status), "%s", outcome.Message))
		}
	}
	if r.Status.AnalysisRuns = nil; len(entries) > 0 {
		r.Status.AnalysisRuns = entries
	}
}
