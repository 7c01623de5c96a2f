package gatewayapi

import (
	"errors"
	"strings"
	"testing"

	"github.com/ballast-rollouts/ballast/traffic"
	"github.com/ballast-rollouts/ballast/traffic/internal/borrowed"
	"github.com/ballast-rollouts/ballast/traffic/internal/storetest"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

// pruneLikeOldCRD does what the standard CRDs before v1.3 do.
func pruneLikeOldCRD(store *storetest.Store) {
	pruneNames(store)
	rules := rulesIn(store)
	for i, rule := range rules {
		rules[i] = withoutPercent(rule)
	}
	borrowed.SetList(store.Spec(Kind, "shop"), "rules", rules)
}

func TestAPartialMirrorIsRefusedWhereItsPercentIsPruned(t *testing.T) {
	for name, prepare := range map[string]func(*storetest.Store, func() error){
		"from the start": func(*storetest.Store, func() error) {},
		"killed after the trial": func(store *storetest.Store, write func() error) {
			store.AfterWrite = func() { store.BeforeWrite = func(k8s.Change) error { return errors.New("killed") } }
			storetest.ExpectError(t, write(), "killed")
			store.BeforeWrite = nil
		},
		"the CRD is downgraded": func(_ *storetest.Store, write func() error) {
			if err := write(); err != nil {
				t.Fatal(err)
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			store, router := &storetest.Store{}, New(takesAll, storetest.Subject)
			store.PutSpec(t, Kind, "shop", expand(`rules: [{RESTING}]`))
			write := func() error {
				return router.Write(t.Context(), store, storetest.WithRoutes(storetest.FixedPlan(3000), storetest.Route(t, beta), storetest.Route(t, shadow)))
			}
			prepare(store, write)
			pruneLikeOldCRD(store)
			store.AfterWrite = func() {
				pruneLikeOldCRD(store)
				for _, rule := range rulesIn(store) {
					if len(backendRefs(rule)) > 0 && rule["filters"] != nil {
						t.Errorf("all requests are mirrored by %v", rule)
					}
				}
			}
			storetest.ExpectError(t, write(), "its CRD drops a mirror's percent")
			store.ExpectSpec(t, Kind, "shop", expand(`rules: [{matches: [{path: {type: PathPrefix, value: /}, BETA}], CANARY}, {SPLIT}]`))
			store.Writes = 0
			if storetest.ExpectError(t, write(), "its CRD drops a mirror's percent"); store.Writes > 0 {
				t.Error("it keeps writing")
			}

			if err := router.Write(t.Context(), store, storetest.FixedPlan(0)); err != nil {
				t.Fatal(err)
			}
			store.ExpectSpec(t, Kind, "shop", expand(`rules: [{RESTING}]`))
			if route, _ := store.Named(Kind, "shop"); len(route.GetAnnotations()) > 0 {
				t.Errorf("the abort leaves %v", route.GetAnnotations())
			}
		})
	}
}

func TestAFullMirrorNeedsNoPercent(t *testing.T) {
	store := &storetest.Store{}
	store.AfterWrite = func() { pruneLikeOldCRD(store) }
	store.PutSpec(t, Kind, "shop", expand(`rules: [{RESTING}]`))
	plan := storetest.WithRoutes(storetest.FixedPlan(traffic.Full/2), storetest.Route(t, strings.Replace(shadow, "10", "100", 1)))
	if err := New(takesAll, storetest.Subject).Write(t.Context(), store, plan); err != nil || store.Writes != 1 || len(rulesIn(store)) != 2 {
		t.Errorf("got %v after %d writes, and %v", err, store.Writes, rulesIn(store))
	}
}
