package gatewayapi

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/ballast-rollouts/ballast/traffic"
	"github.com/ballast-rollouts/ballast/traffic/internal/borrowed"
	"github.com/ballast-rollouts/ballast/traffic/internal/storetest"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

// expand shortens the fixtures.
var expand = strings.NewReplacer("RESTING", refsWith(100, 0), "SPLIT", refsWith(70, 30),
	"CANARY", "backendRefs: [{name: canary, port: 80, weight: 100}]",
	"OTHER", "backendRefs: [{name: other, port: 80}]",
	"MIRROR", `{type: RequestMirror, requestMirror: {percent: 10, backendRef: {group: "", kind: Service, name: canary, port: 80}}}`,
	"REWRITE", "{type: URLRewrite, urlRewrite: {path: {type: ReplacePrefixMatch, replacePrefixMatch: /v2}}}",
	"BETA", `headers: [{type: RegularExpression, name: X-User, value: '^a\.b.*'}]`,
	"API", "path: {type: PathPrefix, value: /api}",
	"ORDERS", "path: {type: PathPrefix, value: /api/orders}").Replace

func refsWith(stable, canary int) string {
	return fmt.Sprintf("backendRefs: [{name: stable, port: 80, weight: %d}, {name: canary, port: 80, weight: %d}]", stable, canary)
}

const (
	beta   = `header: {name: beta, match: [{headerName: X-User, headerValue: {prefix: a.b}}]}`
	shadow = `mirror: {name: shadow, percentage: 10, match: [{path: {prefix: /api/orders}}]}`
)

var takesAll = traffic.GatewayAPISpec{HTTPRoutes: []traffic.HTTPRouteRef{{Name: "shop", UseHeaderRoutes: true, UseMirrorRoutes: true}}}

func rulesIn(store *storetest.Store) []borrowed.Fields {
	return borrowed.List(store.Spec(Kind, "shop"), "rules")
}

func pruneNames(store *storetest.Store) {
	for _, rule := range rulesIn(store) {
		delete(rule, "name")
	}
}

func TestWrite(t *testing.T) {
	for _, test := range []struct {
		name, route            string
		before, after, problem string
	}{{
		name:   "only rules with both Services are split",
		before: `{hostnames: [a], rules: [{RESTING, timeouts: {request: 3s}}, {CANARY}, {OTHER}, {RESTING}]}`,
		after:  `{hostnames: [a], rules: [{SPLIT, timeouts: {request: 3s}}, {CANARY}, {OTHER}, {SPLIT}]}`,
	}, {
		name:   "a missing weight is 1, and a namesake elsewhere is foreign",
		before: `rules: [{backendRefs: [{name: stable, namespace: prod}, {name: canary}, {name: canary, namespace: test}, {name: stable, kind: Bucket}]}]`,
		after: `rules: [{backendRefs: [{name: stable, namespace: prod, weight: 35}, {name: canary, weight: 15},
  {name: canary, namespace: test, weight: 25}, {name: stable, kind: Bucket, weight: 25}]}]`,
	}, {
		name: "a header route keeps the rule's path and filters", route: beta,
		before: `rules: [{matches: [{API}], filters: [REWRITE], RESTING}, {OTHER}]`,
		after:  `rules: [{matches: [{API, BETA}], filters: [REWRITE], CANARY}, {matches: [{API}], filters: [REWRITE], SPLIT}, {OTHER}]`,
	}, {
		name: "a mirror keeps the split", route: shadow,
		before: `rules: [{matches: [{API}], RESTING}, {matches: [{path: {value: /api/ord}}], RESTING}]`,
		after:  `rules: [{matches: [{ORDERS}], filters: [MIRROR], SPLIT}, {matches: [{API}], SPLIT}, {matches: [{path: {value: /api/ord}}], SPLIT}]`,
	}, {
		name: "a mirror of another backend's path adds nothing", route: shadow,
		before: `rules: [{RESTING}, {matches: [{API}], OTHER}]`,
		after:  `rules: [{SPLIT}, {matches: [{API}], OTHER}]`,
	}, {
		name: "a mirror takes no requests from another backend", route: shadow,
		before: `rules: [{RESTING}, {matches: [{API, method: POST}], OTHER}]`,
		after: `rules: [{matches: [{ORDERS, method: POST}], OTHER}, {matches: [{ORDERS}], filters: [MIRROR], SPLIT},
  {SPLIT}, {matches: [{API, method: POST}], OTHER}]`,
	}, {
		name: "no rule with both", before: `rules: [{CANARY}]`, problem: "HTTPRoute shop: no rule has both stable and canary",
	}, {
		name: "a path that a rewrite depends on", route: shadow,
		before: `rules: [{matches: [{API}], filters: [REWRITE], RESTING}]`, problem: "your rule 1 rewrites its path prefix",
	}, {
		name: "a regex path", route: shadow,
		before: `rules: [{matches: [{path: {type: RegularExpression, value: /a.*}}], RESTING}]`, problem: "cannot be joined",
	}, {
		name: "too many rules", route: beta,
		before: `rules: [{RESTING}` + strings.Repeat(`, {matches: [{API}], OTHER}`, 15) + `]`, problem: "it would have 17 rules",
	}} {
		t.Run(test.name, func(t *testing.T) {
			store, plan := &storetest.Store{}, storetest.FixedPlan(3000)
			if test.route != "" {
				plan = storetest.WithRoutes(plan, storetest.Route(t, test.route))
			}
			store.PutSpec(t, Kind, "shop", expand(test.before))
			err := New(takesAll, storetest.Subject).Write(t.Context(), store, plan)
			if test.problem != "" {
				storetest.ExpectError(t, err, test.problem)
				test.after = test.before
			} else if err != nil {
				t.Fatal(err)
			}
			pruneNames(store)
			store.ExpectSpec(t, Kind, "shop", expand(test.after))
		})
	}
}

func TestManagedRulesAreFoundAgain(t *testing.T) {
	for name, disturb := range map[string]func(*storetest.Store){
		"an older CRD pruned their names": pruneNames,
		"someone edited them":             func(store *storetest.Store) { rulesIn(store)[0]["timeouts"] = borrowed.Fields{} },
		"someone moved them": func(store *storetest.Store) {
			pruneNames(store)
			rules := rulesIn(store)
			borrowed.SetList(store.Spec(Kind, "shop"), "rules", []borrowed.Fields{rules[2], rules[1], rules[0]})
		},
	} {
		t.Run(name, func(t *testing.T) {
			store, router := &storetest.Store{}, New(takesAll, storetest.Subject)
			write := func(plan traffic.Plan) {
				t.Helper()
				if err := router.Write(t.Context(), store, plan); err != nil {
					t.Fatal(err)
				}
			}
			store.PutSpec(t, Kind, "shop", expand(`rules: [{RESTING}]`))
			plan := storetest.WithRoutes(storetest.FixedPlan(3000), storetest.Route(t, beta), storetest.Route(t, shadow))
			write(plan)
			disturb(store)
			write(plan)
			before := store.Writes
			if write(plan); store.Writes != before || len(rulesIn(store)) != 3 {
				t.Errorf("it does not settle: %v", rulesIn(store))
			}
			write(storetest.FixedPlan(0))
			store.ExpectSpec(t, Kind, "shop", expand(`rules: [{RESTING}]`))
		})
	}
}

func TestOnlyChosenRoutesTakeManagedRules(t *testing.T) {
	store := &storetest.Store{}
	store.PutSpec(t, Kind, "shop", expand(`rules: [{RESTING}]`))
	plan := storetest.WithRoutes(storetest.FixedPlan(3000), storetest.Route(t, beta), storetest.Route(t, shadow))
	if err := New(traffic.GatewayAPISpec{HTTPRoutes: []traffic.HTTPRouteRef{{Name: "shop"}}}, storetest.Subject).Write(t.Context(), store, plan); err != nil {
		t.Fatal(err)
	}
	store.ExpectSpec(t, Kind, "shop", expand(`rules: [{SPLIT}]`))
}

func TestAnExperimentUsesAPortThatItsServiceHas(t *testing.T) {
	for _, test := range []struct {
		ports []int32
		want  int
	}{{nil, 0}, {[]int32{9090, 80}, 80}, {[]int32{8080}, 8080}, {[]int32{8080, 9090}, 0}} {
		store, subject := &storetest.Store{}, storetest.Subject
		subject.RevisionPorts = test.ports
		store.PutSpec(t, Kind, "shop", expand(`rules: [{RESTING}]`))
		err := New(takesAll, subject).Write(t.Context(), store, storetest.FixedPlan(0, traffic.Backend{Service: "shop-trial", Weight: 500}))
		if test.want == 0 {
			storetest.ExpectError(t, err, "must have the port 80: add it to spec.service.ports")
			continue
		}
		store.ExpectSpec(t, Kind, "shop", fmt.Sprintf(
			`rules: [{backendRefs: [{name: stable, port: 80, weight: 95}, {name: canary, port: 80, weight: 0}, {name: shop-trial, port: %d, weight: 5}]}]`, test.want))
	}
}

func TestValidate(t *testing.T) {
	for _, test := range []struct {
		spec           traffic.GatewayAPISpec
		route, problem string
	}{
		{traffic.GatewayAPISpec{}, "", "gatewayAPI.httpRoute: Required"},
		{traffic.GatewayAPISpec{HTTPRoute: "shop", Namespace: "test"}, "", "must be in the Rollout's namespace"},
		{traffic.GatewayAPISpec{HTTPRoute: "shop", HTTPRoutes: takesAll.HTTPRoutes}, "", "gatewayAPI.httpRoute: Duplicate"},
		{traffic.GatewayAPISpec{HTTPRoutes: []traffic.HTTPRouteRef{{Name: "prod/shop"}}}, "", "gatewayAPI.httpRoutes[0].name: Invalid"},
		{traffic.GatewayAPISpec{HTTPRoutes: []traffic.HTTPRouteRef{{Name: "shop"}}}, beta, "set useHeaderRoutes"},
		{traffic.GatewayAPISpec{HTTPRoute: "shop"}, shadow, "set useMirrorRoutes"},
		{takesAll, `mirror: {match: [{method: {prefix: P}}]}`, "step.match[0].method.exact: Unsupported"},
		{takesAll, `mirror: {match: [{path: {regex: /a.*}}]}`, "step.match[0].path.regex: Forbidden"},
		{takesAll, `header: {match: [{headerName: A, headerValue: {regex: "("}}]}`, "must be an RE2 expression"},
		{takesAll, `header: {match: [{headerName: A, headerValue: {exact: a}}, {headerName: a, headerValue: {exact: b}}]}`, "one test per header"},
	} {
		var needs traffic.Needs
		if route := storetest.Route(t, test.route); route.Header != nil {
			needs.Headers = append(needs.Headers, k8s.Field[traffic.HeaderRoute]{Value: *route.Header, Path: field.NewPath("step")})
		} else if route.Mirror != nil {
			needs.Mirrors = append(needs.Mirrors, k8s.Field[traffic.MirrorRoute]{Value: *route.Mirror, Path: field.NewPath("step")})
		}
		storetest.ExpectError(t, New(test.spec, storetest.Subject).Validate(field.NewPath("gatewayAPI"), needs).ToAggregate(), test.problem)
	}
}

func TestRolloutsThatShareARouteComeToRest(t *testing.T) {
	cart := traffic.Subject{Namespace: "prod", Name: "cart", Services: [2]string{"cart-stable", "cart-canary"}}
	stable, canary := traffic.Backend{Service: "cart-stable", Weight: traffic.Full}, traffic.Backend{Service: "cart-canary"}
	routes := []traffic.ManagedRoute{storetest.Route(t, beta), storetest.Route(t, shadow)}
	shopPlan := storetest.WithRoutes(storetest.FixedPlan(3000), routes...)
	cartPlan := storetest.WithRoutes(traffic.Plan{Backends: []traffic.Backend{stable}, Stable: stable, Canary: canary}, routes...)

	for _, cartMatch := range []string{"path: {value: /cart}", "path: {value: /}", "API, method: POST", "API, headers: [{name: X-Cart, value: a}]"} {
		for _, prunes := range []bool{false, true} {
			store := &storetest.Store{}
			store.PutSpec(t, Kind, "shop", expand(`rules: [{matches: [{API}], RESTING},
  {matches: [{`+cartMatch+`}], backendRefs: [{name: cart-stable, port: 80}, {name: cart-canary, port: 80}]}]`))
			if prunes {
				store.AfterWrite = func() { pruneNames(store) }
			}
			write := func(shopPlan, cartPlan traffic.Plan) {
				for range 4 {
					store.Writes = 0
					if err := errors.Join(New(takesAll, storetest.Subject).Write(t.Context(), store, shopPlan), New(takesAll, cart).Write(t.Context(), store, cartPlan)); err != nil {
						t.Fatalf("%s: %v", cartMatch, err)
					}
				}
				if store.Writes > 0 {
					t.Errorf("%s, pruned names %t: they keep writing", cartMatch, prunes)
				}
			}
			write(shopPlan, cartPlan)
			write(storetest.WithRoutes(storetest.FixedPlan(6000), routes...), cartPlan)
			bare := cartPlan
			bare.Routes = nil
			if write(storetest.FixedPlan(0), bare); len(rulesIn(store)) != 2 {
				t.Errorf("%s, pruned names %t: %d rules are left of 2", cartMatch, prunes, len(rulesIn(store)))
			}
		}
	}
}
