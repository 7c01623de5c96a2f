package desired

import (
	"cmp"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/ballast-rollouts/ballast/core/internal/observe"
	"github.com/ballast-rollouts/ballast/core/internal/wait"
)

// Restart is where spec.restartAt stands. It is zero while there is nothing to restart.
type Restart struct {
	// Revision is the one whose pods are being replaced. Old are those that are left, oldest first.
	Revision *observe.Revision
	Old      []*corev1.Pod
	// Unavailable is how many of its pods may be missing meanwhile.
	Unavailable int32

	Wait *wait.Wait
	Done bool
}

// addRestart replaces the pods from before spec.restartAt, one revision at a time, stable first.
func (d *Desired) addRestart(o *observe.Observed) {
	if !o.RestartPending() {
		return
	}
	// Creation times are whole seconds. Starting a second later keeps a replacement from looking old.
	if start := o.Now.Timer(o.Spec.RestartAt.Time, time.Second); !start.Over {
		d.Followup = d.Followup.And(start.Followup)
		return
	}
	for _, r := range slices.Backward(d.Revisions.Last(o.Stable)) {
		if old := oldPods(r, o.Spec.RestartAt.Time); len(old) > 0 && d.Of(r).Replicas > 0 {
			d.targets[r], d.Restart = restartOf(o, r, d.Of(r), old)
			return
		}
	}
	for _, pod := range o.Pods {
		if pod.DeletionTimestamp == nil {
			continue
		}
		if grace := o.Now.Timer(pod.DeletionTimestamp.Time, 0); !grace.Over {
			d.Restart.Wait, d.Followup = wait.For(wait.Drain, "restarting: waiting for the last old pods to stop"), d.Followup.And(grace.Followup)
			return
		}
	}
	// A cache that lags behind the ReplicaSets may simply not show the old pods yet.
	d.Restart.Done, d.Followup.NeedsLiveView = o.Live, !o.Live
}

func oldPods(r *observe.Revision, before time.Time) []*corev1.Pod {
	old := slices.DeleteFunc(slices.Clone(r.Pods), func(pod *corev1.Pod) bool {
		return pod.DeletionTimestamp != nil || pod.CreationTimestamp.After(before)
	})
	slices.SortFunc(old, func(a, b *corev1.Pod) int {
		return cmp.Or(a.CreationTimestamp.Compare(b.CreationTimestamp.Time), cmp.Compare(a.Name, b.Name))
	})
	return old
}

// restartOf adds pods before any is evicted, so the revision keeps its size throughout: by default 8 become 10.
func restartOf(o *observe.Observed, r *observe.Revision, target Target, old []*corev1.Pod) (Target, Restart) {
	restart := Restart{Revision: r, Old: old, Wait: wait.For(wait.Pods, "restarting %s: %d old pods are left", r.Name, len(old))}
	if target.Idle() {
		// It has no size of its own to add to. Once it has no weight either, a pod at a time can go.
		if r.Weight == 0 {
			restart.Unavailable = 1
		} else {
			restart.Wait = nil // status is to say what keeps the weight there
		}
		return target, restart
	}
	if from := r.Prescaling().RestartFrom; from > 0 {
		target.Replicas = from
	} else if o.Spec.Autoscaler != nil && !target.Explicit() {
		// With no autoscaler yet to record the size on, the added pods pass for its own, and would be added again and again.
		target.Replicas = min(target.Replicas, o.Settings(r).Bounds.Max)
	}
	if o.Spec.MaxUnavailable != nil {
		restart.Unavailable = min(o.Spec.Unavailable(target.Replicas), target.Replicas-1)
	}
	if target.Extra = min(o.Spec.Surge(target.Replicas), target.Replicas); restart.Unavailable == 0 {
		target.Extra = max(1, target.Extra)
	}
	return target, restart
}
