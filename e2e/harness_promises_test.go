package e2e

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	rgv1 "github.com/szuecs/routegroup-client/apis/zalando.org/v1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

// checkPromises replays the test's changes, and checks capacity first (P1), drain last (P2) and no dead
// ends (P3) after each. It shares no code with the controller.
func (e *env) checkPromises() {
	e.Helper()
	if e.recorder.off {
		return
	}
	w := world{
		rollouts: map[types.UID]*promised{}, routes: map[types.UID]route{}, services: map[string]*corev1.Service{},
		replicas: map[string]int32{}, available: map[string]*gauge{}, endpoints: map[string]*gauge{}, slices: map[string]map[string]int32{},
	}
	for _, c := range e.changes() {
		version := versionOf(c.object)
		excused := slices.ContainsFunc(e.recorder.excused, func(span [2]int64) bool { return span[0] < version && version <= span[1] })
		if err := w.apply(c); err != nil && !excused {
			e.Errorf("%s: %v", c.seen.Format("15:04:05.000"), err)
		}
	}
}

// world is the namespace at one moment of the replay. A revision's children share its name.
type world struct {
	rollouts             map[types.UID]*promised
	routes               map[types.UID]route
	services             map[string]*corev1.Service
	replicas             map[string]int32
	available, endpoints map[string]*gauge
	slices               map[string]map[string]int32
}

// promised is the least that any spec of a Rollout has asked for, since the controller may act on an earlier one.
type promised struct {
	name                      string
	replicas, minReadyPercent int32
	// sizedApart says that an autoscaler or the user chooses sizes. Then a weight needs one pod.
	sizedApart bool
}

func (p *promised) needs(percent float64) int32 {
	if percent == 0 || p.sizedApart {
		return min(int32(math.Ceil(percent)), p.replicas, 1)
	}
	return int32(math.Ceil(float64(p.replicas) * (percent - 0.011) / 100)) // 2 of 3 pods carry 66.67%
}

// gauge remembers its extremes since the last route write: the controller may have seen either.
type gauge struct{ now, lowest, highest int32 }

func gaugeOf(gauges map[string]*gauge, name string) *gauge {
	if gauges[name] == nil {
		gauges[name] = &gauge{}
	}
	return gauges[name]
}

func (g *gauge) set(value int32) { *g = gauge{value, min(g.lowest, value), max(g.highest, value)} }

// route is an Ingress or RouteGroup.
type route struct {
	owner    types.UID
	services []string
	// weights are percentages by Service.
	weights map[string]float64
	// idle is a canary Ingress for nginx that sends its Service no request, so that this may select another revision.
	idle bool
	// additional are the Services of a user's additionalBackends. They are outside the split, as a preview is.
	additional []string
}

func routeOf(object metav1.Object) route {
	r := route{owner: ownerOf(object), weights: map[string]float64{}}
	switch object := object.(type) {
	case *networkingv1.Ingress:
		for _, rule := range object.Spec.Rules {
			for _, path := range ptr.Deref(rule.HTTP, networkingv1.HTTPIngressRuleValue{}).Paths {
				r.services = append(r.services, path.Backend.Service.Name)
			}
		}
		r.idle = object.Annotations["nginx.ingress.kubernetes.io/canary-weight"] == "0" && object.Annotations["nginx.ingress.kubernetes.io/canary-by-header"] == ""
		for key, value := range object.Annotations {
			if strings.HasSuffix(key, "weights") && json.Unmarshal([]byte(value), &r.weights) != nil {
				clear(r.weights)
			}
		}
		if slices.ContainsFunc(slices.Collect(maps.Values(r.weights)), func(weight float64) bool { return weight > 100 }) {
			for service := range r.weights {
				r.weights[service] /= 100 // they are in hundredths
			}
		}
	case *rgv1.RouteGroup:
		total := 0
		for _, backend := range object.Spec.DefaultBackends {
			total += backend.Weight
		}
		for _, backend := range object.Spec.DefaultBackends {
			if r.weights[backend.BackendName] = float64(backend.Weight); total == 10000 {
				r.weights[backend.BackendName] /= 100
			}
		}
		for _, backend := range object.Spec.Backends {
			if backend.Type == rgv1.ServiceRouteGroupBackend {
				r.services = append(r.services, backend.ServiceName)
			}
			if backend.Type == rgv1.ServiceRouteGroupBackend && backend.Name != backend.ServiceName {
				r.additional = append(r.additional, backend.ServiceName)
			}
		}
	}
	return r
}

func ownerOf(object metav1.Object) types.UID {
	return ptr.Deref(metav1.GetControllerOf(object), metav1.OwnerReference{}).UID
}

func (w *world) apply(c change) error {
	switch object := c.object.(type) {
	case *v1alpha1.Rollout:
		w.applyRollout(object, c.deleted)
	case *discoveryv1.EndpointSlice:
		w.applySlice(object, c.deleted)
	case *appsv1.ReplicaSet:
		return w.applyReplicaSet(object, c.deleted)
	case *corev1.Service:
		return w.applyService(object, c.deleted)
	default:
		return w.applyRoute(object, c.deleted)
	}
	return nil
}

func (w *world) applyRollout(rollout *v1alpha1.Rollout, deleted bool) {
	if deleted {
		delete(w.rollouts, rollout.UID)
		return
	}
	if w.rollouts[rollout.UID] == nil {
		w.rollouts[rollout.UID] = &promised{name: rollout.Name, replicas: math.MaxInt32, minReadyPercent: 100}
	}
	p, spec := w.rollouts[rollout.UID], rollout.Spec
	p.replicas = min(p.replicas, ptr.Deref(spec.Replicas, 1))
	p.minReadyPercent = min(p.minReadyPercent, ptr.Deref(spec.MinReadyPercent, 100))
	strategy := ptr.Deref(spec.Strategy.Canary, v1alpha1.CanaryStrategy{})
	p.sizedApart = p.sizedApart || spec.Autoscaler != nil || strategy.ReplicaProgressThreshold != nil ||
		slices.ContainsFunc(strategy.Steps, func(step v1alpha1.CanaryStep) bool { return step.SetCanaryScale != nil || step.Experiment != nil })
}

func (w *world) applySlice(slice *discoveryv1.EndpointSlice, deleted bool) {
	service := slice.Labels[discoveryv1.LabelServiceName]
	if w.slices[service] == nil {
		w.slices[service] = map[string]int32{}
	}
	w.slices[service][slice.Name] = 0
	for _, endpoint := range slice.Endpoints {
		if !deleted && ptr.Deref(endpoint.Conditions.Ready, true) {
			w.slices[service][slice.Name]++
		}
	}
	var ready int32
	for _, count := range w.slices[service] {
		ready += count
	}
	gaugeOf(w.endpoints, service).set(ready)
}

func (w *world) applyReplicaSet(set *appsv1.ReplicaSet, deleted bool) error {
	before, after := w.replicas[set.Name], *set.Spec.Replicas
	if deleted {
		after = 0
	}
	w.replicas[set.Name] = after
	gaugeOf(w.available, set.Name).set(set.Status.AvailableReplicas)
	for _, r := range w.routes {
		if p := w.rollouts[r.owner]; p != nil && after < before && after < p.needs(r.weights[set.Name]) {
			return fmt.Errorf("P2: %s shrank from %d to %d pods while it had %v%%", set.Name, before, after, r.weights[set.Name])
		}
	}
	return nil
}

func (w *world) applyService(service *corev1.Service, deleted bool) error {
	before := w.services[service.Name]
	if w.services[service.Name] = service; deleted {
		delete(w.services, service.Name)
	}
	for _, r := range w.routes {
		switch {
		case w.rollouts[r.owner] == nil || !slices.Contains(r.services, service.Name):
		case deleted:
			return fmt.Errorf("P3: the Service %s was deleted while a route named it", service.Name)
		case r.idle || slices.Contains(r.additional, service.Name):
		case before != nil && !maps.Equal(before.Spec.Selector, service.Spec.Selector) && service.Spec.Selector[v1alpha1.HashLabel] != service.Labels[v1alpha1.HashLabel]:
			return fmt.Errorf("the Service %s changed its selector while a route named it", service.Name)
		}
	}
	return nil
}

func (w *world) applyRoute(object metav1.Object, deleted bool) error {
	before, r := w.routes[object.GetUID()], routeOf(object)
	p := w.rollouts[r.owner]
	if deleted || p == nil || object.GetLabels()["ballast.dev/trial"] != "" { // no request reaches a trial
		delete(w.routes, object.GetUID())
		return nil
	}
	if object.GetName() != p.name && !strings.HasSuffix(object.GetName(), "-main") {
		r.weights = nil // a header route, a mirror or a revision's host
	}
	w.routes[object.GetUID()] = r
	for _, service := range r.services {
		if w.services[service] == nil {
			return fmt.Errorf("P3: the route %s names the missing Service %s", object.GetName(), service)
		}
	}
	if r.weights == nil || maps.Equal(before.weights, r.weights) {
		return nil
	}
	defer func() {
		for _, name := range r.services {
			for _, g := range []*gauge{gaugeOf(w.available, name), gaugeOf(w.endpoints, name)} {
				g.lowest, g.highest = g.now, g.now
			}
		}
	}()
	return w.checkSwitch(p, before.weights, r.weights)
}

func (w *world) checkSwitch(p *promised, before, after map[string]float64) error {
	failover := false
	for service := range before {
		failover = failover || (after[service] == 0 && gaugeOf(w.endpoints, service).lowest == 0)
	}
	var total float64
	for service, percent := range after {
		total += percent
		needed := (p.needs(percent)*p.minReadyPercent + 99) / 100
		if failover {
			needed = min(needed, 1)
		}
		ready := min(gaugeOf(w.available, service).highest, gaugeOf(w.endpoints, service).highest)
		if strings.HasSuffix(service, v1alpha1.TakenOver) { // it has no ReplicaSet, and its size is not the Rollout's
			ready, needed = gaugeOf(w.endpoints, service).highest, 1
		}
		if percent <= 0 {
			return fmt.Errorf("P3: the route lists %s at %v%%", service, percent)
		}
		if percent > before[service] && ready < needed {
			return fmt.Errorf("P1: %s rose from %v%% to %v%% with %d of %d pods ready", service, before[service], percent, ready, needed)
		}
	}
	return unless(math.Abs(total-100) < 0.001, "P3: the weights %v do not sum to 100", after)
}
