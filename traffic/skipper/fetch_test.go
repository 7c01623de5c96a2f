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

// listing serves routes as Skipper does, but at most pageSize at a time. state gives the table's
// version and timestamp at each request.
func listing(pageSize int, state func(request int) (version, timestamp int)) http.HandlerFunc {
	var requests atomic.Int32
	return func(w http.ResponseWriter, r *http.Request) {
		version, timestamp := state(int(requests.Add(1)))
		if asked := r.FormValue("timestamp"); asked != "" && asked != strconv.Itoa(timestamp) {
			http.Error(w, "invalid timestamp", http.StatusBadRequest)
			return
		}
		offset, _ := strconv.Atoi(r.FormValue("offset"))
		limit, err := strconv.Atoi(r.FormValue("limit"))
		if err != nil {
			limit = 1024
		}
		var routes []string
		for i := offset; i < min(listed, offset+min(limit, pageSize)); i++ {
			routes = append(routes, fmt.Sprintf(`{"id": "r%d", "filters": [{"name": "comment", "args": ["ballast", "default/shop", "Ingress", "split", "f", "v%d"]}]}`, i, version))
		}
		w.Header().Set("Content-Type", "application/json")
		w.Header().Set("X-Count", strconv.Itoa(listed))
		w.Header().Set("X-Timestamp", strconv.Itoa(timestamp))
		_, _ = io.WriteString(w, "["+strings.Join(routes, ",")+"]")
	}
}

func fetch(t *testing.T, handler http.HandlerFunc) (*Table, error) {
	server := httptest.NewServer(handler)
	defer server.Close()
	return Fetch(t.Context(), server.Client(), server.URL+"/")
}

func TestFetchReadsOneWholeTable(t *testing.T) {
	for name, test := range map[string]struct {
		handler http.HandlerFunc
		want    string
	}{
		"a table that changes all the time": {listing(maxRoutes, func(n int) (int, int) { return n, n }), "v1"},
		"pages":                             {listing(1024, func(int) (int, int) { return 1, 1 }), "v1"},
		"a change between pages":            {listing(1024, func(n int) (int, int) { return min(n, 2), min(n, 2) }), "v2"},
		"a change within the same second":   {listing(1024, func(n int) (int, int) { return min(n, 2), 1 }), "v2"},
	} {
		table, err := fetch(t, test.handler)
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		counts := map[string]int{}
		for _, service := range table.Services("default", "shop") {
			counts[service]++
		}
		if counts[test.want] != listed {
			t.Errorf("%s: got %v, want %d routes to %s", name, counts, listed, test.want)
		}
	}
}

func answer(count int, contentType, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", contentType)
		w.Header().Set("X-Count", strconv.Itoa(count))
		_, _ = io.WriteString(w, body)
	}
}

func TestFetchRefusesAnythingLess(t *testing.T) {
	for want, handler := range map[string]http.HandlerFunc{
		"kept changing":         listing(1024, func(n int) (int, int) { return n, 1 }),
		"status 404":            http.NotFound,
		"no list of routes":     answer(1, "text/plain", "a: * -> <shunt>;"),
		"over the limit":        answer(maxRoutes+1, "application/json", "[]"),
		"got 0 of 2 routes":     answer(2, "application/json", "[]"),
		"more than the 1 route": answer(1, "application/json", "[{}, {}]"),
		"invalid character":     answer(1, "application/json", `[{"id": "a"}}`),
	} {
		if _, err := fetch(t, handler); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
