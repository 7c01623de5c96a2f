package model

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"

	"github.com/ballast-rollouts/ballast/core/kinds"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

// promises checks the cluster from outside, with arithmetic of its own.
type promises struct {
	c *Cluster
	// damaged says that pods or Services have been broken on purpose, vandalised that it was Services.
	damaged, vandalised, routerStalled bool
	// scaledAt is when spec.replicas, as the controller sees it, last changed.
	scaledAt    time.Time
	replicas    int32
	wasZero     bool
	serving     bool          // the router has seen a revision's pods
	weights     traffic.Split // on the route
	carried     []carried
	lastCarried traffic.Split
}

// carried is weights that were on the route or in the router until some time.
type carried struct {
	weights traffic.Split
	until   time.Time
}

func newPromises(c *Cluster) *promises {
	return &promises{c: c, replicas: *c.Rollout().Spec.Replicas}
}

func require(holds bool, format string, args ...any) {
	if !holds {
		panic(violation(fmt.Sprintf(format, args...)))
	}
}

// spec is the spec that the controller is acting on. It cannot be blamed for not knowing a newer one.
func (p *promises) spec() *v1alpha1.RolloutSpec {
	return &p.c.records[0].cached.(*v1alpha1.Rollout).Spec
}

func (p *promises) routed() bool {
	spec := p.spec()
	return spec.Ingress != nil || spec.ExternalIngress != nil || spec.Strategy.BlueGreen != nil ||
		(spec.Strategy.Canary != nil && spec.Strategy.Canary.TrafficRouting != nil)
}

func (p *promises) observe() {
	if replicas := *p.spec().Replicas; replicas != p.replicas {
		p.replicas, p.scaledAt = replicas, p.c.Now
	}
	p.wasZero = p.wasZero || p.replicas == 0
	// Without verification the route object is all that the controller can go by.
	now := p.c.Weights()
	if p.c.Verifies {
		for hash, weight := range p.c.served.weights {
			now[hash] = max(now[hash], weight)
		}
	}
	if !maps.Equal(now, p.lastCarried) {
		p.carried, p.lastCarried = append(p.carried, carried{p.lastCarried, p.c.Now}), now
	}
}

func (p *promises) mostCarried(hash string, within time.Duration) traffic.Weight {
	most := p.lastCarried[hash]
	for _, earlier := range p.carried {
		if p.c.Now.Sub(earlier.until) < within {
			most = max(most, earlier.weights[hash])
		}
	}
	return most
}

// needed is the pods for a weight, forgiving a rounding error of the weight.
func (p *promises) needed(replicaSet *appsv1.ReplicaSet, weight traffic.Weight) int32 {
	if weight == 0 || (p.replicas == 0 && p.spec().Autoscaler == nil) {
		return 0
	}
	replicas := p.replicas
	if autoscaler := p.spec().Autoscaler; autoscaler != nil {
		replicas = 1 // the load is the autoscalers' to judge; the table tests cover the estimate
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

func (p *promises) checkWrite(kind *k8s.Kind, before, after any) {
	p.observe()
	switch kind {
	case routeKind:
		p.checkPlan(after.(*traffic.Plan))
	case kinds.ReplicaSet:
		old, _ := before.(*appsv1.ReplicaSet)
		updated, _ := after.(*appsv1.ReplicaSet)
		p.checkReplicaSet(old, updated)
	case kinds.Service:
		old, _ := before.(*corev1.Service)
		updated, _ := after.(*corev1.Service)
		p.checkService(old, updated)
	case kinds.Rollout:
		checkStatus(before.(*v1alpha1.Rollout), after.(*v1alpha1.Rollout))
	}
	if weights := p.c.Weights(); !maps.Equal(weights, p.weights) {
		p.checkCapacity(weights)
		p.weights = weights
	}
}

func (p *promises) checkPlan(plan *traffic.Plan) {
	var sum traffic.Weight
	for _, backend := range plan.Backends {
		sum += backend.Weight
		require(backend.Weight > 0, "P3: %s is listed at %s", backend.Service, backend.Weight)
	}
	require(sum == traffic.Full, "P3: the weights sum to %s", sum)
	for _, service := range servicesOf(plan) {
		require(p.vandalised || p.c.Get(kinds.Service, service) != nil, "P3: the route names %s, which does not exist", service)
	}
}

func servicesOf(plan *traffic.Plan) []string {
	if plan == nil {
		return nil
	}
	services := slices.Sorted(maps.Keys(plan.Split()))
	for _, route := range plan.Routes {
		services = append(services, route.To.Service)
	}
	for _, host := range plan.Hosts {
		services = append(services, host.To.Service)
	}
	return services
}

// seenReady is how many pods the controller saw ready, in the ReplicaSet and in the endpoints, when it moved the weights.
func (p *promises) seenReady(hash string) (available, serving int32) {
	seen, name := p.c.basis, "shop-"+hash
	at := slices.IndexFunc(seen.ReplicaSets, func(replicaSet *appsv1.ReplicaSet) bool { return replicaSet.Name == name })
	if at < 0 {
		return 0, 0
	}
	replicaSet := seen.ReplicaSets[at]
	serving = replicaSet.Status.ReadyReplicas
	if spec := p.spec(); spec.Strategy.BlueGreen == nil || spec.Ingress != nil || spec.ExternalIngress != nil {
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
		require(replicaSet != nil, "P1: %s gets %s and has no ReplicaSet", hash, weight)
		needed := p.needed(replicaSet, weight)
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
	if status := p.c.records[0].cached.(*v1alpha1.Rollout).Status; status.Abort && status.CurrentPodHash == hash {
		seconds = min(seconds, ptr.Deref(limits.AbortScaleDownDelaySeconds, 0))
	}
	return time.Duration(seconds) * time.Second
}

func (p *promises) checkReplicaSet(old, updated *appsv1.ReplicaSet) {
	if old == nil {
		container := updated.Spec.Template.Spec.Containers[0]
		require(container.Lifecycle != nil && container.Lifecycle.PreStop.Sleep.Seconds == 10, "P4: %s has no preStop sleep", updated.Name)
		for _, other := range p.c.ReplicaSets() {
			require(other == updated || other.Spec.Template.Spec.Containers[0].Image != container.Image ||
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
	weight := p.mostCarried(hash, p.delay(hash))
	needed := min(was, p.needed(old, weight))
	if p.lastCarried[hash] < weight && !p.scaledAt.IsZero() {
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
	for _, seen := range p.c.basis.ReplicaSets {
		if now := get[*appsv1.ReplicaSet](p.c, kinds.ReplicaSet, seen.Name); now != nil {
			ready += min(seen.Status.AvailableReplicas, *now.Spec.Replicas)
		}
	}
	unavailable, _ := intstr.GetScaledValueFromIntOrPercent(cmp.Or(canary.MaxUnavailable, ptr.To(intstr.FromString("25%"))), int(p.replicas), false)
	if canary.MaxSurge != nil && canary.MaxSurge.IntValue() == 0 && canary.MaxSurge.Type == intstr.Int {
		unavailable = max(1, unavailable)
	}
	require(ready >= p.replicas-int32(unavailable), "P2: %s shrinks and leaves %d of %d pods ready", old.Name, ready, p.replicas)
}

func (p *promises) checkSurge() {
	spec, status := p.spec(), p.c.records[0].cached.(*v1alpha1.Rollout).Status
	canary := spec.Strategy.Canary
	if canary == nil || spec.RestartAt != nil || spec.Traffic != nil || canary.MinPodsPerReplicaSet != nil || !p.scaledAt.IsZero() ||
		(p.routed() && (canary.MaxSurge == nil || !canary.DynamicStableScale || status.Abort)) ||
		slices.ContainsFunc(canary.Steps, func(s v1alpha1.CanaryStep) bool { return s.SetCanaryScale != nil || s.Experiment != nil }) {
		return
	}
	var pods, revisions int32
	for _, replicaSet := range p.c.ReplicaSets() {
		if replicaSet.Labels[v1alpha1.ExperimentLabel] == "" {
			pods, revisions = pods+*replicaSet.Spec.Replicas, revisions+min(1, *replicaSet.Spec.Replicas)
		}
	}
	surge, _ := intstr.GetScaledValueFromIntOrPercent(cmp.Or(canary.MaxSurge, ptr.To(intstr.FromString("25%"))), int(p.replicas), true)
	limit := p.replicas + int32(surge)
	if p.routed() && (revisions > 2 || canary.StableService != "" || canary.PingPong != nil) {
		limit += revisions - 1 // each may round up by a pod
	}
	require(pods <= limit || p.damaged, "P1: %d pods exceed the limit of %d", pods, limit)
}

func (p *promises) checkService(old, updated *corev1.Service) {
	switch {
	case old == nil:
	case updated == nil:
		hash := old.Spec.Selector[v1alpha1.HashLabel]
		require(!slices.Contains(servicesOf(p.c.Plan()), old.Name), "P3: %s is deleted while the route names it", old.Name)
		require(p.mostCarried(hash, p.delay(hash)) == 0, "P2: %s is deleted within the delay after it carried weight", old.Name)
	case old.Spec.Selector[v1alpha1.HashLabel] != "" && !maps.Equal(old.Spec.Selector, updated.Spec.Selector):
		require(!strings.HasPrefix(old.Name, "shop-"), "P3: the selector of %s changes", old.Name)
		if p.c.Plan() != nil {
			require(p.c.split()[old.Name] == 0 && p.c.served.split[old.Name] == 0, "P2: %s selects another revision while it carries weight", old.Name)
		}
	}
}

func checkStatus(before, after *v1alpha1.Rollout) {
	require(reflect.DeepEqual(before.Spec, after.Spec) && maps.Equal(before.Labels, after.Labels) && maps.Equal(before.Annotations, after.Annotations),
		"P5: the controller has changed the user's part of the Rollout")
	old, updated, canary := before.Status, after.Status, after.Spec.Strategy.Canary
	if canary == nil || old.Attempt != updated.Attempt || old.PromoteFull || updated.Abort || old.ManualTraffic || updated.ManualTraffic ||
		old.StableRS == "" || old.StableRS == old.CurrentPodHash || old.CurrentStepIndex == nil {
		return
	}
	from, to := *old.CurrentStepIndex, *updated.CurrentStepIndex
	require(to >= from, "P6: the release goes back from step %d to %d", from, to)
	promoted := old.ControllerPause && len(old.PauseConditions) == 0
	for i := from; i < to; i++ {
		if pause := canary.Steps[i].Pause; pause != nil && pause.Duration == nil {
			require(promoted && i == from, "P6: step %d is passed without a promote", i)
		}
	}
	require(!promoted || to > from || (updated.ControllerPause && len(updated.PauseConditions) == 0), "P6: the promote at step %d is lost", from)
}

// checkMoment asks whether a request sent now would be answered.
func (p *promises) checkMoment() {
	p.observe()
	if p.damaged || p.wasZero || p.routerStalled {
		return
	}
	for _, service := range slices.Sorted(maps.Keys(p.c.served.split)) {
		pods, exists := p.c.served.endpoints[service]
		selects := p.c.hashBehind(service) != ""
		p.serving = p.serving || (selects && len(pods) > 0 && p.c.served.weights[""] == 0)
		if !p.serving && !strings.HasPrefix(service, "shop-") {
			continue // the user's Service, before the first revision is behind it
		}
		require(exists && len(pods) > 0, "P3: the router sends %s to %s, which has no pods", p.c.served.split[service], service)
		for _, pod := range pods {
			require(p.c.Get(kinds.Pod, pod) != nil, "P4: the router sends requests to %s, which is gone", pod)
		}
	}
}

// checkNoDeadEnd expects a settled route to send nothing to a revision without pods while another on it has some.
func (p *promises) checkNoDeadEnd() {
	var dead, alive []string
	for service := range p.c.split() {
		if len(p.c.endpoints(service)) == 0 {
			dead = append(dead, service)
		} else {
			alive = append(alive, service)
		}
	}
	require(len(dead) == 0 || len(alive) == 0 || *p.spec().Replicas == 0, "P3: %v keep their weight without a pod, beside %v", dead, alive)
}

// checkEnd expects a cluster at rest to be what the spec and the last command ask for, and no more.
func (p *promises) checkEnd() {
	rollout := p.c.Rollout()
	spec, status := rollout.Spec, rollout.Status
	serving := status.CurrentPodHash
	if status.Abort {
		serving = status.StableRS
		require(status.Phase == v1alpha1.Degraded && !strings.Contains(status.Message, ";"), "P6: an abort ends as %s: %s", status.Phase, status.Message)
	} else {
		require(status.Phase == v1alpha1.Healthy && status.Message == "", "P6: it ends as %s: %s", status.Phase, status.Message)
		require(spec.Traffic != nil || status.StableRS == serving, "P6: the latest revision is not stable")
	}
	require(status.ObservedGeneration == rollout.Generation, "P6: generation %d is not observed", rollout.Generation)
	require(spec.RestartAt.Equal(status.RestartedAt), "P6: the restart is not finished")

	weights := p.c.Weights()
	for _, revision := range status.Traffic {
		require(!p.routed() || (revision.Weight == revision.DesiredWeight && traffic.FromPercent(revision.Weight) == weights[revision.PodTemplateHash]) ||
			*spec.Replicas == 0, "P6: %s ends at %v%% of %v%%, and at %s on the route", revision.PodTemplateHash, revision.Weight, revision.DesiredWeight, weights[revision.PodTemplateHash])
	}
	history := 0
	for _, replicaSet := range p.c.ReplicaSets() {
		hash, pods := replicaSet.Spec.Template.Labels[v1alpha1.HashLabel], *replicaSet.Spec.Replicas
		switch {
		case hash == serving && spec.Traffic == nil:
			require(pods == *spec.Replicas || spec.Autoscaler != nil, "P6: %s ends with %d of %d pods", hash, pods, *spec.Replicas)
			require(hash != status.CurrentPodHash || replicaSet.Spec.Template.Spec.Containers[0].Image == spec.Template.Spec.Containers[0].Image, "P7: the wrong image serves")
		case weights[hash] > 0 || hash == status.CurrentPodHash || hash == status.StableRS:
			require(pods >= p.needed(replicaSet, weights[hash]), "P1: %s ends with %d pods for %s", hash, pods, weights[hash])
		default:
			history++
			require(pods == 0 && p.c.Get(kinds.Service, replicaSet.Name) == nil && p.c.Get(kinds.Autoscaler, replicaSet.Name) == nil, "P2: %s is never removed", hash)
		}
	}
	require(history <= int(*spec.RevisionHistoryLimit) || spec.Traffic != nil, "P2: %d old revisions are kept", history)
	for _, pod := range p.c.Pods() {
		require(pod.Labels["role"] == "" || status.StableRS != status.CurrentPodHash, "P6: %s keeps its role", pod.Name)
	}
}
