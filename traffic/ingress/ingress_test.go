package ingress

import (
	"errors"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/ballast-rollouts/ballast/traffic"
	"github.com/ballast-rollouts/ballast/traffic/internal/owned"
	"github.com/ballast-rollouts/ballast/traffic/internal/storetest"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

func spec() *traffic.IngressSpec {
	return &traffic.IngressSpec{
		Hosts: []string{"shop.example.org"}, BackendPort: intstr.FromString("http"),
		Metadata: traffic.Metadata{Annotations: map[string]string{}},
	}
}

func plan(split traffic.Split) traffic.Plan {
	plan := traffic.Plan{Namespace: "default", Name: "shop", Seed: "seed"}
	for _, service := range slices.Sorted(maps.Keys(split)) {
		plan.Backends = append(plan.Backends, traffic.Backend{Service: service, Weight: split[service]})
	}
	return plan
}

func sticky(split traffic.Split) traffic.Plan {
	plan := plan(split)
	plan.Stickiness = &traffic.Stickiness{Enabled: true}
	return plan
}

func withEverything(split traffic.Split) traffic.Plan {
	plan, canary := sticky(split), traffic.Backend{Service: "canary"}
	match := traffic.HeaderMatch{HeaderName: "X-Canary", HeaderValue: traffic.StringMatch{Exact: "yes"}}
	plan.Routes = []traffic.ManagedRoute{
		{Header: &traffic.HeaderRoute{Name: "testers", Match: []traffic.HeaderMatch{match}}, To: canary},
		{Mirror: &traffic.MirrorRoute{Name: "copy", Match: []traffic.RequestMatch{{}}}, To: canary},
	}
	plan.Hosts = []traffic.RevisionHost{{Hosts: []string{"shop-v2.example.org"}, To: canary}}
	return plan
}

func write(t *testing.T, router traffic.Router, store *storetest.Store, plan traffic.Plan) []k8s.Object {
	t.Helper()
	if err := router.Write(t.Context(), store, plan); err != nil {
		t.Fatal(err)
	}
	all, _ := store.Owned(Kind)
	return all
}

var split = traffic.Split{"a": 7999, "b": 2001}

func TestWeightsAreOneIngress(t *testing.T) {
	s := spec()
	s.Path, s.IngressClassName, s.Metadata.Labels = "/api", new("skipper"), map[string]string{"team": "blue"}
	all := write(t, New(s, Options{Name: "shop", WeightsKey: "example.org/weights"}), &storetest.Store{}, plan(split))
	got := all[0].(*networkingv1.Ingress)
	paths := got.Spec.Rules[0].HTTP.Paths
	if len(all) != 1 || got.Name != "shop" || got.Labels["team"] != "blue" || *got.Spec.IngressClassName != "skipper" ||
		got.Spec.Rules[0].Host != s.Hosts[0] || paths[1].Path != "/api" || paths[1].Backend.Service.Port.Name != "http" ||
		!slices.Equal(servicesOf(got), []string{"a", "b"}) {
		t.Errorf("got %v", all)
	}
	if got.Annotations["example.org/weights"] != `{"a":79.99,"b":20.01}` || got.Annotations[DefaultWeightsKey]+got.Annotations[predicateKey] != "" {
		t.Errorf("got the annotations %v", got.Annotations)
	}
}

func TestEveryIngressHasTheUsersSettings(t *testing.T) {
	s := spec()
	s.Metadata.Annotations = map[string]string{predicateKey: `Source("192.0.2.0/24")`, "both": "spec"}
	options := Options{Name: "shop", SyncAnnotations: map[string]string{filterKey: `basicAuth("file")`, "both": "rollout"}}
	all := write(t, New(s, options), &storetest.Store{}, withEverything(split))
	if len(all) != 6 {
		t.Errorf("got %d Ingresses, want the main one, two pins, a header route, a mirror and a host", len(all))
	}
	for _, object := range all {
		got := object.GetAnnotations()
		if !strings.Contains(got[predicateKey], "Source(") || !strings.Contains(got[filterKey], "basicAuth(") || got["both"] != "spec" {
			t.Errorf("%s has %v", object.GetName(), got)
		}
	}
}

func TestWriteConverges(t *testing.T) {
	s := spec()
	s.Metadata.Annotations[routesKey] = `Header("A", "1") && Header("B", "2") && Header("C", "3") -> <shunt>`
	router, store := New(s, Options{Name: "shop"}), &storetest.Store{}
	want, writes := write(t, router, store, withEverything(split)), store.Writes
	for range 10 {
		write(t, router, store, withEverything(split))
	}
	if store.Writes != writes {
		t.Errorf("the same plan caused %d more writes", store.Writes-writes)
	}
	for _, object := range want {
		drifted := object.(*networkingv1.Ingress).DeepCopy()
		drifted.Spec.Rules, drifted.Annotations = nil, nil
		store.PutOwned(Kind, drifted)
	}
	if got := write(t, router, store, withEverything(split)); !reflect.DeepEqual(got, want) {
		t.Errorf("drift remains: %v", got)
	}
	got := write(t, router, store, plan(traffic.Split{"a": traffic.Full}))
	if len(got) != 1 || got[0].GetAnnotations()[routesKey] != s.Metadata.Annotations[routesKey] {
		t.Errorf("want only the main Ingress, with the user's routes as written; got %v", got)
	}
	if err := router.Write(t.Context(), store, plan(nil)); !errors.Is(err, owned.ErrNoBackends) {
		t.Errorf("a plan without weights gives %v", err)
	}
}

func TestPinsFollowTheWeightsWhicheverWriteFails(t *testing.T) {
	before, after := traffic.Split{"a": 5000, "b": 5000}, traffic.Split{"a": 5000, "c": 5000}
	for failing := range 5 {
		router, store := New(spec(), Options{Name: "shop"}), &storetest.Store{}
		write(t, router, store, sticky(before))
		attempts := 0
		store.BeforeWrite = func(k8s.Change) error {
			if attempts++; attempts == failing {
				return errors.New("refused")
			}
			return nil
		}
		store.AfterWrite = func() {
			observed, _ := router.Read(store)
			all, _ := store.Owned(Kind)
			pins := map[string]string{}
			for _, object := range all[1:] {
				pins[servicesOf(object)[0]] = object.GetAnnotations()[predicateKey]
			}
			for service := range observed.Split {
				if pins[service] == "" {
					t.Errorf("write %d fails: %s has weight and no pin", failing, service)
				}
			}
			// An abort does not wait for the first write, which releases b's clients, to succeed.
			if failing != 1 && observed.Split["b"] == 0 && strings.Contains(pins["b"], "?") {
				t.Errorf("write %d fails: b keeps its clients without weight", failing)
			}
		}
		if err := router.Write(t.Context(), store, sticky(after)); (err != nil) != (failing > 0) {
			t.Errorf("write %d fails: got %v", failing, err)
		}
		if got, want := write(t, router, store, sticky(after)), write(t, router, &storetest.Store{}, sticky(after)); !reflect.DeepEqual(got, want) {
			t.Errorf("write %d fails: the next pass leaves %v", failing, got)
		}
	}
}

func TestRead(t *testing.T) {
	router := New(spec(), Options{Name: "shop"})
	if observed, err := router.Read(&storetest.Store{}); observed.Split != nil || err != nil {
		t.Errorf("without an Ingress, got %v, %v", observed, err)
	}
	for annotation, want := range map[string]traffic.Split{
		`{"a": 79.99, "b": 20.01}`: split,
		`{"a": 1, "b": 3}`:         {"a": 2500, "b": 7500},
		`{"a": 1, "unlisted": 1}`:  {"a": traffic.Full},
		`{"a": 0, "b": 0}`:         nil,
		`{"a": 2, "b": -1}`:        nil,
		`{"a": "1"}`:               nil,
		``:                         nil,
	} {
		store := &storetest.Store{}
		write(t, router, store, plan(split))[0].GetAnnotations()[DefaultWeightsKey] = annotation
		if observed, err := router.Read(store); err != nil || !reflect.DeepEqual(observed.Split, want) {
			t.Errorf("%s: got %v (%v), want %v", annotation, observed.Split, err, want)
		}
	}
}

func TestTheRouterOutlivesItsSpec(t *testing.T) {
	store, options := &storetest.Store{}, Options{Name: "shop"}
	s := spec()
	s.Metadata.Annotations[filterKey] = "compress()"
	main := write(t, New(s, options), store, withEverything(split))[0]
	writes := store.Writes
	router, err := New(nil, options).Live(store)
	if err != nil {
		t.Fatal(err)
	}
	if write(t, router, store, withEverything(split)); store.Writes != writes {
		t.Error("the restored router writes something else")
	}
	if err := router.Remove(t.Context(), store); err != nil {
		t.Fatal(err)
	}
	if router, err := New(nil, options).Live(store); router != nil || err != nil {
		t.Errorf("after Remove, got %v, %v", router, err)
	}
	main.SetAnnotations(nil)
	store.PutOwned(Kind, main)
	if _, err := New(nil, options).Live(store); err == nil {
		t.Error("an Ingress without its spec is not reported")
	}
}

func TestValidateNamesTheField(t *testing.T) {
	type settings = traffic.IngressSpec
	type test struct {
		field  string
		change func(*settings)
	}
	annotation := func(key, value string) test {
		return test{"spec.ingress.metadata.annotations[" + key + "]", func(s *settings) { s.Metadata.Annotations[key] = value }}
	}
	hosts := func(hosts ...string) test {
		return test{"spec.ingress.hosts[1]", func(s *settings) { s.Hosts = hosts }}
	}
	for _, test := range []test{
		{"", func(s *settings) { s.Metadata.Annotations[filterKey] = "setPath(\"/\")\r\n-> compress()\r\n" }},
		{"spec.ingress", func(s *settings) { s.Metadata.Annotations["large"] = strings.Repeat("a", 200_000) }},
		{"spec.ingress.hosts", func(s *settings) { s.Hosts = nil }},
		hosts("a.org", "*.a.org"), hosts("a.org", "192.0.2.1"), hosts("a.org", "a.org:80"), hosts("a.org", "a.org"), hosts("a.b.org", "a-b.org"),
		{"spec.ingress.backendPort", func(s *settings) { s.BackendPort = intstr.FromInt32(0) }},
		{"spec.ingress.backendPort", func(s *settings) { s.BackendPort = intstr.FromString("8080") }},
		{"spec.ingress.path", func(s *settings) { s.Path = "api" }},
		{"spec.ingress.path", func(s *settings) { s.Path = "/a(" }},
		{"spec.ingress.path", func(s *settings) { s.Path, s.Metadata.Annotations[predicateKey] = "/a", `Path("/b")` }},
		{"spec.ingress.ingressClassName", func(s *settings) { s.IngressClassName, s.Metadata.Annotations[classKey] = new("a"), "b" }},
		{"spec.ingress.metadata.labels", func(s *settings) { s.Metadata.Labels = map[string]string{"a": "b c"} }},
		annotation(DefaultWeightsKey, "{}"), annotation(owned.SpecAnnotation, "{}"), annotation(owned.PlacesAnnotation, "{}"),
		annotation(predicateKey, "Header("), annotation(filterKey, `Header("A", "b")`), annotation(ratelimitKey, "10/s"),
		annotation(routesKey, "* ->"), annotation(algorithmKey, "fastest"), annotation(pathModeKey, "prefix"),
	} {
		s := spec()
		test.change(s)
		errs := New(s, Options{}).Validate(field.NewPath("spec", "ingress"), traffic.Needs{Stickiness: field.NewPath("stickiness")})
		if test.field == "" && len(errs) > 0 || test.field != "" && (len(errs) != 1 || errs[0].Field != test.field) {
			t.Errorf("got %v, want one error at %q", errs, test.field)
		}
	}
	errs := New(spec(), Options{SyncAnnotations: map[string]string{filterKey: "("}}).Validate(field.NewPath("spec"), traffic.Needs{})
	if len(errs) != 1 || errs[0].Field != "metadata.annotations["+filterKey+"]" {
		t.Errorf("a bad annotation of the Rollout gives %v", errs)
	}
}

func TestNoRouteComesBeforeTheMainOne(t *testing.T) {
	store, attempts := &storetest.Store{}, 0
	store.BeforeWrite = func(k8s.Change) error {
		if attempts++; attempts == 1 {
			return errors.New("refused")
		}
		return nil
	}
	first := withEverything(traffic.Split{"a": traffic.Full})
	first.Stickiness = nil
	err := New(spec(), Options{Name: "shop"}).Write(t.Context(), store, first)
	if all, _ := store.Owned(Kind); err == nil || len(all) > 0 {
		t.Errorf("got %v and %d objects, want an error and none", err, len(all))
	}
}
