package smi

import (
	"maps"
	"testing"

	"github.com/ballast-rollouts/ballast/traffic"
	"github.com/ballast-rollouts/ballast/traffic/internal/storetest"
)

// All routers that edit an object of the user's share this annotation and the arithmetic.
func FuzzAnyLedgerAndWeightsGiveThePlanOrAnError(f *testing.F) {
	f.Add(`{"services":["shop-trial"]}`, 90, 0, 10, uint16(3000))
	f.Add(`{"services":["legacy",""],"rules":["a"]}`, 1, 999_983, 7, uint16(1))
	f.Fuzz(func(t *testing.T, ledger string, stable, canary, legacy int, weight uint16) {
		store, router := &storetest.Store{}, New(traffic.SMISpec{}, storetest.Subject)
		store.PutSpec(t, defaultKind, "shop", split(100, 0, 0))
		if err := router.Write(t.Context(), store, storetest.FixedPlan(0, traffic.Backend{Service: "shop-trial", Weight: 500})); err != nil {
			t.Fatal(err)
		}
		store.PutSpec(t, defaultKind, "shop", split(stable, canary, legacy))
		object, _ := store.Named(defaultKind, "shop")
		for key := range object.GetAnnotations() {
			object.SetAnnotations(map[string]string{key: ledger})
		}

		plan := storetest.FixedPlan(traffic.Weight(weight) % (traffic.Full + 1))
		if router.Write(t.Context(), store, plan) != nil {
			return
		}
		if observed, err := router.Read(store); err != nil || !maps.Equal(observed.Split, plan.Split()) {
			t.Errorf("got %v (%v), want %v", observed.Split, err, plan.Split())
		}
	})
}
