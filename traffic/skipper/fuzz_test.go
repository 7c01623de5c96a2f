package skipper

import (
	"bytes"
	"slices"
	"testing"

	"k8s.io/apimachinery/pkg/types"

	"github.com/ballast-rollouts/ballast/traffic"
	"github.com/ballast-rollouts/ballast/traffic/internal/layout"
)

func FuzzRoutesConfirmOnlyWhatTheyShow(f *testing.F) {
	const marker = `comment("ballast", "ns/shop", "Ingress", "split", "f1", "a", "b") -> <shunt>;`
	f.Add([]byte("r__a: Traffic(0.2) && True() -> " + marker + "\nr__b: * -> " + marker))
	f.Add([]byte("r_0: TrafficSegment(0, 0.2) -> " + marker + "\n" + `r_1: TrafficSegment(0.2, 1) -> inlineContent("no endpoints") -> <shunt>;`))
	want := layout.Expectation{Rollout: "ns/shop", Kind: "Ingress", ExtraIDs: []string{"x"}, Routes: []layout.Expected{{
		IDs: []string{"r_"},
		Route: layout.Route{Role: layout.RoleSplit, Fingerprint: "f1", Backends: []traffic.Backend{
			{Service: "a", Weight: 2000}, {Service: "b", Weight: 8000},
		}},
	}}}
	f.Fuzz(func(t *testing.T, listing []byte) {
		w := window{span: span{0, bytes.Count(listing, []byte("\n")) + 1}}
		if w.decode(bytes.NewReader(listing), []string{""}) != nil {
			return
		}
		routes := w.routes[0]
		table := newTable(routes)
		table.Counted(types.NamespacedName{Namespace: "ns", Name: "shop"})
		drawn := slices.ContainsFunc(routes, func(r route) bool { return len(r.draws) > 0 })
		if table.Check(want) == nil && (len(table.marked["ns/shop"]) < 2 || !drawn) {
			t.Errorf("a split of 20 to 80 was confirmed by %s", listing)
		}
	})
}
