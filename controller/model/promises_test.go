package model

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"time"

	rgv1 "github.com/szuecs/routegroup-client/apis/zalando.org/v1"
	appsv1 "k8s.io/api/apps/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/ballast-rollouts/ballast/core"
	"github.com/ballast-rollouts/ballast/core/kinds"
	"github.com/ballast-rollouts/ballast/core/snapshot"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic"
	"github.com/ballast-rollouts/ballast/traffic/ingress"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

// promises checks the cluster from outside, with arithmetic of its own.
type promises struct {
	c *Cluster
	// seen is what the last decision saw, and basis what the one behind the last change of the weights did.
	seen, basis *snapshot.Snapshot
	aborting    bool
	// written is the last status that the controller wrote, and decided the last that it worked out from a status.
	written, decided *v1alpha1.RolloutStatus
	reliable         bool // no write fails
	autoscaled       bool // at the start
	boundsByImage    bool
	everRetried      bool // some spec has had retryOnStable
	exposure         exposure
	withdrawn        []string           // the IDs of commands
	called           map[types.UID]bool // the Services of stableName that have had pods

	// faultAt is when something was last broken on purpose. It is zero once that has been overcome.
	faultAt                 time.Time
	moments, excusedMoments int
	// scaledAt is when spec.replicas, as the controller sees it, last changed.
	scaledAt    time.Time
	replicas    int32
	carriesLoad bool          // the autoscalers have sized the revisions for the load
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
	return &promises{c: c, called: map[types.UID]bool{}, replicas: *c.Rollout().Spec.Replicas, autoscaled: c.Rollout().Spec.Autoscaler != nil}
}

func require(holds bool, format string, args ...any) {
	if !holds {
		panic(violation(fmt.Sprintf(format, args...)))
	}
}

// rollout is the one that the controller is acting on. It cannot be blamed for not knowing a newer one.
func (p *promises) rollout() *v1alpha1.Rollout {
	return p.c.records[0].cached.(*v1alpha1.Rollout)
}

// spec is the last accepted one while the user's is rejected.
func (p *promises) spec() *v1alpha1.RolloutSpec {
	if p.seen != nil && p.seen.Rejection != nil && p.seen.Applied().Generation == p.rollout().Generation {
		return &p.seen.Rollout.Spec
	}
	return &p.rollout().Spec
}

func (p *promises) hasRouter() bool {
	s := p.spec()
	return s.Ingress != nil || s.RouteGroup != nil || s.ExternalIngress != nil || (s.Strategy.Canary != nil && s.Strategy.Canary.TrafficRouting != nil)
}

func (p *promises) routed() bool {
	return p.hasRouter() || p.spec().Strategy.BlueGreen != nil
}

func (p *promises) noteDecision(seen *snapshot.Snapshot, decision *core.Decision) {
	// With externalIngress the weights move when status is written, some decisions after the one that moved them.
	if plan := decision.Moves.Plan(); p.spec().ExternalIngress == nil || plan == nil || !maps.Equal(seen.Route.Split, plan.Split()) {
		p.basis = seen
	}
	p.seen, p.aborting = seen, decision.Status.Abort
	if decision.Status.Command != nil { // as for written: it has yet to be acted on
		p.decided = nil
	} else if seen.Rollout.Status.CurrentPodHash != "" {
		p.decided = decision.Status.DeepCopy()
	}
	p.checkHold(seen, decision)
	p.checkFreezes(seen, decision)
	p.checkFollows(seen, decision)
	p.checkCommandComesFirst(seen, decision)
	p.checkWayBack(seen, decision)
	p.excuseWayBack(decision)
}

// excuseWayBack lets an abort, a rollback or a failover reach pods that Skipper does not list yet.
func (p *promises) excuseWayBack(decision *core.Decision) {
	plan, status := decision.Moves.Plan(), decision.Status
	if plan == nil {
		return
	}
	for _, backend := range plan.Backends {
		back := decision.Moves.Cause() == "failover" || (backend.Hash == status.StableRS && (status.Abort || backend.Hash == status.CurrentPodHash)) ||
			(backend.Hash == status.PreviousStableRS && decision.Moves.Cause() == "promotion")
		if back && p.c.Now.Before(p.c.listedAt[backend.Service]) {
			p.excuse()
		}
	}
}

func (p *promises) observe() {
	if replicas := *p.spec().Replicas; replicas != p.replicas {
		p.replicas, p.scaledAt = replicas, p.c.Now
	}
	if p.replicas == 0 {
		p.excuse()
	}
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

func (p *promises) checkWrite(kind *k8s.Kind, before, after k8s.Object) {
	p.observe()
	checkOwnership(p.spec(), kind, before, after)
	p.checkRetry(kind, before, after)
	switch kind {
	case kinds.ReplicaSet:
		old, _ := before.(*appsv1.ReplicaSet)
		updated, _ := after.(*appsv1.ReplicaSet)
		p.checkReplicaSet(old, updated)
		p.checkCallersHaveLeft(old, updated)
	case kinds.Service:
		old, _ := before.(*corev1.Service)
		updated, _ := after.(*corev1.Service)
		p.checkService(old, updated)
	case kinds.Deployment:
		p.checkWorkload(before.(*appsv1.Deployment), after.(*appsv1.Deployment))
	case kinds.Rollout:
		p.checkRollout(before.(*v1alpha1.Rollout), after.(*v1alpha1.Rollout))
	}
	if autoscaler, ok := after.(*autoscalingv2.HorizontalPodAutoscaler); ok && p.c.templateOf(autoscaler.Name) != nil && p.spec().Autoscaler != nil {
		most := p.maxReplicas(get[*appsv1.ReplicaSet](p.c, kinds.ReplicaSet, autoscaler.Name))
		require(autoscaler.Spec.MaxReplicas == max(most, *autoscaler.Spec.MinReplicas), "P9: %s may have %d pods, not its own %d", autoscaler.Name, autoscaler.Spec.MaxReplicas, most)
	}
	if isRouteKind(kind) && !isTrial(cmp.Or(after, before)) {
		p.checkRoutes(after)
	}
	if weights := p.c.Weights(); !maps.Equal(weights, p.weights) {
		p.checkCapacity(weights)
		p.weights = weights
	}
}

// checkOwnership allows the controller to change just one part of each of the user's objects (P5).
func checkOwnership(named *v1alpha1.RolloutSpec, kind *k8s.Kind, before, after k8s.Object) {
	if before == nil || isChild(before) {
		return
	}
	require(after != nil, "P5: the user's %s %s is deleted", kind.Name, before.GetName())
	var allowed bool
	switch was := before.(type) {
	case *v1alpha1.Rollout:
		is := after.(*v1alpha1.Rollout)
		allowed = reflect.DeepEqual(was.Spec, is.Spec) && maps.Equal(was.Labels, is.Labels) && maps.Equal(was.Annotations, is.Annotations)
	case *corev1.Service:
		expected, is := was.Spec, after.(*corev1.Service).Spec
		expected.Selector = is.Selector
		allowed = reflect.DeepEqual(expected, is) && is.Selector["app"] == was.Spec.Selector["app"]
	case *appsv1.Deployment:
		allowed = named.WorkloadRef != nil && named.WorkloadRef.ScaleDown != v1alpha1.ScaleDownNever && reflect.DeepEqual(was.Spec.Template, after.(*appsv1.Deployment).Spec.Template)
	case *corev1.Pod:
		allowed = was.Labels[v1alpha1.RolloutLabel] == "shop"
	default:
		allowed = isRouteKind(kind)
	}
	require(allowed, "P5: the controller has changed the user's part of the %s %s", kind.Name, before.GetName())
}

// checkRoutes reads Skipper's weights as they are written, since the routers' own reading would scale them to 100%.
func (p *promises) checkRoutes(written k8s.Object) {
	var weights []float64
	switch object := written.(type) {
	case *networkingv1.Ingress:
		var byService map[string]float64
		if object.Name == "shop" && !isUsers(object) {
			require(json.Unmarshal([]byte(object.Annotations[ingress.DefaultWeightsKey]), &byService) == nil, "P3: the Ingress has no weights")
		}
		if weights = slices.Collect(maps.Values(byService)); slices.ContainsFunc(weights, func(weight float64) bool { return weight > 100 }) {
			for i := range weights {
				weights[i] /= 100 // it is in hundredths
			}
		}
	case *rgv1.RouteGroup:
		unit := 1.0 // percent, unless a weight needs hundredths
		if slices.ContainsFunc(object.Spec.DefaultBackends, func(b rgv1.RouteGroupBackendReference) bool { return b.Weight > 100 }) {
			unit = 0.01
		}
		for _, backend := range object.Spec.DefaultBackends {
			weights = append(weights, float64(backend.Weight)*unit)
		}
	}
	require(weights == nil || (isServed(written) && !isMisspelt(written)), "P9: a route that Skipper refuses has gone live")
	var sum traffic.Weight
	for _, weight := range weights {
		sum += traffic.FromPercent(weight)
		require(weight > 0, "P3: a Service is listed at %v%%", weight)
	}
	require(sum == traffic.Full || weights == nil, "P3: the weights sum to %s", sum)

	routes := p.c.Routes()
	require(routes.Split != nil || len(p.weights) == 0, "P3: no route is left")
	for _, service := range servicesOf(routes) {
		require(p.excused() || p.c.Get(kinds.Service, service) != nil, "P3: the route names %s, which does not exist", service)
	}
}

func servicesOf(routes Routes) []string {
	weighted := slices.DeleteFunc(slices.Sorted(maps.Keys(routes.Split)), func(name string) bool {
		_, isSubset := routes.Subsets[name]
		return isSubset
	})
	return append(weighted, routes.Named...)
}

func (p *promises) checkService(old, updated *corev1.Service) {
	if updated != nil {
		require(!strings.Contains(k8s.JSON(updated), "containers"), "P13: %s holds a part of the template", updated.Name)
	}
	switch {
	case old == nil:
	case isStableName(old):
		p.checkStableName(old, updated)
	case updated == nil:
		hash := old.Labels[v1alpha1.HashLabel]
		require(!slices.Contains(servicesOf(p.c.Routes()), old.Name), "P3: %s is deleted while the route names it", old.Name)
		require(p.mostCarried(hash, p.delay(hash)) == 0, "P2: %s is deleted within the delay after it carried weight", old.Name)
	case old.Spec.Selector[v1alpha1.HashLabel] != "" && !maps.Equal(old.Spec.Selector, updated.Spec.Selector):
		require(!isChild(old), "P3: the selector of %s changes", old.Name)
		if p.hasRouter() && p.rollout().DeletionTimestamp == nil {
			require(p.c.Routes().Split[old.Name] == 0 && p.c.served.Split[old.Name] == 0, "P2: %s selects another revision while it carries weight", old.Name)
		}
	}
}

// recoveryTime is how long a fault may take to reach every part of the cluster, each of which is late.
const recoveryTime = 15 * time.Second

// excuse allows requests to fail because of a fault. That ends once the fault has been seen and requests are answered again.
func (p *promises) excuse() {
	p.faultAt = p.c.Now
}

func (p *promises) excused() bool {
	return !p.faultAt.IsZero()
}

// checkMoment asks whether a request sent now would be answered.
func (p *promises) checkMoment() {
	p.observe()
	p.noteLoad()
	for service := range p.c.served.Split {
		p.serving = p.serving || (len(p.c.served.endpoints[service]) > 0 && p.c.served.weights[""] == 0)
	}
	if p.excused() && p.c.Now.Sub(p.faultAt) >= recoveryTime && p.recovered() {
		p.faultAt = time.Time{}
	}
	if p.excused() {
		p.excusedMoments++
		return
	}
	p.moments++
	problem := p.lostRequest(p.c.served)
	require(problem == "", "%s", problem)
}

// recovered also needs the controller to have seen the pods as they are, and every Service that a route names to be back.
func (p *promises) recovered() bool {
	behind := func(r *record) bool {
		return len(r.pending) > 0 && (r.kind == kinds.ReplicaSet || r.kind == kinds.EndpointSlice || r.kind == kinds.Service)
	}
	missing := func(service string) bool { return p.c.Get(kinds.Service, service) == nil }
	return !slices.ContainsFunc(p.c.records, behind) && !slices.ContainsFunc(servicesOf(p.c.Routes()), missing) &&
		p.lostRequest(p.c.served) == "" && p.lostRequest(p.c.table()) == ""
}

func (p *promises) lostRequest(table served) string {
	for _, service := range slices.Sorted(maps.Keys(table.Split)) {
		pods := table.endpoints[service]
		if !p.serving && !strings.HasPrefix(service, "shop-") {
			continue // the user's Service, before the first revision is behind it
		}
		if len(pods) == 0 {
			return fmt.Sprintf("P3: the router sends %s to %s, which has no pods", table.Split[service], service)
		}
		for _, pod := range pods {
			if p.c.Get(kinds.Pod, pod) == nil {
				return fmt.Sprintf("P4: the router sends requests to %s, which is gone", pod)
			}
		}
	}
	return p.lostCall()
}
