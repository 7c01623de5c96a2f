package smi

import (
	"fmt"
	"maps"
	"testing"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/ballast-rollouts/ballast/traffic"
	"github.com/ballast-rollouts/ballast/traffic/internal/storetest"
)

var defaultKind = Kinds["v1alpha2"]

func split(stable, canary, legacy int) string {
	return fmt.Sprintf(`{service: shop, matches: [{kind: HTTPRouteGroup, name: api}],
  backends: [{service: stable, weight: %d}, {service: legacy, weight: %d}, {service: canary, weight: %d}]}`, stable, legacy, canary)
}

func TestOtherBackendsKeepTheirShare(t *testing.T) {
	for _, test := range []struct {
		name          string
		before, after string
		weight        traffic.Weight
	}{
		{"none", split(1, 0, 0), split(70, 30, 0), 3000},
		{"no weights at all", split(0, 0, 0), split(100, 0, 0), 0},
		{"hundredths", split(100, 0, 0), split(9999, 1, 0), 1},
		{"a tenth", split(90, 0, 10), split(63, 27, 10), 3000},
		{"a tenth, finely", split(63, 27, 10), split(89991, 9, 10000), 1},
		{"a tenth, and back", split(89991, 9, 10000), split(90, 0, 10), 0},
		{"a third", split(2, 0, 1), split(3, 1, 2), 2500},
	} {
		t.Run(test.name, func(t *testing.T) {
			store, router, plan := &storetest.Store{}, New(traffic.SMISpec{}, storetest.Subject), storetest.FixedPlan(test.weight)
			store.PutSpec(t, defaultKind, "shop", test.before)
			if err := router.Write(t.Context(), store, plan); err != nil {
				t.Fatal(err)
			}
			store.ExpectSpec(t, defaultKind, "shop", test.after)
			if observed, err := router.Read(store); err != nil || !maps.Equal(observed.Split, plan.Split()) {
				t.Errorf("Read = %v, %v", observed, err)
			}
		})
	}
}

func TestASplitThatCannotBeFollowedIsLeftAlone(t *testing.T) {
	for _, test := range []struct {
		spec    traffic.SMISpec
		object  string
		problem string
	}{
		{traffic.SMISpec{TrafficSplitName: "other"}, split(100, 0, 0), "TrafficSplit other does not exist: create it"},
		{traffic.SMISpec{Version: "v1alpha4"}, split(100, 0, 0), "does not exist"},
		{traffic.SMISpec{RootService: "cart"}, split(100, 0, 0), "it splits the Service shop, but rootService is cart"},
		{traffic.SMISpec{}, `backends: [{service: stable, weight: 1}]`, "must list both stable and canary"},
		{traffic.SMISpec{}, `backends: [{service: stable, weight: 1}, {service: canary, weight: 1}, {service: stable, weight: 1}]`, "lists stable twice"},
		{traffic.SMISpec{}, split(0, 0, 100), "other destinations have all its weight"},
		{traffic.SMISpec{}, split(999983, 0, 7), "give them whole percentages"},
		{traffic.SMISpec{}, split(100, 0, -1), "it has the weight -1"},
	} {
		store := &storetest.Store{}
		store.PutSpec(t, defaultKind, "shop", test.object)
		storetest.ExpectError(t, New(test.spec, storetest.Subject).Write(t.Context(), store, storetest.FixedPlan(1)), test.problem)
		store.ExpectSpec(t, defaultKind, "shop", test.object)
	}
}

func TestRolloutsThatShareASplitDoNotFight(t *testing.T) {
	store := &storetest.Store{}
	store.PutSpec(t, defaultKind, "shop", `backends: [{service: stable, weight: 60}, {service: canary, weight: 0}, {service: a, weight: 40}, {service: b, weight: 0}]`)
	shop := New(traffic.SMISpec{}, storetest.Subject)
	cart := New(traffic.SMISpec{TrafficSplitName: "shop"}, traffic.Subject{Name: "cart", Services: [2]string{"a", "b"}})
	a, b := traffic.Backend{Service: "a", Weight: 7500}, traffic.Backend{Service: "b", Weight: 2500}
	for range 3 {
		if err := shop.Write(t.Context(), store, storetest.FixedPlan(0, traffic.Backend{Service: "shop-trial", Weight: 1000})); err != nil {
			t.Fatal(err)
		}
		if err := cart.Write(t.Context(), store, traffic.Plan{Stable: a, Canary: b, Backends: []traffic.Backend{a, b}}); err != nil {
			t.Fatal(err)
		}
	}
	store.ExpectSpec(t, defaultKind, "shop",
		`backends: [{service: stable, weight: 54}, {service: canary, weight: 0}, {service: a, weight: 30}, {service: b, weight: 10}, {service: shop-trial, weight: 6}]`)
	if store.Writes != 2 {
		t.Errorf("%d writes, want one each", store.Writes)
	}
}

func TestANameThatNoTrafficSplitCanHaveIsRefused(t *testing.T) {
	errs := New(traffic.SMISpec{TrafficSplitName: "prod/shop"}, storetest.Subject).Validate(field.NewPath("smi"), traffic.Needs{})
	storetest.ExpectError(t, errs.ToAggregate(), "smi.trafficSplitName: Invalid")
}
