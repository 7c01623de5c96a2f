package skipper

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
)

const listed = 2500

// listing serves routes as Skipper does, but never more than atMost.
func listing(atMost int) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		limit, err := strconv.Atoi(r.FormValue("limit"))
		if err != nil {
			limit = 1024
		}
		var routes []string
		for i := range min(listed, limit, atMost) {
			routes = append(routes, fmt.Sprintf("r%d: * -> %s -> <shunt>;", i, ownMarker))
		}
		answer(listed, "text/plain", strings.Join(routes, "\n"))(w, r)
	}
}

// fetch reads all routes, whatever their ids.
func fetch(t *testing.T, handler http.HandlerFunc) (*Table, error) {
	server := httptest.NewServer(handler)
	defer server.Close()
	all, err := lister{server.Client(), server.URL + "/", []string{""}}.window(t.Context(), span{0, maxRoutes})
	if err != nil {
		return nil, err
	}
	return newTable(all.routes[0]), nil
}

func TestTheWholeTableTakesOneRequest(t *testing.T) {
	var requests atomic.Int32
	table, err := fetch(t, func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		listing(listed)(w, r)
	})
	if err != nil {
		t.Fatal(err)
	}
	if got := len(table.marked["default/shop"]); got != listed || requests.Load() != 1 {
		t.Errorf("got %d routes in %d requests, want %d in one", got, requests.Load(), listed)
	}
}

func answer(count int, contentType, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", contentType)
		w.Header().Set("X-Count", strconv.Itoa(count))
		_, _ = io.WriteString(w, body)
	}
}

func TestAListingThatIsNotWholeIsRefused(t *testing.T) {
	for want, handler := range map[string]http.HandlerFunc{
		"got 1024 of 2500":      listing(1024),
		"status 404":            http.NotFound,
		"no list of routes":     answer(1, "text/html", "<p>Welcome"),
		"over the limit":        answer(maxRoutes+1, "text/plain", ""),
		"got 0 of 2 routes":     answer(2, "text/plain", ""),
		"more than the 1 route": answer(1, "text/plain", "a: * -> <shunt>;\nb: * -> <shunt>;"),
		"unexpected EOF": func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Length", "100")
			answer(1, "text/plain", "a: * -> ")(w, r)
		},
	} {
		if _, err := fetch(t, handler); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
