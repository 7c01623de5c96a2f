package traffic_test

import (
	"encoding/json"
	"errors"
	"log/slog"
	"maps"
	"strings"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/ballast-rollouts/ballast/traffic"
	"github.com/ballast-rollouts/ballast/traffic/alb"
	"github.com/ballast-rollouts/ballast/traffic/gatewayapi"
	"github.com/ballast-rollouts/ballast/traffic/ingress"
	"github.com/ballast-rollouts/ballast/traffic/internal/storetest"
	"github.com/ballast-rollouts/ballast/traffic/istio"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
	"github.com/ballast-rollouts/ballast/traffic/nginx"
	"github.com/ballast-rollouts/ballast/traffic/plugin"
	"github.com/ballast-rollouts/ballast/traffic/plugin/plugintest"
	"github.com/ballast-rollouts/ballast/traffic/routegroup"
	"github.com/ballast-rollouts/ballast/traffic/smi"
)

// candidate is a router and the world that it writes to.
type candidate struct {
	traffic.Router
	t     *testing.T
	store *storetest.Store
	kinds []*k8s.Kind
	// apply puts the user's objects in place, as Git has them.
	apply func()
	// recorder stands in for the store if the router is a plugin.
	recorder plugintest.Dir
	refuses  string
}

// TestEveryRouterConforms holds each router to what the core relies on.
func TestEveryRouterConforms(t *testing.T) {
	recorder, err := plugintest.Build(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	hosts := []string{"shop.example.org"}
	virtualService := &traffic.VirtualServiceRef{Name: "shop"}
	routers := map[string]func(c *candidate){
		"Ingress": func(c *candidate) {
			c.Router = ingress.New(&traffic.IngressSpec{Hosts: hosts, BackendPort: intstr.FromInt32(80)}, ingress.Options{Name: "shop"})
			c.kinds = []*k8s.Kind{ingress.Kind}
		},
		"RouteGroup": func(c *candidate) {
			c.Router = routegroup.New(&traffic.RouteGroupSpec{Hosts: hosts, BackendPort: 80}, routegroup.Options{Name: "shop"})
			c.kinds = []*k8s.Kind{routegroup.Kind}
		},
		"Gateway API": func(c *candidate) {
			c.Router = gatewayapi.New(traffic.GatewayAPISpec{HTTPRoutes: []traffic.HTTPRouteRef{{Name: "shop", UseHeaderRoutes: true, UseMirrorRoutes: true}}}, storetest.Subject)
			c.borrow(gatewayapi.Kind, `rules: [{backendRefs: [{name: stable, port: 80, weight: 100}, {name: canary, port: 80, weight: 0}]}]`)
			c.refuses = "stickiness"
		},
		"Istio hosts": func(c *candidate) {
			c.Router = istio.New(traffic.IstioSpec{VirtualService: virtualService}, storetest.Subject)
			c.borrow(istio.VirtualServiceKind, `http: [{route: [{destination: {host: stable}, weight: 100}, {destination: {host: canary}, weight: 0}]}]`)
			c.refuses = "stickiness"
		},
		"Istio subsets": func(c *candidate) {
			rule := &traffic.DestinationRuleRef{Name: "shop", StableSubsetName: "stable", CanarySubsetName: "canary"}
			c.Router = istio.New(traffic.IstioSpec{VirtualService: virtualService, DestinationRule: rule}, traffic.Subject{Namespace: "prod", Name: "shop"})
			c.borrow(istio.DestinationRuleKind, `{host: shop, subsets: [{name: stable}, {name: canary}]}`)
			c.borrow(istio.VirtualServiceKind, `http: [{route: [{destination: {host: shop, subset: stable}, weight: 100}, {destination: {host: shop, subset: canary}, weight: 0}]}]`)
			c.refuses = "stickiness"
		},
		"SMI": func(c *candidate) {
			c.Router = smi.New(traffic.SMISpec{}, storetest.Subject)
			c.borrow(smi.Kinds["v1alpha2"], `{service: shop, backends: [{service: stable, weight: 100}, {service: canary, weight: 0}]}`)
			c.refuses = "header mirror stickiness"
		},
		"nginx": func(c *candidate) {
			c.Router = nginx.New(traffic.NginxSpec{StableIngress: "shop"}, storetest.Subject)
			c.borrowIngress(`{name: stable, port: {number: 80}}`)
			c.refuses = "mirror stickiness experiment"
		},
		"ALB": func(c *candidate) {
			c.Router = alb.New(traffic.ALBSpec{Ingress: "shop", RootService: "shop", ServicePort: 80}, storetest.Subject)
			c.borrowIngress(`{name: shop, port: {name: use-annotation}}`)
			c.refuses = "mirror stickiness"
		},
		"plugin": func(c *candidate) {
			host := plugin.NewHost(map[string]plugin.Program{plugintest.Name: {Path: recorder}}, slog.New(slog.DiscardHandler))
			c.recorder = plugintest.Dir(c.t.TempDir())
			c.t.Cleanup(host.Close)
			c.Router = host.Router(plugintest.Name, traffic.PluginSettings{Namespace: "prod", Name: "shop", Config: c.recorder.Config(), MaxWeight: int32(traffic.Full)})
			c.refuses = "stickiness"
		},
	}
	rules := map[string]func(c *candidate){
		"weights come back exactly":          weightsComeBack,
		"a need is met or refused":           needsAreMetOrRefused,
		"a release leaves nothing behind":    nothingIsLeft,
		"a failed write changes nothing":     failedWritesAreReported,
		"a re-applied object is put right":   reappliedObjectsArePutRight,
		"stable and canary can change roles": rolesSwap,
		"a route of no known kind fails":     unknownRoutesAreRefused,
	}
	for name, setUp := range routers {
		for rule, check := range rules {
			t.Run(name+"/"+rule, func(t *testing.T) {
				c := &candidate{t: t, store: &storetest.Store{}, apply: func() {}}
				setUp(c)
				if observed, err := c.Read(c.store); err != nil || observed.Split != nil {
					t.Errorf("before there are objects, Read = %v, %v", observed, err)
				}
				c.apply()
				check(c)
			})
		}
	}
}

var trial = traffic.Backend{Service: "shop-trial", Hash: "trial", Weight: 333}

func weightsComeBack(c *candidate) {
	for _, weight := range []traffic.Weight{0, 1, 10, 3000, 3333, 5000, 5080, 9999, traffic.Full, 0} {
		c.write(storetest.FixedPlan(weight))
	}
	if c.can("experiment") {
		c.write(storetest.FixedPlan(1000, trial, traffic.Backend{Service: "shop-base", Hash: "base", Weight: 1}))
		c.write(storetest.FixedPlan(traffic.Full-trial.Weight, trial))
	}
	c.write(storetest.FixedPlan(1000))
}

func needsAreMetOrRefused(c *candidate) {
	header, mirror := c.routes()
	plain := storetest.FixedPlan(2000)
	sticky := plain
	sticky.Stickiness = &traffic.Stickiness{Enabled: true}
	for _, need := range []struct {
		name, trace string
		needs       traffic.Needs
		plan        traffic.Plan
	}{
		{"header", "tester", traffic.Needs{Headers: []k8s.Field[traffic.HeaderRoute]{{Value: *header.Header, Path: field.NewPath("header")}}}, storetest.WithRoutes(plain, header)},
		{"mirror", "orders", traffic.Needs{Mirrors: []k8s.Field[traffic.MirrorRoute]{{Value: *mirror.Mirror, Path: field.NewPath("mirror")}}}, storetest.WithRoutes(plain, mirror)},
		{"stickiness", "Cookie", traffic.Needs{Stickiness: field.NewPath("stickiness")}, sticky},
		{"experiment", trial.Service, traffic.Needs{Experiments: [][]*field.Path{{field.NewPath("experiment")}}}, storetest.FixedPlan(2000, trial)},
	} {
		errs := c.Validate(field.NewPath("router"), need.needs)
		if !c.can(need.name) {
			if len(errs) != 1 || errs[0].Field != need.name {
				c.t.Errorf("%s: got %v, want it refused at its field", need.name, errs)
			}
			continue
		}
		if len(errs) > 0 {
			c.t.Errorf("%s is refused: %v", need.name, errs)
		}
		if c.write(need.plan); !strings.Contains(c.world(), need.trace) {
			c.t.Errorf("%s left no %q in %s", need.name, need.trace, c.world())
		}
		if c.write(plain); strings.Contains(c.world(), need.trace) {
			c.t.Errorf("%s stays in %s", need.name, c.world())
		}
	}
}

func unknownRoutesAreRefused(c *candidate) {
	c.write(storetest.FixedPlan(1000))
	before := c.world()
	header, mirror := c.routes()
	for _, route := range []traffic.ManagedRoute{{}, {Header: header.Header, Mirror: mirror.Mirror}} {
		storetest.ExpectError(c.t, c.Write(c.t.Context(), c.store, storetest.WithRoutes(storetest.FixedPlan(2000), route)), "no known kind")
	}
	if c.world() != before {
		c.t.Errorf("got\n%s\nwant\n%s", c.world(), before)
	}
}

func nothingIsLeft(c *candidate) {
	c.write(storetest.FixedPlan(0))
	before := c.world()
	c.write(c.fullPlan())
	if c.write(storetest.FixedPlan(0)); c.world() != before {
		c.t.Errorf("got\n%s\nwant\n%s", c.world(), before)
	}
}

func failedWritesAreReported(c *candidate) {
	before := storetest.FixedPlan(1000)
	c.write(before)
	c.breakWrites(true)
	if c.Write(c.t.Context(), c.store, c.fullPlan()) == nil {
		c.t.Error("the failure was not reported")
	}
	c.expect(before)
	c.breakWrites(false)
	c.write(c.fullPlan())
}

func reappliedObjectsArePutRight(c *candidate) {
	c.write(c.fullPlan())
	before := c.world()
	c.apply()
	if c.write(c.fullPlan()); c.world() != before {
		c.t.Errorf("got\n%s\nwant\n%s", c.world(), before)
	}
}

func rolesSwap(c *candidate) {
	plan := storetest.FixedPlan(traffic.Full)
	c.write(plan)
	plan.Stable, plan.Canary = plan.Canary, plan.Stable
	c.write(plan)
	plan.Stable.Weight, plan.Canary.Weight, plan.Canary.Hash = 7000, 3000, "newer"
	plan.Backends = []traffic.Backend{plan.Stable, plan.Canary}
	c.write(plan)
}

func (c *candidate) borrow(kind *k8s.Kind, spec string) {
	earlier := c.apply
	c.kinds, c.apply = append(c.kinds, kind), func() {
		earlier()
		c.store.PutSpec(c.t, kind, "shop", spec)
	}
}

func (c *candidate) borrowIngress(backend string) {
	c.kinds, c.apply = []*k8s.Kind{ingress.Kind}, func() {
		c.store.Apply(ingress.Kind, storetest.Ingress(c.t, `{metadata: {name: shop}, spec: {rules: [{http: {paths: [{backend: {service: `+backend+`}}]}}]}}`))
	}
}

func (c *candidate) routes() (header, mirror traffic.ManagedRoute) {
	return storetest.Route(c.t, `header: {name: beta, match: [{headerName: X-User, headerValue: {exact: tester}}]}`),
		storetest.Route(c.t, `mirror: {name: shadow, percentage: 10, match: [{method: {exact: GET}, path: {prefix: /orders}}]}`)
}

// fullPlan has all that the router can do at once.
func (c *candidate) fullPlan() traffic.Plan {
	plan := storetest.FixedPlan(2550)
	header, mirror := c.routes()
	if c.can("experiment") {
		plan = storetest.FixedPlan(2550, trial)
	}
	if c.can("header") {
		plan = storetest.WithRoutes(plan, header)
	}
	if c.can("mirror") {
		plan = storetest.WithRoutes(plan, mirror)
	}
	return plan
}

func (c *candidate) can(need string) bool { return !strings.Contains(c.refuses, need) }

// write also checks that the plan reads back, and that writing it again makes no request.
func (c *candidate) write(plan traffic.Plan) {
	c.t.Helper()
	err := c.Write(c.t.Context(), c.store, plan)
	// A plugin that is slow to start answers in a later pass.
	for deadline := time.Now().Add(time.Minute); err != nil && c.recorder != "" && time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		err = c.Write(c.t.Context(), c.store, plan)
	}
	if err != nil {
		c.t.Fatal(err)
	}
	c.expect(plan)
	before := c.store.Writes + len(c.recorded().Calls)
	if err := c.Write(c.t.Context(), c.store, plan); err != nil || c.store.Writes+len(c.recorded().Calls) != before {
		c.t.Errorf("writing %v again made a request (error: %v)", plan.Split(), err)
	}
}

func (c *candidate) expect(plan traffic.Plan) {
	c.t.Helper()
	observed, err := c.Read(c.store)
	if c.recorder != "" {
		if observed.Split != nil {
			c.t.Errorf("a plugin cannot be read back, yet Read gave %v", observed.Split)
		}
		observed = traffic.Observed{Split: traffic.Split{}, Subsets: c.recorded().Hashes}
		for service, weight := range c.recorded().Weights {
			if weight != 0 {
				observed.Split[service] = traffic.Weight(weight)
			}
		}
	}
	if err != nil || !maps.Equal(observed.Split, plan.Split()) {
		c.t.Errorf("the split is %v (error: %v), want %v", observed.Split, err, plan.Split())
	}
	for _, fixed := range []traffic.Backend{plan.Stable, plan.Canary} {
		if observed.Subsets != nil && observed.Subsets[fixed.Service] != fixed.Hash {
			c.t.Errorf("%s selects %q, want %q", fixed.Service, observed.Subsets[fixed.Service], fixed.Hash)
		}
	}
}

func (c *candidate) breakWrites(broken bool) {
	fault := plugintest.None
	if c.store.BeforeWrite = nil; broken {
		fault, c.store.BeforeWrite = plugintest.Refuse, func(k8s.Change) error { return errors.New("refused") }
	}
	if c.recorder != "" {
		if err := c.recorder.SetFault("SetWeight", fault); err != nil {
			c.t.Fatal(err)
		}
	}
}

func (c *candidate) recorded() plugintest.State {
	if c.recorder == "" {
		return plugintest.State{}
	}
	state, err := c.recorder.State()
	if err != nil {
		c.t.Fatal(err)
	}
	return state
}

// world returns all that decides where requests go, as text.
func (c *candidate) world() string {
	state := c.recorded()
	world := []any{state.Weights, state.Hashes}
	for _, route := range state.Headers {
		world = append(world, route)
	}
	for _, route := range state.Mirrors {
		world = append(world, route)
	}
	for _, kind := range c.kinds {
		owned, _ := c.store.Owned(kind)
		named, _ := c.store.Named(kind, "shop")
		world = append(world, owned, named)
	}
	text, err := json.Marshal(world)
	if err != nil {
		c.t.Fatal(err)
	}
	return string(text)
}
