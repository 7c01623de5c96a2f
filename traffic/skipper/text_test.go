package skipper

import (
	"net/http"
	"reflect"
	"strings"
	"testing"

	"github.com/zalando/skipper/eskip"

	"github.com/ballast-rollouts/ballast/traffic/internal/layout"
)

const ownMarker = `comment("ballast", "default/shop", "Ingress", "split", "f", "v1")`

// oddRoutes are what a scanner could trip over.
const oddRoutes = `
	a: Host("^a[.]test/$") && PathRegexp("\\[") && Traffic(0.00001) && True() -> setPath("/\") -> x(\n") -> ` + ownMarker + ` -> <random, "http://192.0.2.1:80", "http://192.0.2.2:0">;
	b: HeaderRegexp("A, \"B\"", "\\\\/\\)") && TrafficSegment(0.25, 1000000.5) -> ` + ownMarker + ` -> "http://192.0.2.1:0";
	c: * -> status(502) -> inlineContent("no endpoints") -> <shunt>;
	d: * -> <"http://192.0.2.1:0">;
	e: Path("/a -> b") && Traffic(0.5, "c", "d") -> comment("ballast", 1, 2, 3, 4, 5) -> comment() -> <loopback>;
	f: Header("a", "") -> comment("ballast", "a\tb\\", "é", "", "\"") -> "http://a.test/\" -> comment(";`

// printing lists routes the way Skipper's routing.ServeHTTP does.
func printing(routes []*eskip.Route) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		answer(len(routes), "text/plain", "")(w, r)
		eskip.Fprint(w, eskip.PrettyPrintInfo{Pretty: !r.URL.Query().Has("nopretty")}, routes...)
	}
}

func TestNoRouteHidesAnother(t *testing.T) {
	own := &layout.Marker{Rollout: "default/shop", Kind: "Ingress", Role: layout.RoleSplit, Fingerprint: "f", Services: []string{"v1"}}
	want := []route{
		{id: "a", marker: own, draws: []draw{{to: 0.00001}}, trues: 1},
		{id: "b", marker: own, draws: []draw{{segment: true, from: 0.25, to: 1000000.5}}, noEndpoints: true},
		{id: "c", noEndpoints: true},
		{id: "d", noEndpoints: true},
		{id: "e", draws: []draw{{to: 0.5}}},
		{id: "f", marker: &layout.Marker{Rollout: "a\tb\\", Kind: "é", Fingerprint: `"`, Services: []string{}}},
	}
	infinite := strings.Repeat("9", 311)
	for name, others := range map[string]string{
		"none":                "",
		"an infinite number":  "z: * -> status(" + infinite + ") -> <shunt>;",
		"a thousand of them":  strings.Repeat("z: Weight("+infinite+") -> <shunt>;", 1000),
		"a huge marker":       `z: * -> comment("ballast", "default/shop", "Ingress", "split", "f"` + strings.Repeat(`, "x"`, maxMarkerBytes) + ") -> <shunt>;",
		"a line that is long": `z: * -> inlineContent("` + strings.Repeat("x", 3*maxLineBytes) + `") -> <shunt>;`,
	} {
		got, err := fetch(t, printing(eskip.MustParse(others+oddRoutes)))
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		if !reflect.DeepEqual(got.routes[:len(want)], want) || len(got.marked["default/shop"]) != 2 {
			t.Errorf("%s: got %+v with %d of shop's, want %+v with 2", name, got.routes[:len(want)], len(got.marked["default/shop"]), want)
		}
	}
}

func FuzzScanningFindsWhatWasPrinted(f *testing.F) {
	for line := range strings.Lines(oddRoutes) {
		f.Add(line)
	}
	f.Fuzz(func(t *testing.T, text string) {
		scanRoute(text) // must end, whatever it is given
		routes, err := eskip.Parse(strings.ToValidUTF8(text, ""))
		if err != nil || len(routes) != 1 || routes[0].Id == "" {
			return
		}
		printed, want := routes[0], route{id: routes[0].Id}
		backend := append(printed.LBEndpoints, printed.Backend)[0]
		if strings.ContainsAny(backend, "\"\n") {
			return // Skipper does not escape these
		}
		for _, p := range printed.Predicates {
			want.addPredicate(p.Name, p.Args)
		}
		for _, f := range printed.Filters {
			want.addFilter(f.Name, f.Args)
		}
		want.setBackend(backend)
		if got := scanRoute(eskip.String(printed)); !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, want %+v", eskip.String(printed), got, want)
		}
	})
}
