package skipper

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/zalando/skipper/eskip"
)

const ownMarker = `comment("ballast", "default/shop", "Ingress", "split", "f", "v1")`

// oddRoutes are what a scanner could trip over. JSON can list them all.
const oddRoutes = `
	a: Host("^a[.]test/$") && PathRegexp("\\[") && Traffic(0.00001) && True() -> setPath("/\") -> x(\n") -> ` + ownMarker + ` -> <random, "http://192.0.2.1:80", "http://192.0.2.2:0">;
	b: HeaderRegexp("A, \"B\"", "\\\\/\\)") && TrafficSegment(0.25, 1000000.5) -> ` + ownMarker + ` -> "http://192.0.2.1:0";
	c: * -> status(502) -> inlineContent("no endpoints") -> <shunt>;
	d: * -> <"http://192.0.2.1:0">;
	e: Path("/a -> b") && Traffic(0.5, "c", "d") -> comment("ballast", 1, 2, 3, 4, 5) -> comment() -> <loopback>;
	f: Header("a", "") -> comment("ballast", "a\tb\\", "é", "", "\"") -> "http://a.test/\" -> comment(";`

// like serves routes the way Skipper's routing.ServeHTTP does.
func like(routes []*eskip.Route, requests *atomic.Int32) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		w.Header().Set("X-Count", strconv.Itoa(len(routes)))
		w.Header().Set("Content-Type", r.Header.Get("Accept"))
		if r.Header.Get("Accept") != "application/json" {
			eskip.Fprint(w, eskip.PrettyPrintInfo{Pretty: !r.URL.Query().Has("nopretty")}, routes...)
		} else if json.NewEncoder(w).Encode(routes) != nil {
			http.Error(w, "Internal Server Error", http.StatusInternalServerError)
		}
	}
}

func TestNoRouteHidesAnother(t *testing.T) {
	var requests atomic.Int32
	want, err := fetch(t, like(eskip.MustParse(oddRoutes), &requests))
	if err != nil || requests.Load() != 1 || len(want.Services("default", "shop")) != 2 {
		t.Fatalf("as JSON, got %+v, %v after %d requests", want, err, requests.Load())
	}
	infinite := "status(" + strings.Repeat("9", 311) + ")"
	for name, others := range map[string]string{
		"an infinite number":  "z: * -> " + infinite + " -> <shunt>;",
		"a thousand of them":  strings.Repeat("z: Weight("+strings.Repeat("9", 311)+") -> <shunt>;", 1000),
		"a line that is long": `z: * -> comment("ballast", "default/shop", "Ingress", "split", "f", "` + strings.Repeat("x", 2*maxLineBytes) + `") -> ` + infinite + " -> <shunt>;",
	} {
		requests.Store(0)
		got, err := fetch(t, like(eskip.MustParse(others+oddRoutes), &requests))
		if err != nil || requests.Load() != 2 {
			t.Fatalf("%s: got %v after %d requests, want a table after 2", name, err, requests.Load())
		}
		if !reflect.DeepEqual(got.routes[:len(want.routes)], want.routes) || !reflect.DeepEqual(got.marked, want.marked) {
			t.Errorf("%s: got %+v, want %+v", name, got.routes[:len(want.routes)], want.routes)
		}
	}
}

func TestARouteTooLargeForJSONHidesNoOther(t *testing.T) {
	table, err := fetch(t, func(w http.ResponseWriter, r *http.Request) {
		before, after := `[{"id": "a", "filters": [{"name": "comment", "args": ["`, `"]}]}, {"id": "b"}]`
		if r.Header.Get("Accept") != "application/json" {
			before, after = `a: * -> comment("`, `") -> <shunt>;`+"\nb: * -> "+ownMarker+" -> <shunt>;"
		}
		answer(2, r.Header.Get("Accept"), before)(w, r)
		_, _ = w.Write(bytes.Repeat([]byte("x"), maxJSONBytes))
		_, _ = io.WriteString(w, after)
	})
	if err != nil || table.Services("default", "shop")["b"] != "v1" {
		t.Errorf("got %+v, %v, want the route b", table, err)
	}
}

func TestTextThatIsIncompleteIsRefused(t *testing.T) {
	for want, text := range map[string]string{"got 1 of 2": "a: * -> <shunt>;", "more than the 2": "a\nb\nc"} {
		_, err := fetch(t, func(w http.ResponseWriter, r *http.Request) {
			if r.Header.Get("Accept") == "application/json" {
				w.WriteHeader(http.StatusInternalServerError)
				return
			}
			answer(2, "text/plain", text)(w, r)
		})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func FuzzTextShowsWhatJSONDoes(f *testing.F) {
	for line := range strings.Lines(oddRoutes) {
		f.Add(line)
	}
	f.Fuzz(func(t *testing.T, text string) {
		scanRoute(text) // must end, whatever it is given
		routes, err := eskip.Parse(strings.ToValidUTF8(text, ""))
		if err != nil || len(routes) != 1 || routes[0].Id == "" || strings.ContainsAny(routes[0].Backend+strings.Join(routes[0].LBEndpoints, ""), "\"\n") {
			return
		}
		// Only JSON sorts these.
		slices.Sort(routes[0].LBEndpoints)
		slices.SortFunc(routes[0].Predicates, func(a, b *eskip.Predicate) int { return strings.Compare(a.Name, b.Name) })
		listing, err := json.Marshal(routes)
		if err != nil {
			return
		}
		want, err := decodeRoutes(bytes.NewReader(listing), 1)
		if got := scanRoute(eskip.String(routes...)); err != nil || !reflect.DeepEqual(got, want[0]) {
			t.Errorf("%s: got %+v, want %+v, %v", eskip.String(routes...), got, want, err)
		}
	})
}
