package istio

import (
	"errors"
	"fmt"
	"maps"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/ballast-rollouts/ballast/traffic"
	"github.com/ballast-rollouts/ballast/traffic/internal/borrowed"
	"github.com/ballast-rollouts/ballast/traffic/internal/storetest"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

// expand shortens the fixtures.
var expand = strings.NewReplacer("RESTING", destinations(100, 0), "SPLIT", destinations(70, 30),
	"CANARY", "route: [{destination: {host: canary}, weight: 100}]", "OURS-", borrowed.RulePrefix("shop")).Replace

func destinations(stable, canary int) string {
	return fmt.Sprintf("route: [{destination: {host: stable}, weight: %d}, {destination: {host: canary}, weight: %d}]", stable, canary)
}

const (
	beta   = `header: {name: beta, match: [{headerName: X-User, headerValue: {prefix: test}}]}`
	shadow = `mirror: {name: shadow, percentage: 10, match: [{method: {exact: GET}, path: {prefix: /api/orders}}]}`
	mirror = `{destination: {host: canary}, percentage: {value: 10}}`
)

func TestWrite(t *testing.T) {
	for _, test := range []struct {
		name                   string
		ref                    traffic.VirtualServiceRef
		routes                 []string
		before, after, problem string
	}{{
		name:   "every route with both destinations is split",
		before: `{hosts: [shop], http: [{RESTING, timeout: 3s}, {route: [{destination: {host: stable}}]}], tls: [{RESTING}], tcp: [{RESTING}]}`,
		after:  `{hosts: [shop], http: [{SPLIT, timeout: 3s}, {route: [{destination: {host: stable}}]}], tls: [{SPLIT}], tcp: [{SPLIT}]}`,
	}, {
		name: "or only the chosen ones",
		ref:  traffic.VirtualServiceRef{Routes: []string{"b"}, TLSRoutes: []traffic.TLSRouteRef{{SNIHosts: []string{"y", "x"}}}, TCPRoutes: []traffic.TCPRouteRef{{Port: 2}}},
		before: `{http: [{name: a, RESTING}, {name: b, RESTING}], tcp: [{match: [{port: 1}], RESTING}, {match: [{port: 2}], RESTING}],
  tls: [{match: [{sniHosts: [x]}], RESTING}, {match: [{port: 443, sniHosts: [x, "y"]}], RESTING}]}`,
		after: `{http: [{name: a, RESTING}, {name: b, SPLIT}], tcp: [{match: [{port: 1}], RESTING}, {match: [{port: 2}], SPLIT}],
  tls: [{match: [{sniHosts: [x]}], RESTING}, {match: [{port: 443, sniHosts: [x, "y"]}], SPLIT}]}`,
	}, {
		name:   "a full host name counts only in the Rollout's namespace",
		before: `http: [{route: [{destination: {host: stable.prod.svc.cluster.local}, weight: 90}, {destination: {host: canary.prod}}, {destination: {host: canary.test.svc}, weight: 10}]}]`,
		after:  `http: [{route: [{destination: {host: stable.prod.svc.cluster.local}, weight: 63}, {destination: {host: canary.prod}, weight: 27}, {destination: {host: canary.test.svc}, weight: 10}]}]`,
	}, {
		name:   "a header route narrows its route, behind the user's earlier ones",
		routes: []string{beta},
		before: `http: [{match: [{uri: {exact: /admin}}], directResponse: {status: 403}}, {match: [{gateways: [a]}, {headers: {x-user: {exact: root}}}], timeout: 3s, RESTING}]`,
		after: `http: [{match: [{uri: {exact: /admin}}], directResponse: {status: 403}},
  {name: OURS-beta-2, match: [{gateways: [a], headers: {x-user: {prefix: test}}}], timeout: 3s, CANARY},
  {match: [{gateways: [a]}, {headers: {x-user: {exact: root}}}], timeout: 3s, SPLIT}]`,
	}, {
		name:   "a mirror keeps the split and the user's mirror, and hides no header route",
		routes: []string{shadow, beta},
		before: `http: [{match: [{uri: {prefix: /api}}], mirror: {host: audit}, mirrorPercentage: {value: 0.5}, RESTING}]`,
		after: `http: [{name: OURS-beta-1, match: [{uri: {prefix: /api}, headers: {x-user: {prefix: test}}}], mirror: {host: audit}, mirrorPercentage: {value: 0.5}, CANARY},
  {name: OURS-shadow-1, match: [{uri: {prefix: /api/orders}, method: {exact: GET}}], mirrors: [{destination: {host: audit}, percentage: {value: 0.5}}, ` + mirror + `], SPLIT},
  {match: [{uri: {prefix: /api}}], mirror: {host: audit}, mirrorPercentage: {value: 0.5}, SPLIT}]`,
	}, {
		name:   "a mirror skips routes that it cannot match",
		routes: []string{shadow},
		before: `http: [{match: [{uri: {prefix: /img}}], RESTING}, {RESTING}]`,
		after: `http: [{match: [{uri: {prefix: /img}}], SPLIT},
  {name: OURS-shadow-2, match: [{uri: {prefix: /api/orders}, method: {exact: GET}}], mirrors: [` + mirror + `], SPLIT}, {SPLIT}]`,
	}, {
		name:   "a mirror of nothing",
		routes: []string{`mirror: {name: shadow, percentage: 0, match: [{}]}`},
		before: `http: [{RESTING}]`, after: `http: [{SPLIT}]`,
	}, {
		name:   "another Rollout's managed routes stay",
		before: `http: [{name: ballast-0123456789-beta-1, CANARY}, {name: OURS-beta-1, CANARY}, {RESTING}]`,
		after:  `http: [{name: ballast-0123456789-beta-1, CANARY}, {SPLIT}]`,
	}, {
		name: "a missing route", ref: traffic.VirtualServiceRef{Routes: []string{"b"}},
		before: `http: [{name: a, RESTING}]`, problem: "VirtualService shop: it has no http route named b",
	}, {
		name: "a chosen route without both", ref: traffic.VirtualServiceRef{Routes: []string{"a"}},
		before: `http: [{name: a, CANARY}]`, problem: "your http route 1 must have both stable and canary",
	}, {
		name: "no route with both", before: `http: [{CANARY}]`, problem: "no route has both stable and canary",
	}, {
		name: "tests that cannot be joined", routes: []string{shadow},
		before: `http: [{match: [{uri: {regex: "/a.*"}}], RESTING}]`, problem: "cannot be joined",
	}, {
		name: "a path that a rewrite depends on", routes: []string{shadow},
		before: `http: [{match: [{uri: {prefix: /api}}], rewrite: {uri: /v2}, RESTING}]`, problem: "would change what rewrite.uri replaces",
	}} {
		t.Run(test.name, func(t *testing.T) {
			store, plan := &storetest.Store{}, storetest.FixedPlan(3000)
			for _, route := range test.routes {
				plan = storetest.WithRoutes(plan, storetest.Route(t, route))
			}
			store.PutSpec(t, VirtualServiceKind, "shop", expand(test.before))
			test.ref.Name = "shop.prod"
			err := New(traffic.IstioSpec{VirtualService: &test.ref}, storetest.Subject).Write(t.Context(), store, plan)
			if test.problem != "" {
				storetest.ExpectError(t, err, test.problem)
				test.after = test.before
			} else if err != nil {
				t.Fatal(err)
			}
			store.ExpectSpec(t, VirtualServiceKind, "shop", expand(test.after))
		})
	}
}

func subsetFixture(t *testing.T, additional ...string) (*storetest.Store, traffic.Router) {
	store := &storetest.Store{}
	store.PutSpec(t, DestinationRuleKind, "shop", `{host: shop.prod.svc.cluster.local, subsets: [{name: stable, labels: {app: shop}}, {name: canary}, {name: legacy}]}`)
	store.PutSpec(t, VirtualServiceKind, "shop", `http:
- route: [{destination: {host: cart, subset: stable}, weight: 100}, {destination: {host: cart, subset: canary}}]
- route: [{destination: {host: shop, subset: stable, port: {number: 80}}, weight: 50}, {destination: {host: shop, subset: canary}}, {destination: {host: shop, subset: legacy}, weight: 50}]`)
	return store, New(traffic.IstioSpec{
		VirtualService:  &traffic.VirtualServiceRef{Name: "shop"},
		DestinationRule: &traffic.DestinationRuleRef{Name: "shop", StableSubsetName: "stable", CanarySubsetName: "canary", AdditionalSubsetNames: additional},
	}, traffic.Subject{Namespace: "prod", Name: "shop", RevisionPorts: []int32{8080}})
}

func TestSubsetsSelectTheirRevisions(t *testing.T) {
	store, router := subsetFixture(t, "legacy")
	if err := router.Write(t.Context(), store, storetest.FixedPlan(2000, traffic.Backend{Service: "shop-trial", Weight: 1000})); err != nil {
		t.Fatal(err)
	}
	store.ExpectSpec(t, DestinationRuleKind, "shop", `{host: shop.prod.svc.cluster.local, subsets: [
  {name: stable, labels: {app: shop, rollouts-pod-template-hash: old}}, {name: canary, labels: {rollouts-pod-template-hash: new}}, {name: legacy}]}`)
	store.ExpectSpec(t, VirtualServiceKind, "shop", `http:
- route: [{destination: {host: cart, subset: stable}, weight: 100}, {destination: {host: cart, subset: canary}}]
- route: [{destination: {host: shop, subset: stable, port: {number: 80}}, weight: 35}, {destination: {host: shop, subset: canary}, weight: 10},
    {destination: {host: shop, subset: legacy}, weight: 50}, {destination: {host: shop-trial, port: {number: 8080}}, weight: 5}]`)
}

func TestNoSubsetGetsWeightBeforeItsLabel(t *testing.T) {
	store, router := subsetFixture(t)
	store.BeforeWrite = func(change k8s.Change) error {
		if change.Kind == DestinationRuleKind {
			return errors.New("refused")
		}
		return nil
	}
	storetest.ExpectError(t, router.Write(t.Context(), store, storetest.FixedPlan(2000)), "refused")
	if store.Writes != 0 {
		t.Error("the VirtualService was written")
	}

	store, router = subsetFixture(t, "gone")
	storetest.ExpectError(t, router.Write(t.Context(), store, storetest.FixedPlan(2000)), "DestinationRule shop: it has no subset gone")
}

func TestAnAbortGetsPastASubsetThatHasGone(t *testing.T) {
	store, router := subsetFixture(t)
	if err := router.Write(t.Context(), store, storetest.FixedPlan(2000)); err != nil {
		t.Fatal(err)
	}
	for _, test := range []struct {
		stableHash    string
		asked, result traffic.Weight
	}{{"old", 5000, 2000}, {"other", 0, 2000}, {"old", 0, 0}} {
		store.PutSpec(t, DestinationRuleKind, "shop", `{host: shop, subsets: [{name: stable, labels: {rollouts-pod-template-hash: `+test.stableHash+`}}]}`)
		storetest.ExpectError(t, router.Write(t.Context(), store, storetest.FixedPlan(test.asked)), "it has no subset canary")
		if observed, err := router.Read(store); err != nil || !maps.Equal(observed.Split, storetest.FixedPlan(test.result).Split()) {
			t.Errorf("%+v: Read = %v, %v", test, observed.Split, err)
		}
	}
}

func TestAnAbortGetsPastAChosenRouteThatHasGone(t *testing.T) {
	store := &storetest.Store{}
	router := New(traffic.IstioSpec{VirtualService: &traffic.VirtualServiceRef{Name: "shop", Routes: []string{"a", "b"}}}, storetest.Subject)
	store.PutSpec(t, VirtualServiceKind, "shop", expand(`http: [{name: a, SPLIT}]`))
	for _, test := range []struct {
		asked traffic.Weight
		want  string
	}{{5000, "SPLIT"}, {0, "RESTING"}} {
		storetest.ExpectError(t, router.Write(t.Context(), store, storetest.FixedPlan(test.asked)), "it has no http route named b")
		store.ExpectSpec(t, VirtualServiceKind, "shop", expand(`http: [{name: a, `+test.want+`}]`))
	}
}

func TestOneBrokenVirtualServiceHoldsNoOther(t *testing.T) {
	store := &storetest.Store{}
	router := New(traffic.IstioSpec{VirtualServices: []traffic.VirtualServiceRef{{Name: "a"}, {Name: "b"}}}, storetest.Subject)
	store.PutSpec(t, VirtualServiceKind, "b", expand(`http: [{SPLIT}]`))
	storetest.ExpectError(t, router.Write(t.Context(), store, storetest.FixedPlan(0)), "VirtualService a does not exist")
	store.ExpectSpec(t, VirtualServiceKind, "b", expand(`http: [{RESTING}]`))

	// While they disagree, the canary must not look drained.
	store.PutSpec(t, VirtualServiceKind, "a", expand(`http: [{SPLIT}]`))
	if observed, err := router.Read(store); err != nil || !maps.Equal(observed.Split, traffic.Split{"stable": 8500, "canary": 1500}) {
		t.Errorf("Read = %v, %v", observed, err)
	}
}

func TestValidate(t *testing.T) {
	shop := &traffic.VirtualServiceRef{Name: "shop"}
	for problem, spec := range map[string]traffic.IstioSpec{
		"istio.virtualService: Required":         {},
		"must be in the Rollout's namespace":     {VirtualService: &traffic.VirtualServiceRef{Name: "shop.test"}},
		"istio.virtualServices[0].name: Invalid": {VirtualServices: []traffic.VirtualServiceRef{{Name: "prod/shop"}}},
		"istio.destinationRule.name: Invalid":    {VirtualService: shop, DestinationRule: &traffic.DestinationRuleRef{Name: "prod/shop"}},
		"istio.virtualService.name: Duplicate":   {VirtualService: shop, VirtualServices: []traffic.VirtualServiceRef{{Name: "shop.prod"}}},
		"must differ from stableSubsetName":      {VirtualService: shop, DestinationRule: &traffic.DestinationRuleRef{StableSubsetName: "a", CanarySubsetName: "a"}},
	} {
		storetest.ExpectError(t, New(spec, storetest.Subject).Validate(field.NewPath("istio"), traffic.Needs{}).ToAggregate(), problem)
	}
}

func TestAMirrorThatTheCRDPrunesIsAnError(t *testing.T) {
	store, router := &storetest.Store{}, New(traffic.IstioSpec{VirtualService: &traffic.VirtualServiceRef{Name: "shop"}}, storetest.Subject)
	store.PutSpec(t, VirtualServiceKind, "shop", expand(`http: [{RESTING}]`))
	store.AfterWrite = func() {
		for _, route := range borrowed.List(store.Spec(VirtualServiceKind, "shop"), "http") {
			delete(route, "mirrors")
		}
	}
	plan := storetest.WithRoutes(storetest.FixedPlan(3000), storetest.Route(t, shadow))
	storetest.ExpectError(t, router.Write(t.Context(), store, plan), "its CRD drops a route's mirrors")
	if err := router.Write(t.Context(), store, storetest.FixedPlan(0)); err != nil {
		t.Fatal(err)
	}
	store.ExpectSpec(t, VirtualServiceKind, "shop", expand(`http: [{RESTING}]`))
}
