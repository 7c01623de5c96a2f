package core

import (
	"cmp"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
)

func (c *RolloutContainer) restartPending() bool {
	at := c.Rollout.Spec.RestartAt
	return at != nil && !at.Equal(c.Rollout.Status.RestartedAt)
}

// wishRestart replaces the pods from before spec.restartAt, one revision at a time, stable first.
// It adds pods before it evicts any, so the revision keeps its size throughout.
func (p *pass) wishRestart() {
	// Creation times are whole seconds. Starting a second later keeps a replacement from looking old.
	if !p.restartPending() || !p.elapsed(p.spec.RestartAt.Time, time.Second) {
		return
	}
	order := slices.Clone(p.stableLast())
	slices.Reverse(order)
	for _, r := range order {
		old := slices.DeleteFunc(slices.Clone(r.pods), func(pod *corev1.Pod) bool {
			return pod.DeletionTimestamp != nil || pod.CreationTimestamp.After(p.spec.RestartAt.Time)
		})
		if len(old) > 0 && r.wish.size > 0 {
			p.beginRestart(r, old)
			return
		}
	}
	for _, pod := range p.Pods {
		if pod.DeletionTimestamp != nil && !p.elapsed(pod.DeletionTimestamp.Time, 0) {
			p.waitFor(aDrain, "restarting: waiting for the last old pods to stop")
			return
		}
	}
	// A cache that lags behind the ReplicaSets may simply not show the old pods yet.
	p.out.NeedsLiveView = !p.Live
	if p.Live {
		p.status.RestartedAt = p.spec.RestartAt
	}
}

// restart is the revision whose pods are being replaced.
type restart struct {
	*revision
	old []*corev1.Pod
	// unavailable is how many of its pods may be missing meanwhile.
	unavailable int32
}

func (p *pass) beginRestart(r *revision, old []*corev1.Pod) {
	if from := r.storedPrescaling().RestartFrom; from > 0 && !r.wish.idle {
		r.wish.size = from
	}
	p.restart = &restart{revision: r, old: old}
	// A disruption budget may hold a restart for long, and that must not fail a release by its deadline.
	waitsOn := aCheck
	if r.ready < r.replicas {
		waitsOn = somePods
	}
	p.waitFor(waitsOn, "restarting %s: %d old pods are left", r.name, len(old))
	if r.wish.idle {
		// It has no size of its own to add to. Once it has no weight either, a pod at a time can go.
		if r.weight == 0 {
			p.restart.unavailable = 1
		}
		return
	}
	if p.strategy.maxUnavailable != nil {
		p.restart.unavailable = min(scaled(*p.strategy.maxUnavailable, r.wish.size, false), r.wish.size-1)
	}
	if r.wish.extra = min(p.strategy.surge(r.wish.size), r.wish.size); p.restart.unavailable == 0 {
		r.wish.extra = max(1, r.wish.extra)
	}
}

// evictOldPods takes the oldest pods that the revision can spare.
func (p *pass) evictOldPods() {
	r := p.restart
	if r == nil || !r.settled() || p.unrecorded || r.next > r.weight {
		return
	}
	// A ReplicaSet that shrinks picks pods of its own, and none of those is left to spare.
	if running, _ := p.countRunning(r.revision); r.size < r.replicas || running > r.replicas {
		return
	}
	// Pods that a weight still needs stay, even if the wish is already smaller.
	needed := max(r.wish.size, min(p.floor(r.revision), r.replicas-r.wish.extra))
	spare := r.ready - (needed - r.unavailable)
	if r.autoscaler != nil {
		// It may shrink the revision at any moment, so only the pods that its minimum keeps can be spared.
		if r.wish.extra > 0 {
			spare = min(spare, ptr.Deref(r.autoscaler.Spec.MinReplicas, 1)-(r.wish.size-r.unavailable))
		}
		// And it may have done so just before that minimum was raised.
		if spare > 0 && !p.Live {
			p.out.NeedsLiveView = true
			return
		}
	}
	slices.SortFunc(r.old, func(a, b *corev1.Pod) int {
		return cmp.Or(a.CreationTimestamp.Compare(b.CreationTimestamp.Time), cmp.Compare(a.Name, b.Name))
	})
	for _, pod := range r.old {
		if readySince(pod) != nil {
			if spare--; spare < 0 {
				continue
			}
		}
		p.out.Evictions = append(p.out.Evictions, pod)
	}
}

func (p *pass) countRunning(r *revision) (running, available int32) {
	for _, pod := range r.pods {
		if pod.DeletionTimestamp == nil {
			if running++; p.isAvailable(pod) {
				available++
			}
		}
	}
	return running, available
}

func (p *pass) isAvailable(pod *corev1.Pod) bool {
	since := readySince(pod)
	return since != nil && (p.spec.MinReadySeconds == 0 || p.elapsed(since.Time, seconds(nil, p.spec.MinReadySeconds)))
}

func readySince(pod *corev1.Pod) *metav1.Time {
	for _, condition := range pod.Status.Conditions {
		if condition.Type == corev1.PodReady && condition.Status == corev1.ConditionTrue {
			return &condition.LastTransitionTime
		}
	}
	return nil
}
