package model

import (
	"cmp"
	"math"
	"slices"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"

	"github.com/ballast-rollouts/ballast/core/kinds"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic"
)

// needed is the pods for a weight, forgiving a rounding error of the weight.
func (p *promises) needed(replicaSet *appsv1.ReplicaSet, weight traffic.Weight) int32 {
	if weight == 0 || (p.replicas == 0 && p.spec().Autoscaler == nil) {
		return 0
	}
	replicas := p.replicas
	if autoscaler := p.spec().Autoscaler; autoscaler != nil {
		replicas = 1 // the rest is the autoscalers' to judge: see neededForLoad
	}
	pods := max(1, int32(math.Ceil(float64(replicas)*float64(weight-1)/float64(traffic.Full))))
	if replicaSet.Labels[v1alpha1.ExperimentLabel] != "" {
		return 1
	}
	if canary := p.spec().Strategy.Canary; canary != nil {
		for _, step := range canary.Steps {
			if step.SetCanaryScale != nil && step.SetCanaryScale.Replicas != nil {
				pods = min(pods, *step.SetCanaryScale.Replicas)
			}
		}
	}
	return pods
}

// neededForLoad is the pods that prescaling must have provided for a weight. It is 0 while autoscalers may not
// have caught up with the load: before they first have, and for as long as a fault lasts.
func (p *promises) neededForLoad(replicaSet *appsv1.ReplicaSet, weight traffic.Weight) int32 {
	autoscaler := p.spec().Autoscaler
	if autoscaler == nil || !p.carriesLoad || p.c.Get(kinds.Autoscaler, replicaSet.Name) == nil {
		return 0
	}
	return int32(math.Ceil(float64(min(p.c.load, p.leastMaxReplicas())) * float64(weight-1) / float64(traffic.Full)))
}

func (p *promises) maxReplicas(set *appsv1.ReplicaSet) int32 {
	if p.boundsByImage {
		return maxReplicasOf(imageOf(set))
	}
	return p.spec().Autoscaler.MaxReplicas
}

// leastMaxReplicas is the most load that every revision can show.
func (p *promises) leastMaxReplicas() int32 {
	if p.boundsByImage {
		return maxReplicasOf("v1")
	}
	return p.spec().Autoscaler.MaxReplicas
}

// noteLoad notes when one revision has all requests and the pods for them. Nothing measures the load while only sizes that the user chose serve.
func (p *promises) noteLoad() {
	autoscaler := p.spec().Autoscaler
	measured := slices.ContainsFunc(p.c.byKind[kinds.Autoscaler], func(r *record) bool {
		return r.current != nil && p.weights[r.current.GetLabels()[v1alpha1.HashLabel]] > 0
	})
	if p.carriesLoad = p.carriesLoad && measured && !p.excused(); !measured || autoscaler == nil || p.carriesLoad || p.excused() || p.seen == nil || p.seen.RestartPending() {
		return
	}
	p.carriesLoad = slices.ContainsFunc(p.seen.ReplicaSets, func(set *appsv1.ReplicaSet) bool {
		return p.weights[set.Labels[v1alpha1.HashLabel]] == traffic.Full && *set.Spec.Replicas >= min(p.c.load, p.maxReplicas(set))
	})
}

// seenReady is how many pods the controller saw ready, in the ReplicaSet and in the endpoints, when it moved the weights.
func (p *promises) seenReady(hash string) (available, serving int32) {
	seen, name := p.basis, "shop-"+hash
	at := slices.IndexFunc(seen.ReplicaSets, func(replicaSet *appsv1.ReplicaSet) bool { return replicaSet.Name == name })
	if at < 0 {
		return 0, 0
	}
	replicaSet := seen.ReplicaSets[at]
	serving = replicaSet.Status.ReadyReplicas
	if p.hasRouter() {
		if serving = int32(len(seen.Endpoints(name))); !slices.ContainsFunc(seen.Services, func(s *corev1.Service) bool { return s.Name == name }) {
			serving = 0
		}
	}
	return min(serving, replicaSet.Status.AvailableReplicas, *replicaSet.Spec.Replicas), serving
}

func (p *promises) checkCapacity(weights traffic.Split) {
	failover := false
	for hash, weight := range p.weights {
		if _, serving := p.seenReady(hash); serving == 0 && weights[hash] < weight && hash != "" {
			failover = true
		}
	}
	for hash, weight := range weights {
		replicaSet := get[*appsv1.ReplicaSet](p.c, kinds.ReplicaSet, "shop-"+hash)
		if weight <= p.weights[hash] || hash == "" || (p.replicas == 0 && p.spec().Autoscaler == nil) {
			continue
		}
		if p.basis.Route.Leftover && weight <= max(p.basis.Route.Split["shop-"+hash], p.basis.Route.LeftoverSplit["shop-"+hash]) {
			continue // the other kind of route object has been giving it that already
		}
		if hash == v1alpha1.TakenOver {
			require(len(p.basis.Endpoints("shop-"+hash)) > 0, "P1: the old pods get %s before one was seen behind their Service", weight)
			continue
		}
		require(replicaSet != nil, "P1: %s gets %s and has no ReplicaSet", hash, weight)
		needed := max(p.needed(replicaSet, weight), p.neededForLoad(replicaSet, weight))
		if failover {
			needed = 1
		}
		seen, _ := p.seenReady(hash)
		require(seen >= needed, "P1: %s rises to %s with %d of %d pods seen ready", hash, weight, seen, needed)
	}
}

func (p *promises) delay(hash string) time.Duration {
	var limits v1alpha1.ScaleDown
	switch s := p.spec().Strategy; {
	case s.Canary != nil:
		limits = s.Canary.ScaleDown
	case s.BlueGreen != nil:
		limits = s.BlueGreen.ScaleDown
	default:
		limits = s.Batches.ScaleDown
	}
	seconds := ptr.Deref(limits.ScaleDownDelaySeconds, 0)
	if status := p.rollout().Status; status.Abort && status.CurrentPodHash == hash {
		seconds = min(seconds, ptr.Deref(limits.AbortScaleDownDelaySeconds, 0))
	}
	return time.Duration(seconds) * time.Second
}

func (p *promises) checkReplicaSet(old, updated *appsv1.ReplicaSet) {
	if old == nil {
		container := updated.Spec.Template.Spec.Containers[0]
		require(container.Lifecycle != nil && container.Lifecycle.PreStop.Sleep.Seconds == 10, "P4: %s has no preStop sleep", updated.Name)
		for _, other := range p.c.ReplicaSets() {
			require(other == updated || imageOf(other) != container.Image ||
				other.Labels[v1alpha1.ExperimentLabel]+updated.Labels[v1alpha1.ExperimentLabel] != "", "P7: %s repeats %s", updated.Name, other.Name)
		}
	}
	var was, is int32
	if old != nil {
		was = *old.Spec.Replicas
	}
	if updated != nil {
		is = *updated.Spec.Replicas
	}
	if is > was {
		require(is <= 30, "P1: %s grows to %d pods", updated.Name, is)
		p.checkSurge()
	}
	if is >= was {
		return
	}
	if !p.routed() {
		p.checkAvailability(old, is)
		return
	}
	hash := old.Spec.Template.Labels[v1alpha1.HashLabel]
	if seen := p.seen; p.weights[hash] == traffic.Full && p.c.Get(kinds.Autoscaler, old.Name) != nil && seen.Rollout.Spec.Autoscaler == nil && *seen.Applied().Spec.Replicas == 1 {
		require(hash != seen.Rollout.Status.StableRS || is > 1, "P9: %s goes from %d pods to %d for the removal of its autoscaler", old.Name, was, is)
	}
	weight := p.mostCarried(hash, p.delay(hash))
	needed := min(was, p.needed(old, weight))
	if p.lastCarried[hash] < weight && p.c.Now.Sub(p.scaledAt) < recoveryTime+p.delay(hash) {
		needed = min(needed, 1) // scaling down takes draining pods in proportion
	}
	require(is >= needed, "P2: %s goes from %d to %d pods within the delay after it carried %s", old.Name, was, is, weight)
}

// checkAvailability holds a Rollout without a router to maxUnavailable, by the pods that the controller knows to be ready.
func (p *promises) checkAvailability(old *appsv1.ReplicaSet, size int32) {
	canary := p.spec().Strategy.Canary
	if canary == nil || size >= min(old.Status.AvailableReplicas, *old.Spec.Replicas) {
		return
	}
	var ready int32
	for _, seen := range p.basis.ReplicaSets {
		if now := get[*appsv1.ReplicaSet](p.c, kinds.ReplicaSet, seen.Name); now != nil {
			ready += min(seen.Status.AvailableReplicas, *now.Spec.Replicas)
		}
	}
	replicas := *p.seen.Rollout.Spec.Replicas // an adoption can bring a newer Rollout in the middle of a decision's writes
	unavailable, _ := intstr.GetScaledValueFromIntOrPercent(cmp.Or(canary.MaxUnavailable, ptr.To(intstr.FromString("25%"))), int(replicas), false)
	if canary.MaxSurge != nil && canary.MaxSurge.IntValue() == 0 && canary.MaxSurge.Type == intstr.Int {
		unavailable = max(1, unavailable)
	}
	require(ready >= replicas-int32(unavailable), "P2: %s shrinks and leaves %d of %d pods ready", old.Name, ready, replicas)
}

func (p *promises) checkSurge() {
	// A refused write can bring a newer Rollout in the middle of a decision's writes.
	named, status := &p.seen.Rollout.Spec, p.seen.Rollout.Status
	canary, replicas := named.Strategy.Canary, *named.Replicas
	if canary == nil || !named.RestartAt.Equal(status.RestartedAt) || named.Traffic != nil || status.ManualTraffic || canary.MinPodsPerReplicaSet != nil ||
		(p.routed() && (canary.MaxSurge == nil || !canary.DynamicStableScale || p.aborting)) ||
		slices.ContainsFunc(canary.Steps, func(s v1alpha1.CanaryStep) bool { return s.SetCanaryScale != nil || s.Experiment != nil }) {
		return
	}
	var pods, revisions int32
	protocols := map[string]bool{}
	if named.Template != nil { // it may have no ReplicaSet yet
		protocols[named.Template.Annotations[traffic.ProtocolAnnotation]] = true
	}
	for _, replicaSet := range p.c.ReplicaSets() {
		if *replicaSet.Spec.Replicas > 0 {
			protocols[replicaSet.Spec.Template.Annotations[traffic.ProtocolAnnotation]] = true
		}
		if replicaSet.Labels[v1alpha1.ExperimentLabel] == "" {
			pods, revisions = pods+*replicaSet.Spec.Replicas, revisions+min(1, *replicaSet.Spec.Replicas)
		}
	}
	surge, _ := intstr.GetScaledValueFromIntOrPercent(cmp.Or(canary.MaxSurge, ptr.To(intstr.FromString("25%"))), int(replicas), true)
	limit := replicas + int32(surge)
	if p.routed() && (revisions > 2 || canary.StableService != "" || canary.PingPong != nil) {
		limit += revisions - 1 // each may round up by a pod
	}
	// Between two protocols all requests move at once, which takes both revisions' pods.
	require(pods <= limit || len(protocols) > 1, "P1: %d pods exceed the limit of %d", pods, limit)
}

// checkWorkload holds the user's Deployment to the rule for any pods: they go only when others serve in their place.
func (p *promises) checkWorkload(old, updated *appsv1.Deployment) {
	if *updated.Spec.Replicas >= *old.Spec.Replicas {
		return
	}
	var ready int32
	for _, set := range p.seen.ReplicaSets {
		ready += min(set.Status.AvailableReplicas, *set.Spec.Replicas)
	}
	needed := min(p.replicas, *old.Spec.Replicas)
	if p.spec().Autoscaler != nil {
		needed = 1
	}
	require(ready+*updated.Spec.Replicas >= needed, "P2: the Deployment goes to %d pods beside %d of the Rollout's", *updated.Spec.Replicas, ready)
	drain := p.rollout().Status.WorkloadDrain
	require(drain != nil && p.c.Now.Sub(drain.Since.Time) >= p.delay(""), "P2: the Deployment shrinks before its drain is over")
}
