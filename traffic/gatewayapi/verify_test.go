package gatewayapi

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/yaml"

	"github.com/ballast-rollouts/ballast/traffic"
	"github.com/ballast-rollouts/ballast/traffic/internal/storetest"
)

func TestAWriteIsVerifiedOnceTheGatewaysHaveSeenIt(t *testing.T) {
	report := func(gateway, accepted string, generation int, more ...string) string {
		return fmt.Sprintf(`{parentRef: {name: %s, namespace: prod}, conditions: [{type: Accepted, status: %q, observedGeneration: %d}, %s]},`,
			gateway, accepted, generation, strings.Join(more, ","))
	}
	const (
		unresolved = `{type: ResolvedRefs, status: "False", reason: BackendNotFound}`
		partial    = `{type: PartiallyInvalid, status: "True", observedGeneration: 5}`
	)
	for _, test := range []struct {
		name, parents     string
		verified, refused bool
	}{
		{"no gateway reports", "", true, false},
		{"both have seen it", report("a", "True", 5) + report("b", "True", 5), true, false},
		{"one is behind", report("a", "True", 5) + report("b", "True", 4), false, false},
		{"a former parent", report("a", "True", 5) + report("c", "True", 1), true, false},
		{"a former controller", report("a", "False", 1) + report("a", "True", 5), true, false},
		{"no generation", report("a", "True", 0), true, false},
		{"one refuses", report("a", "False", 5) + report("b", "True", 5), true, false},
		{"none accepts", report("a", "False", 5), false, true},
		{"a refusal without a generation", report("a", "False", 0), false, true},
		{"resolved", report("a", "True", 5, `{type: ResolvedRefs, status: "True"}`), true, false},
		{"unresolved for one", report("a", "True", 5) + report("b", "True", 5, unresolved), false, true},
		{"unresolved before the write", report("a", "True", 4, unresolved), false, false},
		{"unresolved for one that refuses", report("a", "True", 5) + report("b", "False", 5, unresolved), true, false},
		{"unresolved for a former controller", report("a", "True", 1, unresolved) + report("a", "True", 5), true, false},
		{"no endpoints", report("a", "True", 5, `{type: ResolvedRefs, status: "False", reason: EndpointsNotFound}`), true, false},
		{"a rule is dropped", report("a", "True", 5, partial), false, true},
		{"it falls back", report("a", "True", 4, partial), false, true},
		{"a rule was dropped", report("a", "True", 5, `{type: PartiallyInvalid, status: "True", observedGeneration: 4}`), true, false},
	} {
		store, route := &storetest.Store{}, &unstructured.Unstructured{}
		text := `metadata: {name: shop, namespace: prod, generation: 5}
spec: {parentRefs: [{name: a}, {name: b}]}
status: {parents: [` + test.parents + `]}`
		if err := yaml.Unmarshal([]byte(text), &route.Object); err != nil {
			t.Fatal(err)
		}
		store.Put(Kind, route)
		verified, err := router{takesAll, storetest.Subject}.Verified(t.Context(), store, traffic.Plan{}, time.Time{})
		if verified != test.verified || (err != nil) != test.refused {
			t.Errorf("%s: got %v, %v", test.name, verified, err)
		}
	}
}

func TestABrokenRouteGetsNoFirstWeightButLetsItGo(t *testing.T) {
	for _, test := range []struct {
		name, before, after string
		plan                traffic.Plan
	}{
		{"a first weight", "RESTING", "", storetest.FixedPlan(3000)},
		{"a first route", "RESTING", "", storetest.WithRoutes(storetest.FixedPlan(0), storetest.Route(t, beta))},
		{"an abort", "SPLIT", "RESTING", storetest.FixedPlan(0)},
		{"an abort that waits for stable's pods", refsWith(50, 50), "SPLIT", storetest.FixedPlan(3000)},
		{"a failover", "RESTING", refsWith(0, 100), storetest.FixedPlan(traffic.Full)},
	} {
		t.Run(test.name, func(t *testing.T) {
			store, route := &storetest.Store{}, &unstructured.Unstructured{}
			spec := func(rule string) string { return expand(`{parentRefs: [{name: a}], rules: [{` + rule + `}]}`) }
			text := `{metadata: {name: shop}, spec: ` + spec(test.before) + `, status: {parents: [{parentRef: {name: a},
  conditions: [{type: Accepted, status: "True"}, {type: ResolvedRefs, status: "False", reason: BackendNotFound, message: no port}]}]}}`
			if err := yaml.Unmarshal([]byte(text), &route.Object); err != nil {
				t.Fatal(err)
			}
			store.Put(Kind, route)
			err := New(takesAll, storetest.Subject).Write(t.Context(), store, test.plan)
			if test.after == "" {
				storetest.ExpectError(t, err, `BackendNotFound: "no port"`)
				test.after = test.before
			} else if err != nil {
				t.Fatal(err)
			}
			store.ExpectSpec(t, Kind, "shop", spec(test.after))
		})
	}
}
