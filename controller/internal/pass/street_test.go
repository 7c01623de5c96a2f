package pass

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	rgv1 "github.com/szuecs/routegroup-client/apis/zalando.org/v1"
	appsv1 "k8s.io/api/apps/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/yaml"

	"github.com/ballast-rollouts/ballast/core/names"
	"github.com/ballast-rollouts/ballast/core/snapshot"
	"github.com/ballast-rollouts/ballast/core/spec"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic"
	"github.com/ballast-rollouts/ballast/traffic/ingress"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
	"github.com/ballast-rollouts/ballast/traffic/rank"
	"github.com/ballast-rollouts/ballast/traffic/routegroup"
)

// street is some Rollouts and route objects in memory. Its Rollouts write their routes at rest, and nothing else.
type street struct {
	*testing.T
	rollouts []*v1alpha1.Rollout
	objects  map[*k8s.Kind]map[string]k8s.Object
	writes   int
	// told is what each Rollout's last pass has found, by name.
	told map[string]string
}

func newStreet(t *testing.T) *street {
	return &street{T: t, told: map[string]string{}, objects: map[*k8s.Kind]map[string]k8s.Object{ingress.Kind: {}, routegroup.Kind: {}, ingress.ClassKind: {}}}
}

func (s *street) decode(text string, into any) {
	s.Helper()
	if err := yaml.UnmarshalStrict([]byte(text), into); err != nil {
		s.Fatal(err)
	}
}

// apply creates a Rollout, which is then the youngest, or replaces its spec. The name may begin with a namespace.
func (s *street) apply(name, text string) *v1alpha1.Rollout {
	s.Helper()
	namespace, name, found := strings.Cut(name, "/")
	if !found {
		namespace, name = "default", namespace
	}
	i := slices.IndexFunc(s.rollouts, func(r *v1alpha1.Rollout) bool { return r.Name == name && r.Namespace == namespace })
	if i < 0 {
		i, s.rollouts = len(s.rollouts), append(s.rollouts, &v1alpha1.Rollout{ObjectMeta: metav1.ObjectMeta{
			Namespace: namespace, Name: name, UID: types.UID(namespace + "/" + name), CreationTimestamp: metav1.NewTime(time.Unix(int64(len(s.rollouts)), 0)),
		}})
	}
	rollout := s.rollouts[i]
	rollout.Spec = v1alpha1.RolloutSpec{}
	s.decode(text, &rollout.Spec)
	if settings := rollout.Spec.Ingress; settings != nil {
		settings.BackendPort.IntVal = 80
	}
	if settings := rollout.Spec.RouteGroup; settings != nil {
		settings.BackendPort = 80
	}
	return rollout
}

func (s *street) remove(rollout *v1alpha1.Rollout) {
	s.rollouts = slices.DeleteFunc(s.rollouts, func(r *v1alpha1.Rollout) bool { return r == rollout })
	for _, objects := range s.objects {
		maps.DeleteFunc(objects, func(_ string, object k8s.Object) bool { return metav1.IsControlledBy(object, rollout) })
	}
}

// put stores an Ingress, RouteGroup or IngressClass of someone's.
func (s *street) put(text string) {
	s.Helper()
	kind, object := ingress.Kind, k8s.Object(&networkingv1.Ingress{})
	if strings.Contains(text, "kind: RouteGroup") {
		kind, object = routegroup.Kind, &rgv1.RouteGroup{}
	} else if strings.Contains(text, "kind: IngressClass") {
		kind, object = ingress.ClassKind, &networkingv1.IngressClass{}
	}
	object.SetNamespace("default")
	object.SetName("other")
	s.decode(text, object)
	s.objects[kind][object.GetNamespace()+"/"+object.GetName()] = object
}

// settle gives passes to the Rollouts, the youngest first, until none writes.
func (s *street) settle() {
	s.Helper()
	for range 10 {
		before := s.writes
		for _, rollout := range slices.Backward(s.rollouts) {
			s.pass(rollout)
		}
		if s.writes == before {
			return
		}
	}
	s.Fatal("the routes never settle")
}

func (s *street) passOf(rollout *v1alpha1.Rollout) Pass {
	view := &streetView{street: s, rollout: rollout}
	return Pass{Cluster: view, Background: view, Memory: NewMemory(rollout)}
}

func (s *street) pass(rollout *v1alpha1.Rollout) {
	s.Helper()
	p, seen := s.passOf(rollout), &snapshot.Snapshot{Rollout: rollout}
	if stable := rollout.Status.StableRS; stable != "" {
		seen.Digests = spec.DigestsOf(&rollout.Spec)
		seen.ReplicaSets = []*appsv1.ReplicaSet{{ObjectMeta: metav1.ObjectMeta{
			Name: names.Child(rollout.Name, stable), Annotations: map[string]string{names.AcceptedSpecAnnotation: spec.Record(&rollout.Spec)},
		}}}
	}
	r, err := p.findRouters(seen, p.store(rollout))
	s.must(err)
	in, err := p.collectNeighbours(seen, r)
	s.must(err)
	p.collectChange(seen, &r, in)
	switch route := seen.Route; {
	case in.lasting:
		s.told[rollout.Name] = "held: " + seen.Problems[0].Detail
	case in.awaited != "":
		s.told[rollout.Name] = in.awaited
	case route.HarmsAtAStep != nil:
		s.told[rollout.Name] = route.HarmsAtAStep.Detail
	default:
		s.told[rollout.Name] = route.Outranked
	}
	for _, router := range r.skippers(in != obstacle{}) {
		s.must(router.Write(s.Context(), p.store(rollout), restingPlan(rollout)))
	}
}

// writeUnasked writes a Rollout's routes as a controller would that does not look at its neighbours.
func (s *street) writeUnasked(rollout *v1alpha1.Rollout) {
	for _, router := range spec.Routers(rollout, spec.Options{}) {
		s.must(router.Value.Write(s.Context(), s.passOf(rollout).store(rollout), restingPlan(rollout)))
	}
}

func restingPlan(rollout *v1alpha1.Rollout) traffic.Plan {
	return traffic.Plan{Namespace: rollout.Namespace, Name: rollout.Name, Backends: []traffic.Backend{{Service: "v1", Weight: traffic.Full}}, Stickiness: rollout.Spec.Stickiness}
}

func (s *street) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

// predicates returns those of a Rollout's main object, with | between its routes, or "no route".
func (s *street) predicates(rollout *v1alpha1.Rollout) string {
	if object := s.objects[ingress.Kind][string(rollout.UID)]; object != nil {
		return object.GetAnnotations()["zalando.org/skipper-predicate"]
	}
	group, found := s.objects[routegroup.Kind][string(rollout.UID)].(*rgv1.RouteGroup)
	if !found {
		return "no route"
	}
	var routes []string
	for _, route := range group.Spec.Routes[:max(1, len(rollout.Spec.RouteGroup.Routes))] {
		routes = append(routes, strings.Join(route.Predicates, " && "))
	}
	return strings.Join(routes, "|")
}

// expect takes the start of what the Rollout is told. With "" it must be told nothing.
func (s *street) expect(rollout *v1alpha1.Rollout, predicates, told string) {
	s.Helper()
	if got := s.predicates(rollout); got != predicates {
		s.Errorf("%s has %q, want %q", rollout.Name, got, predicates)
	}
	if got := s.told[rollout.Name]; !strings.HasPrefix(got, told) || (told == "" && got != "") {
		s.Errorf("%s is told %q, want %q", rollout.Name, got, told)
	}
}

// streetView is the street as one Rollout's pass sees it.
type streetView struct {
	Cluster
	Background
	street  *street
	rollout *v1alpha1.Rollout
}

func (v *streetView) all(kind *k8s.Kind) (objects []k8s.Object) {
	for _, key := range slices.Sorted(maps.Keys(v.street.objects[kind])) {
		objects = append(objects, v.street.objects[kind][key])
	}
	return objects
}

func (v *streetView) Labelled(kind *k8s.Kind) ([]k8s.Object, error) {
	return v.LabelledIfAny(kind, v.rollout)
}

func (v *streetView) LabelledIfAny(kind *k8s.Kind, rollout *v1alpha1.Rollout) ([]k8s.Object, error) {
	return slices.DeleteFunc(v.all(kind), func(object k8s.Object) bool { return !metav1.IsControlledBy(object, rollout) }), nil
}

func (v *streetView) IngressClasses() ([]k8s.Object, error) { return v.all(ingress.ClassKind), nil }

func (v *streetView) RoutesOn([]string, bool) (objects []*rank.Object, everywhere bool, err error) {
	for _, object := range v.all(ingress.Kind) {
		objects = append(objects, ingress.Describe(object, ""))
	}
	for _, object := range v.all(routegroup.Kind) {
		objects = append(objects, routegroup.Describe(object))
	}
	return objects, true, nil
}

func (v *streetView) Create(_ context.Context, kind *k8s.Kind, object k8s.Object) error {
	v.street.objects[kind][fmt.Sprint(object.GetNamespace(), "/", object.GetName())] = object
	v.street.writes++
	return nil
}

func (v *streetView) Patch(ctx context.Context, kind *k8s.Kind, _, updated k8s.Object) (bool, error) {
	return true, v.Create(ctx, kind, updated)
}

func (v *streetView) Now() time.Time  { return time.Time{} }
func (v *streetView) Serves([]string) {}

func (v *streetView) Neighbours(hosts []string) []*v1alpha1.Rollout {
	return slices.DeleteFunc(slices.Clone(v.street.rollouts), func(other *v1alpha1.Rollout) bool {
		return other == v.rollout || !slices.ContainsFunc(spec.Hosts(&other.Spec), func(host string) bool { return slices.Contains(hosts, host) })
	})
}
