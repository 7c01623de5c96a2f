package routegroup

import (
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"

	rgv1 "github.com/szuecs/routegroup-client/apis/zalando.org/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/ballast-rollouts/ballast/traffic"
	"github.com/ballast-rollouts/ballast/traffic/internal/storetest"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

type references = []rgv1.RouteGroupBackendReference

var options = Options{Name: "shop"}

func spec() *traffic.RouteGroupSpec {
	return &traffic.RouteGroupSpec{
		Hosts: []string{"shop.example.org"}, BackendPort: 80, LBAlgorithm: "random",
		AdditionalBackends: []rgv1.RouteGroupBackend{{Name: "cdn", Type: "network", Address: "https://cdn.example.org"}},
		Routes: []rgv1.RouteGroupRouteSpec{
			{PathSubtree: "/", Filters: []string{`basicAuth("file")`}},
			{PathSubtree: "/static", Backends: references{{BackendName: "cdn"}}},
		},
	}
}

func plan(a, b traffic.Weight) traffic.Plan {
	return traffic.Plan{Namespace: "default", Name: "shop", Backends: []traffic.Backend{{Service: "a", Weight: a}, {Service: "b", Weight: b}}}
}

func withEverything(plan traffic.Plan) traffic.Plan {
	canary := traffic.Backend{Service: "canary"}
	match := traffic.HeaderMatch{HeaderName: "X-Canary", HeaderValue: traffic.StringMatch{Exact: "yes"}}
	plan.Stickiness = &traffic.Stickiness{Enabled: true}
	plan.Routes = []traffic.ManagedRoute{
		{Header: &traffic.HeaderRoute{Name: "testers", Match: []traffic.HeaderMatch{match}}, To: canary},
		{Mirror: &traffic.MirrorRoute{Name: "copy", Match: []traffic.RequestMatch{{}}}, To: canary},
	}
	plan.Hosts = []traffic.RevisionHost{{Hosts: []string{"shop-v2.example.org"}, To: canary}, {To: traffic.Backend{Service: "a"}}}
	return plan
}

func write(t *testing.T, router traffic.Router, store *storetest.Store, plan traffic.Plan) []*rgv1.RouteGroup {
	t.Helper()
	if err := router.Write(t.Context(), store, plan); err != nil {
		t.Fatal(err)
	}
	all, _ := store.Owned(Kind)
	var groups []*rgv1.RouteGroup
	for _, object := range all {
		groups = append(groups, object.(*rgv1.RouteGroup))
	}
	return groups
}

func TestWeightsAreTheDefaultBackends(t *testing.T) {
	for weight, want := range map[traffic.Weight]references{
		8000: {{BackendName: "a", Weight: 80}, {BackendName: "b", Weight: 20}},
		9999: {{BackendName: "a", Weight: 9999}, {BackendName: "b", Weight: 1}},
	} {
		router, store, plan := New(spec(), options), &storetest.Store{}, plan(weight, traffic.Full-weight)
		got := write(t, router, store, plan)[0].Spec
		backend := rgv1.RouteGroupBackend{Name: "a", Type: "service", ServiceName: "a", ServicePort: 80, Algorithm: "random"}
		if !slices.Equal(got.DefaultBackends, want) || !reflect.DeepEqual(got.Backends[0], backend) ||
			len(got.Routes) != 2 || !reflect.DeepEqual(got.Routes[1], spec().Routes[1]) {
			t.Errorf("got %+v", got)
		}
		if observed, err := router.Read(store); err != nil || !reflect.DeepEqual(observed.Split, plan.Split()) {
			t.Errorf("%v reads back as %v (%v)", plan.Split(), observed.Split, err)
		}
	}
}

func TestUnreadableWeightsAreNoSplit(t *testing.T) {
	for _, garbled := range []references{nil, {{BackendName: "a"}}, {{BackendName: "gone", Weight: 1}}, {{BackendName: "cdn", Weight: 1}}} {
		router, store := New(spec(), options), &storetest.Store{}
		write(t, router, store, plan(5000, 5000))[0].Spec.DefaultBackends = garbled
		if observed, err := router.Read(store); observed.Split != nil || err != nil {
			t.Errorf("%v: got %v, %v", garbled, observed.Split, err)
		}
	}
}

func TestASwitchIsOneWrite(t *testing.T) {
	router, store := New(spec(), options), &storetest.Store{}
	write(t, router, store, withEverything(plan(8000, 2000)))
	store.Writes = 0
	write(t, router, store, withEverything(plan(5000, 5000)))
	groups := write(t, router, store, withEverything(plan(5000, 5000)))
	if store.Writes != 1 || len(groups) != 2 || !slices.Equal(groups[1].Spec.Hosts, []string{"shop-v2.example.org"}) {
		t.Errorf("got %d writes and %v", store.Writes, groups)
	}
	for _, group := range groups {
		for i, route := range group.Spec.Routes {
			sink := len(route.Backends) > 0 && route.Backends[0].BackendName == "discard"
			if i != 1 && (route.PathSubtree != "/" || !sink && !slices.Contains(route.Filters, `basicAuth("file")`)) {
				t.Errorf("%s has a route without the user's path or filter: %+v", group.Name, route)
			}
		}
	}
	if got, want := write(t, router, store, plan(1, 9999)), write(t, router, &storetest.Store{}, plan(1, 9999)); !reflect.DeepEqual(got, want) {
		t.Errorf("an earlier plan left something behind: %v", got)
	}
}

func TestTheUsersBackendsKeepTheirNames(t *testing.T) {
	s := spec()
	s.AdditionalBackends = append(s.AdditionalBackends, rgv1.RouteGroupBackend{Name: "a", Type: "shunt"}, rgv1.RouteGroupBackend{Name: "discard", Type: "loopback"})
	router, store := New(s, options), &storetest.Store{}
	backends := write(t, router, store, withEverything(plan(8000, 2000)))[0].Spec.Backends
	for i, backend := range backends {
		if indexOf(backends, backend.Name) != i {
			t.Errorf("two backends are called %s", backend.Name)
		}
	}
	if observed, _ := router.Read(store); observed.Split["a"] != 8000 {
		t.Errorf("got %v", observed.Split)
	}
}

func TestTheRouterOutlivesItsSpec(t *testing.T) {
	store := &storetest.Store{}
	want := write(t, New(spec(), options), store, withEverything(plan(8000, 2000)))
	router, err := New(nil, options).Live(store)
	if err != nil {
		t.Fatal(err)
	}
	if got := write(t, router, store, withEverything(plan(8000, 2000))); !reflect.DeepEqual(got, want) {
		t.Errorf("the restored router writes %v", got)
	}
	if err := router.Remove(t.Context(), store); err != nil {
		t.Fatal(err)
	}
	if router, err := New(nil, options).Live(store); router != nil || err != nil {
		t.Errorf("after Remove, got %v, %v", router, err)
	}
}

func TestValidateNamesTheField(t *testing.T) {
	type settings = traffic.RouteGroupSpec
	for _, test := range []struct {
		field  string
		change func(*settings)
	}{
		{"", func(*settings) {}},
		{"", func(s *settings) { s.Routes = nil }},
		{"hosts[0]", func(s *settings) { s.Hosts[0] = "Shop.example.org" }},
		{"backendPort", func(s *settings) { s.BackendPort = 0 }},
		{"lbAlgorithm", func(s *settings) { s.LBAlgorithm = "fastest" }},
		{"routes", func(s *settings) { s.Routes = s.Routes[1:] }},
		{"routes[0].pathSubtree", func(s *settings) { s.Routes[0].Path = "/a" }},
		{"routes[0].pathSubtree", func(s *settings) { s.Routes[0].PathSubtree = "a" }},
		{"routes[0].pathRegexp", func(s *settings) { s.Routes[0].PathRegexp = "*.png" }},
		{"routes[0].methods[0]", func(s *settings) { s.Routes[0].Methods = []rgv1.HTTPMethod{"get"} }},
		{"routes[0].predicates[0]", func(s *settings) { s.Routes[0].Predicates = []string{"True() && True()"} }},
		{"routes[0].predicates[0]", func(s *settings) { s.Routes[0].Predicates = []string{""} }},
		{"routes[0].predicates[0]", func(s *settings) { s.Routes[0].Predicates = []string{`Path("/a")`} }},
		{"routes[0].filters[0]", func(s *settings) { s.Routes[0].Filters[0] = "a() -> b()" }},
		{"routes[0].filters[0]", func(s *settings) { s.Routes[0].Filters[0] = "a(" }},
		{"routes[1].backends[0].backendName", func(s *settings) { s.Routes[1].Backends[0].BackendName = "shop-abc" }},
		{"routes[1].backends[1].backendName", func(s *settings) { s.Routes[1].Backends = slices.Repeat(s.Routes[1].Backends, 2) }},
		{"routes[1].backends[0].weight", func(s *settings) { s.Routes[1].Backends[0].Weight = -1 }},
		{"additionalBackends[1].name", func(s *settings) { s.AdditionalBackends = slices.Repeat(s.AdditionalBackends, 2) }},
		{"additionalBackends[0].address", func(s *settings) { s.AdditionalBackends[0].Address += "/" }},
		{"additionalBackends[0].type", func(s *settings) { s.AdditionalBackends[0].Type = "sideways" }},
		{"additionalBackends[0].endpoints", func(s *settings) { s.AdditionalBackends[0].Type = "lb" }},
		{"additionalBackends[0].servicePort", func(s *settings) {
			s.AdditionalBackends[0].Type, s.AdditionalBackends[0].ServiceName = "service", "cdn"
		}},
	} {
		s := spec()
		test.change(s)
		var got []string
		for _, err := range New(s, options).Validate(field.NewPath("routegroup"), traffic.Needs{}) {
			got = append(got, strings.TrimPrefix(err.Field, "routegroup."))
		}
		if strings.Join(got, " ") != test.field {
			t.Errorf("got errors at %v, want %q", got, test.field)
		}
	}
}

func TestTLSThatAdmissionAddsStays(t *testing.T) {
	store, router := &storetest.Store{}, New(spec(), options)
	for _, group := range write(t, router, store, withEverything(plan(9000, 1000))) {
		group.Spec.TLS = []rgv1.RouteGroupTLSSpec{{Hosts: group.Spec.Hosts, SecretName: group.Name}}
	}
	for _, group := range write(t, router, store, withEverything(plan(5000, 5000))) {
		if len(group.Spec.TLS) != 1 || group.Spec.TLS[0].SecretName != group.Name {
			t.Errorf("%s has the tls %v", group.Name, group.Spec.TLS)
		}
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
	first := withEverything(plan(5000, 5000))
	first.Stickiness = nil
	err := New(spec(), Options{Name: "shop"}).Write(t.Context(), store, first)
	if all, _ := store.Owned(Kind); err == nil || len(all) > 0 {
		t.Errorf("got %v and %d objects, want an error and none", err, len(all))
	}
}
