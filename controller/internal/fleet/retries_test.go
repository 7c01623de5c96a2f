package fleet

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/ballast-rollouts/ballast/core/compare"
)

func TestARetriedReadCountsOnceAsAnErrorOfTheNewRevision(t *testing.T) {
	markers := []string{
		`"split", "f", "old"`, `"rest", "f", "old"`, `"entry", "f", "new"`, `"ask", "f", "new"`, `"retry", "f", "old", "new"`,
		`"header-ask", "f", "new"`, `"header-retry", "f", "old", "new"`,
	}
	f := newFakeSkipper(t)
	f.Close()
	f.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/metrics" {
			f.ServeHTTP(w, r)
			return
		}
		var routes []string
		for i, marker := range markers {
			routes = append(routes, fmt.Sprintf(`%s: * -> comment("ballast", %q, "RouteGroup", %s) -> <shunt>;`, routeID(shop, i), shop, marker))
		}
		w.Header().Set("Content-Type", "text/plain")
		w.Header().Set("X-Count", fmt.Sprint(len(routes)))
		_, _ = io.WriteString(w, strings.Join(routes, "\n"))
	}))
	t.Cleanup(f.Close)

	f.answer(shop, 4, 200, 1000)
	g, scrape := scraping(t, f)
	f.answer(shop, 0, 200, 10)
	f.answer(shop, 1, 200, 80)
	f.answer(shop, 2, 401, 1)
	f.answer(shop, 3, 200, 7)
	f.answer(shop, 4, 200, 3)
	f.answer(shop, 4, 500, 2) // stable has failed these too
	f.answer(shop, 5, 200, 4)
	f.answer(shop, 6, 200, 6)
	scrape()

	got := g.Report(shop, "uid")
	want := [3]compare.Totals{{Requests: 13, Errors: 5, Seconds: 1}, {Requests: 10, Errors: 6, Seconds: 0.5}, {Requests: 90, Seconds: 11.25}}
	if counted := [3]compare.Totals{got.BySplit(), got.ByHeader, got.Stable}; counted != want {
		t.Errorf("got %+v, want %+v", counted, want)
	}
}
