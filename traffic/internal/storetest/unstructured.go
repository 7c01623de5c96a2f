package storetest

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/apimachinery/pkg/util/yaml"

	"github.com/ballast-rollouts/ballast/traffic"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

// PutSpec adds or replaces an unstructured object of the user's, whose spec is given in YAML. As with
// `kubectl apply`, annotations that others have added stay.
func (s *Store) PutSpec(t testing.TB, kind *k8s.Kind, name, spec string) {
	t.Helper()
	object := &unstructured.Unstructured{Object: map[string]any{"spec": parse(t, spec)}}
	object.SetName(name)
	if existing := s.borrowed[kind][name]; existing != nil {
		object.SetAnnotations(existing.GetAnnotations())
	}
	s.Put(kind, object)
}

// Spec returns the stored spec of an unstructured object of the user's, not a copy.
func (s *Store) Spec(kind *k8s.Kind, name string) map[string]any {
	return s.borrowed[kind][name].(*unstructured.Unstructured).Object["spec"].(map[string]any)
}

// ExpectSpec compares the spec of an unstructured object with YAML.
func (s *Store) ExpectSpec(t testing.TB, kind *k8s.Kind, name, want string) {
	t.Helper()
	if diff := cmp.Diff(parse(t, want), s.Spec(kind, name)); diff != "" {
		t.Errorf("%s %s (-want +got):\n%s", kind.Name, name, diff)
	}
}

// ExpectError fails the test unless an error contains a text.
func ExpectError(t testing.TB, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("got the error %v, want one with %q", err, text)
	}
}

// FixedPlan returns a plan for the names stable and canary, which select the hashes old and new. Stable
// gets what the canary and the additional destinations leave.
func FixedPlan(canary traffic.Weight, additional ...traffic.Backend) traffic.Plan {
	plan := traffic.Plan{
		Namespace: "prod", Name: "shop", Seed: "seed",
		Stable: traffic.Backend{Service: "stable", Hash: "old", Weight: traffic.Full - canary},
		Canary: traffic.Backend{Service: "canary", Hash: "new", Weight: canary},
	}
	for _, backend := range additional {
		plan.Stable.Weight -= backend.Weight
	}
	for _, backend := range append([]traffic.Backend{plan.Stable, plan.Canary}, additional...) {
		if backend.Weight > 0 {
			plan.Backends = append(plan.Backends, backend)
		}
	}
	return plan
}

// WithRoutes returns a plan with managed routes, which lead to its canary.
func WithRoutes(plan traffic.Plan, routes ...traffic.ManagedRoute) traffic.Plan {
	for _, route := range routes {
		route.To = traffic.Backend{Service: plan.Canary.Service, Hash: plan.Canary.Hash}
		plan.Routes = append(plan.Routes, route)
	}
	return plan
}

// Subject is the Rollout of FixedPlan.
var Subject = traffic.Subject{Namespace: "prod", Name: "shop", Services: [2]string{"stable", "canary"}, RevisionPorts: []int32{80}}

// Route reads a managed route from YAML, such as `header: {name: beta, match: [...]}`.
func Route(t testing.TB, text string) traffic.ManagedRoute {
	t.Helper()
	var route traffic.ManagedRoute
	if err := yaml.UnmarshalStrict([]byte(text), &route); err != nil {
		t.Fatal(err)
	}
	return route
}

// HeaderNeeds reads the header routes of some steps from YAML, such as `{name: beta, match: [...]}, {name: beta}`.
func HeaderNeeds(t testing.TB, text string) (needs traffic.Needs) {
	t.Helper()
	var routes []traffic.HeaderRoute
	if err := yaml.UnmarshalStrict([]byte("["+text+"]"), &routes); err != nil {
		t.Fatal(err)
	}
	for i, route := range routes {
		needs.Headers = append(needs.Headers, k8s.Field[traffic.HeaderRoute]{Value: route, Path: field.NewPath("steps").Index(i)})
	}
	return needs
}

func parse(t testing.TB, text string) map[string]any {
	t.Helper()
	var fields map[string]any
	if err := yaml.Unmarshal([]byte(text), &fields); err != nil {
		t.Fatal(err)
	}
	return fields
}
