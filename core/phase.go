package core

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

const (
	reasonInvalidSpec      = "InvalidSpec"
	reasonDeadlineExceeded = "ProgressDeadlineExceeded"
	maxMessageLength       = 2000
)

// reportInvalid is the whole status of a spec that cannot be acted on. Everything that serves stays.
func (p *pass) reportInvalid() {
	p.status.ObservedGeneration, p.status.WaitingForPodsSince = p.Rollout.Generation, nil
	p.setPhase(v1alpha1.Degraded, reasonInvalidSpec, p.problemText())
}

func (p *pass) problemText() string {
	return "invalid spec: " + p.problems.ToAggregate().Error()
}

func (p *pass) reportPhase() {
	s := p.status
	replicaFailure := p.replicaFailure()
	waiting := joinNonEmpty("; ", p.waitText(), replicaFailure, p.Failure)
	overdue := p.deadlinePassed()
	if overdue && p.spec.ProgressDeadlineAbort && p.releasing() {
		p.abort(fmt.Sprintf("no progress for %s: %s", progressDeadline(p.spec), waiting))
		waiting = ""
	}

	switch {
	case len(p.problems) > 0:
		p.setPhase(v1alpha1.Degraded, reasonInvalidSpec, p.problemText())
	case s.Abort:
		p.setPhase(v1alpha1.Degraded, "RolloutAborted", joinNonEmpty("; ", "aborted: "+s.AbortMessage, waiting))
	case overdue:
		p.setPhase(v1alpha1.Degraded, reasonDeadlineExceeded, fmt.Sprintf("no progress for %s: %s", progressDeadline(p.spec), waiting))
	case p.spec.Paused:
		p.setPhase(v1alpha1.Paused, "RolloutPaused", joinNonEmpty("; ", "paused by spec.paused; resume to go on", p.Failure))
	case p.wait.on == aPerson:
		p.setPhase(v1alpha1.Paused, "RolloutPaused", waiting)
	case waiting != "":
		p.setPhase(v1alpha1.Progressing, "Progressing", waiting)
	default:
		p.setPhase(v1alpha1.Healthy, "Healthy", p.drainText())
	}

	p.setCondition(v1alpha1.ConditionCompleted, s.StableRS == s.CurrentPodHash, "RolloutCompleted", "")
	short := p.find(func(r *revision) bool {
		return r.weight > 0 && r.ready < p.demand.enough(min(p.demand.needs(r.weight), max(1, r.size)))
	})
	available := short == nil && p.find(func(r *revision) bool { return r.weight > 0 }) != nil
	if !p.strategy.routed() {
		available = s.AvailableReplicas >= max(min(1, p.demand.pods), p.demand.pods-p.maxUnavailable())
	}
	p.setCondition(v1alpha1.ConditionAvailable, available, "MinimumReplicas", "")
	p.setAbnormal(v1alpha1.ConditionReplicaFailure, replicaFailure != "", "FailedCreate", replicaFailure)
}

// setPhase sets the phase and the conditions that follow from it.
func (p *pass) setPhase(phase v1alpha1.Phase, reason, message string) {
	if message = joinNonEmpty("; ", message, p.Route.Caution); len(message) > maxMessageLength {
		message = strings.ToValidUTF8(message[:maxMessageLength], "") + "…"
	}
	if phase == v1alpha1.Degraded && reason != "RolloutAborted" && p.storedReason() != reason {
		p.warn(reason, message)
	}
	p.status.Phase, p.status.Message = phase, message
	underWay := phase == v1alpha1.Progressing || phase == v1alpha1.Paused
	p.setCondition(v1alpha1.ConditionReady, phase == v1alpha1.Healthy, reason, "")
	p.setCondition(v1alpha1.ConditionHealthy, phase == v1alpha1.Healthy, reason, "")
	p.setCondition(v1alpha1.ConditionProgressing, phase != v1alpha1.Degraded, reason, "")
	p.setCondition(v1alpha1.ConditionPaused, phase == v1alpha1.Paused, reason, "")
	p.setAbnormal(v1alpha1.ConditionReconciling, underWay, reason, message)
	p.setAbnormal(v1alpha1.ConditionStalled, phase == v1alpha1.Degraded, reason, message)
	p.setAbnormal(v1alpha1.ConditionInvalidSpec, reason == reasonInvalidSpec, reason, message)
}

func (p *pass) storedReason() string {
	return cmp.Or(meta.FindStatusCondition(p.stored.Conditions, v1alpha1.ConditionProgressing), &metav1.Condition{}).Reason
}

func (p *pass) setCondition(name string, holds bool, reason, message string) {
	status := metav1.ConditionFalse
	if holds {
		status = metav1.ConditionTrue
	}
	meta.SetStatusCondition(&p.status.Conditions, metav1.Condition{
		Type: name, Status: status, Reason: reason, Message: message,
		ObservedGeneration: p.Rollout.Generation, LastTransitionTime: metav1.NewTime(p.now).Rfc3339Copy(),
	})
}

// setAbnormal sets a condition that, as kstatus has it, is absent unless it holds.
func (p *pass) setAbnormal(name string, holds bool, reason, message string) {
	if holds {
		p.setCondition(name, true, reason, message)
	} else {
		meta.RemoveStatusCondition(&p.status.Conditions, name)
	}
}

func (p *pass) waitText() string {
	if p.wait.on == nothing || !p.stepping() {
		return p.wait.message
	}
	if p.index() == len(p.steps) {
		return "promoting: " + p.wait.message
	}
	return p.describeStep(p.index()) + ": " + p.wait.message
}

// drainText tells of pods that only wait to go. They do not keep a Rollout from being healthy.
func (p *pass) drainText() string {
	var texts []string
	for _, r := range p.revisions {
		switch target := max(r.wish.size, p.floor(r)); {
		case r.size <= target || r.prescaling != nil:
		case r.drain == nil || (p.out.AwaitsRouter && p.Route.Unconfirmed != ""):
			texts = append(texts, fmt.Sprintf("%s keeps %d pods: %s", r.name, r.size, p.routerWait()))
		default:
			texts = append(texts, fmt.Sprintf("%s goes from %d to %d pods after the delay of %s", r.name, r.size, target, p.delayFor(r)))
		}
	}
	return strings.Join(texts, "; ")
}

// replicaFailure is why a ReplicaSet cannot create its pods, such as a quota or an admission rule.
func (p *pass) replicaFailure() string {
	for _, r := range p.revisions {
		if r.replicaSet == nil || r.replicaSet.Status.Replicas >= r.replicas {
			continue
		}
		for _, condition := range r.replicaSet.Status.Conditions {
			if condition.Type == appsv1.ReplicaSetReplicaFailure && condition.Status == corev1.ConditionTrue {
				return condition.Message
			}
		}
	}
	return ""
}

func progressDeadline(spec *v1alpha1.RolloutSpec) time.Duration {
	return seconds(spec.ProgressDeadlineSeconds, 600)
}

// deadlinePassed runs the clock only while the release waits for pods: never in a pause, a drain or a check.
func (p *pass) deadlinePassed() bool {
	s := p.status
	if p.wait.on != somePods || p.held() || s.Abort {
		s.WaitingForPodsSince = nil
		return false
	}
	if s.WaitingForPodsSince == nil || p.madeProgress() {
		s.WaitingForPodsSince = ptr.To(p.timestamp())
	}
	if !p.elapsed(s.WaitingForPodsSince.Time, progressDeadline(p.spec)) {
		return false
	}
	// A cache that has missed an event must not fail a release.
	if !p.Live && p.storedReason() != reasonDeadlineExceeded {
		p.out.NeedsLiveView = true
		return false
	}
	return true
}

func (p *pass) madeProgress() bool {
	s, stored := p.status, p.stored
	return s.Attempt != stored.Attempt || !ptr.Equal(s.CurrentStepIndex, stored.CurrentStepIndex) || s.Replicas < stored.Replicas ||
		p.find(func(r *revision) bool { return r.wish.size > 0 && r.ready > r.recorded.ReadyReplicas }) != nil
}

func joinNonEmpty(separator string, texts ...string) string {
	var kept []string
	for _, text := range texts {
		if text != "" {
			kept = append(kept, text)
		}
	}
	return strings.Join(kept, separator)
}
