package ingress

import (
	"errors"
	"maps"
	"testing"

	"github.com/zalando/skipper/eskip"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/ballast-rollouts/ballast/traffic"
	"github.com/ballast-rollouts/ballast/traffic/internal/owned"
	"github.com/ballast-rollouts/ballast/traffic/internal/storetest"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

func FuzzWeightsAnnotationGivesAWholeSplitOrNone(f *testing.F) {
	for _, text := range []string{`{"a":20,"b":80}`, `{"a":1e308,"b":1e308}`, `{"a":5e-324,"b":-1}`, `{"a":0,"c":1}`, `null`} {
		f.Add(text)
	}
	router := New(&traffic.IngressSpec{Hosts: []string{"shop.example.org"}, BackendPort: intstr.FromInt32(80)}, Options{Name: "shop"})
	store := &storetest.Store{}
	plan := traffic.Plan{Namespace: "ns", Name: "shop", Backends: []traffic.Backend{{Service: "a", Weight: 5000}, {Service: "b", Weight: 5000}}}
	if err := router.Write(f.Context(), store, plan); err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, text string) {
		ingresses, _ := store.Owned(Kind)
		ingresses[0].GetAnnotations()[DefaultWeightsKey] = text
		observed, err := router.Read(store)
		a, b := observed.Split["a"], observed.Split["b"]
		if err != nil || observed.Split != nil && (a < 0 || b < 0 || a+b != traffic.Full) {
			t.Errorf("%q was read as %v (%v)", text, observed.Split, err)
		}
	})
}

// Skipper drops the whole Ingress if one annotation does not parse.
func FuzzWhatValidationAcceptsIsWrittenAsEskip(f *testing.F) {
	f.Add(`Header("A", "b") && PathRegexp(/^\/a/)`, `setPath("/\"") -> status(200.5)`, `up: Path("/up") -> status(200) -> <shunt>`, `a"\n`)
	f.Add("Weight(3) && Cookie(`a`, `\\d`)", `ratelimit(1, "1m")`, `Host(/a/) -> <random, "http://a", "http://b">; b: * -> "http://c"`, "é")
	f.Add(`*`, `latency(1234567.5)`, `// none`, "a")
	f.Add(` `, ` `, `* -> <"http://a\"b">; * -> "http://a\"b"`, "a")
	f.Fuzz(func(t *testing.T, predicates, filters, routes, header string) {
		router := New(&traffic.IngressSpec{
			Hosts: []string{"shop.example.org"}, BackendPort: intstr.FromInt32(80),
			Metadata: traffic.Metadata{Annotations: map[string]string{predicateKey: predicates, filterKey: filters, routesKey: routes}},
		}, Options{Name: "shop"})
		match := traffic.HeaderRoute{Name: "beta", Match: []traffic.HeaderMatch{{HeaderName: "X-Fuzz", HeaderValue: traffic.StringMatch{Exact: header}}}}
		if len(router.Validate(field.NewPath("ingress"), traffic.Needs{Headers: []k8s.Field[traffic.HeaderRoute]{{Value: match, Path: field.NewPath("step")}}})) > 0 {
			return
		}
		plan := storetest.WithRoutes(storetest.FixedPlan(2000),
			traffic.ManagedRoute{Header: &match}, traffic.ManagedRoute{Mirror: &traffic.MirrorRoute{Name: "copy", Match: []traffic.RequestMatch{{}}}})
		plan.Stickiness = &traffic.Stickiness{Enabled: true}
		store := &storetest.Store{}
		if err := router.Write(t.Context(), store, plan); err != nil {
			t.Fatal(err)
		}
		ingresses, _ := store.Owned(Kind)
		for _, ingress := range ingresses {
			annotations := ingress.GetAnnotations()
			_, predicatesErr := eskip.ParsePredicates(annotations[predicateKey])
			_, filtersErr := eskip.ParseFilters(annotations[filterKey])
			_, routesErr := eskip.Parse(annotations[routesKey])
			if err := errors.Join(predicatesErr, filtersErr, routesErr); err != nil {
				t.Fatalf("%v in %q", err, annotations)
			}
		}
	})
}

func FuzzStoredSettingsKeepTheWeightsOrAreRefused(f *testing.F) {
	f.Add(`{"hosts":["a.example.org"],"backendPort":"http","metadata":{"annotations":{"zalando.org/skipper-filter":"compress()"}}}`)
	f.Add(`null`)
	f.Add(`{}`)
	f.Fuzz(func(t *testing.T, text string) {
		store, plan := &storetest.Store{}, storetest.FixedPlan(2000)
		store.PutOwned(Kind, &networkingv1.Ingress{ObjectMeta: metav1.ObjectMeta{Name: "shop", Annotations: map[string]string{owned.SpecAnnotation: text}}})
		router, err := New(nil, Options{Name: "shop"}).Live(store)
		if err != nil || router.Write(t.Context(), store, plan) != nil {
			return
		}
		if observed, err := router.Read(store); err != nil || !maps.Equal(observed.Split, plan.Split()) {
			t.Errorf("%q has left the weights %v (%v)", text, observed.Split, err)
		}
	})
}
