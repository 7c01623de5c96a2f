package report

import (
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ballast-rollouts/ballast/core/event"
	"github.com/ballast-rollouts/ballast/core/internal/desired"
	"github.com/ballast-rollouts/ballast/core/internal/observe"
	"github.com/ballast-rollouts/ballast/core/internal/progress"
	"github.com/ballast-rollouts/ballast/core/internal/safety"
	"github.com/ballast-rollouts/ballast/core/internal/wait"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic"
)

const (
	reasonAborted    = "RolloutAborted"
	reasonRolledBack = "RolloutRolledBack"
	maxMessageLength = 2000
)

// phase sums a Rollout up.
type phase struct {
	Phase           v1alpha1.Phase
	Reason, Message string
}

func heldBy(hold observe.Hold) phase {
	return phase{hold.Phase, hold.Reason, hold.Message}
}

func phaseOf(o *observe.Observed, d *desired.Desired, moves *safety.Moves, p *progress.Progress) phase {
	switch {
	case o.Held() && o.Holds[0].Phase == v1alpha1.Degraded:
		return heldBy(o.Holds[0])
	case o.Freeze.Holding != nil && o.Freeze.Holding.TemplateWaits: // an abort is of the release before
		return heldBy(o.Holds[0])
	case p.Abort.Active && p.RolledBackFrom != "":
		return phase{v1alpha1.Degraded, reasonRolledBack, wait.Join(fmt.Sprint("rolled back to ", o.Stable.Name, " ", p.Abort.Message), p.Waiting, "that lasts until another template is released")}
	case p.Abort.Active:
		return phase{v1alpha1.Degraded, reasonAborted, wait.Join("aborted: "+p.Abort.Message, p.Waiting)}
	case p.Overdue != "":
		return phase{v1alpha1.Degraded, progress.ReasonDeadlineExceeded, p.Overdue}
	case o.Held():
		return phase{o.Holds[0].Phase, o.Holds[0].Reason, wait.Join(o.Holds[0].Message, o.Failure)}
	case len(p.Waits) > 0 && p.Waits[0].On == wait.Person:
		return phase{v1alpha1.Paused, "RolloutPaused", p.Waiting}
	case len(p.Waits) > 0 && p.Waits[0].On == wait.Leader:
		return phase{v1alpha1.Paused, v1alpha1.ReasonBehindLeader, p.Waiting}
	case p.Waiting != "":
		return phase{v1alpha1.Progressing, "Progressing", p.Waiting}
	case p.ManualTraffic && d.Of(o.Latest).Weight < traffic.Full:
		return phase{v1alpha1.Paused, v1alpha1.ReasonHeldByTraffic, wait.Join(heldByTraffic(o, p), drains(o, moves))}
	}
	return phase{v1alpha1.Healthy, "Healthy", drains(o, moves)}
}

func heldByTraffic(o *observe.Observed, p *progress.Progress) string {
	text := fmt.Sprintf("spec.traffic holds %s at %s", o.Latest.Name, o.Latest.Weight)
	if p.TrafficPredatesRetry && len(o.Steps) > 0 {
		text += ", and after a retry gives it no more than its first step until it is edited"
	}
	for _, name := range []string{"latest", o.Latest.Version} {
		if r := o.Lookup(name); r != nil && r != o.Latest && o.TrafficNames != nil && o.TrafficNames.Revisions[name] != "" {
			text += fmt.Sprintf(", and %s there still means %s", name, r.Name)
		}
	}
	return text + ": give it all requests, or remove spec.traffic to let the steps go on"
}

// drains tells of pods that only wait to go. They do not keep a Rollout from being healthy.
func drains(o *observe.Observed, moves *safety.Moves) string {
	var texts []string
	for _, m := range moves.Revisions() {
		switch {
		case m.Revision.TakenOver() || (m.SizeReason != safety.Draining && m.SizeReason != safety.AwaitsRouters):
		case m.Drain.Since == nil || (m.Drain.AwaitsRouter && o.Route.Unconfirmed != ""):
			texts = append(texts, fmt.Sprintf("%s keeps %d pods: %s", m.Revision.Name, m.Replicas, progress.RouterWait(o).Message))
		default:
			texts = append(texts, fmt.Sprintf("%s goes from %d to %d pods after the delay of %s", m.Revision.Name, m.Replicas, m.Drain.Replicas, m.Drain.Delay))
		}
	}
	return wait.Join(texts...)
}

// setPhase sets the phase and the conditions that follow from it. A caution ends the message.
func (r *Report) setPhase(rollout *v1alpha1.Rollout, now wait.Now, p phase, caution string) {
	message := wait.Shorten(wait.Join(p.Message, caution), maxMessageLength)
	if p.Phase == v1alpha1.Degraded && p.Reason != reasonAborted && p.Reason != reasonRolledBack && observe.StoredReason(&rollout.Status) != p.Reason {
		r.Events = append(r.Events, event.Warning(p.Reason, "%s", message))
	}
	r.Status.Phase, r.Status.Message, r.Status.Conditions = p.Phase, message, slices.Clone(r.Status.Conditions)
	c := conditions{&r.Status.Conditions, rollout.Generation, now}
	c.set(v1alpha1.ConditionReady, p.Phase == v1alpha1.Healthy, p.Reason, "")
	c.set(v1alpha1.ConditionHealthy, p.Phase == v1alpha1.Healthy, p.Reason, "")
	c.set(v1alpha1.ConditionProgressing, p.Phase != v1alpha1.Degraded, p.Reason, "")
	c.set(v1alpha1.ConditionPaused, p.Phase == v1alpha1.Paused, p.Reason, "")
	c.setAbnormal(v1alpha1.ConditionReconciling, p.Phase == v1alpha1.Progressing || p.Phase == v1alpha1.Paused, p.Reason, message)
	c.setAbnormal(v1alpha1.ConditionStalled, p.Phase == v1alpha1.Degraded, p.Reason, message)
	c.setAbnormal(v1alpha1.ConditionInvalidSpec, p.Reason == v1alpha1.ReasonInvalidSpec, p.Reason, message)
}

// availability sets the conditions that do not follow from the phase.
func (r *Report) availability(o *observe.Observed, d *desired.Desired, moves *safety.Moves) {
	s := &r.Status
	available := s.AvailableReplicas >= max(min(1, o.Demand.Pods), o.Demand.Pods-safety.MaxUnavailable(o, d))
	if o.Routing.Weighted() {
		serving := slices.DeleteFunc(moves.Revisions(), func(m safety.Move) bool { return m.Revision.Weight == 0 })
		available = len(serving) > 0 && !slices.ContainsFunc(serving, func(m safety.Move) bool {
			return m.Revision.Ready < o.Demand.Enough(min(o.DemandOn(m.Revision).Needs(m.Revision.Weight), max(1, m.Replicas)))
		})
	}
	c, failure := conditions{&s.Conditions, o.Rollout.Generation, o.Now}, o.Revisions.ReplicaFailure()
	c.set(v1alpha1.ConditionCompleted, s.StableRS == s.CurrentPodHash, "RolloutCompleted", "")
	c.set(v1alpha1.ConditionAvailable, available, "MinimumReplicas", "")
	c.setAbnormal(v1alpha1.ConditionReplicaFailure, failure != "", "FailedCreate", failure)
}

type conditions struct {
	list       *[]metav1.Condition
	generation int64
	now        wait.Now
}

func (c conditions) set(name string, holds bool, reason, message string) {
	status := metav1.ConditionFalse
	if holds {
		status = metav1.ConditionTrue
	}
	meta.SetStatusCondition(c.list, metav1.Condition{
		Type: name, Status: status, Reason: reason, Message: message, ObservedGeneration: c.generation, LastTransitionTime: c.now.Whole(),
	})
}

// setAbnormal sets a condition that, as kstatus has it, is absent unless it holds.
func (c conditions) setAbnormal(name string, holds bool, reason, message string) {
	if holds {
		c.set(name, true, reason, message)
	} else if meta.FindStatusCondition(*c.list, name) != nil { // removing allocates, even if there is nothing to remove
		meta.RemoveStatusCondition(c.list, name)
	}
}
