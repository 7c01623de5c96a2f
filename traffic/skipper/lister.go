package skipper

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"
)

const maxRoutes = 1_000_000

// Head describes a Skipper's table. Two tables that were built in one second can have the same, so it never proves that
// nothing has changed.
type Head struct {
	Routes int
	// Timestamp is empty if the server is not a Skipper's support listener, and so does not page.
	Timestamp string
}

// lister asks one Skipper for parts of its routes, which it sorts by id.
type lister struct {
	client  *http.Client
	baseURL string
	// prefixes begin the ids of the routes that are wanted. They are sorted, and none begins another.
	prefixes []string
}

// span is some neighbours in the sorted table.
type span struct{ offset, length int }

func (s span) end() int { return s.offset + s.length }

// window is one answer, and so from one table however busy Skipper is.
type window struct {
	span
	total int
	// routes and places go by prefix. A place is where its routes are or would be, as far as the window shows.
	routes [][]route
	places []span
}

// covers reports whether no route with a prefix can be outside: on each side there is another route, or the table's end.
func (w *window) covers(prefix int) bool {
	place := w.places[prefix]
	return (place.offset > w.offset || w.offset == 0) && (place.end() < w.end() || w.end() == w.total)
}

// request asks for text, which Skipper streams, and in which each route stands alone in any range of them. Anyone's route
// could spoil JSON: Skipper builds all of that in memory first, and answers 500 if one number has 311 digits.
func (l lister) request(ctx context.Context, method, query string, read func(Head, io.Reader) error) error {
	request, err := http.NewRequestWithContext(ctx, method, strings.TrimSuffix(l.baseURL, "/")+"/routes"+query, nil)
	if err != nil {
		return err
	}
	request.Header.Set("Accept", "text/plain")
	response, err := l.client.Do(request)
	if err != nil {
		return err
	}
	defer func() { _ = response.Body.Close() }()

	total, noCount := strconv.Atoi(response.Header.Get("X-Count"))
	switch {
	case response.StatusCode != http.StatusOK:
		return fmt.Errorf("got status %d: name Skipper's support listener, by default port 9911", response.StatusCode)
	case noCount != nil || total < 0 || !strings.HasPrefix(response.Header.Get("Content-Type"), "text/plain"):
		return errors.New("got no list of routes: name Skipper's support listener, by default port 9911")
	case total > maxRoutes:
		return fmt.Errorf("its %d routes are over the limit of %d", total, maxRoutes)
	}
	return read(Head{total, response.Header.Get("X-Timestamp")}, response.Body)
}

// window reads a span, or as much of it as the table has. Skipper puts no cap on limit.
func (l lister) window(ctx context.Context, asked span) (w *window, err error) {
	err = l.request(ctx, http.MethodGet, fmt.Sprintf("?nopretty&offset=%d&limit=%d", asked.offset, asked.length), func(head Head, body io.Reader) error {
		offset := min(asked.offset, head.Routes)
		w = &window{span: span{offset, min(asked.length, head.Routes-offset)}, total: head.Routes}
		return w.decode(body, l.prefixes)
	})
	return w, err
}

// decode takes one route, which is one line, at a time, and keeps only the wanted ones.
func (w *window) decode(listing io.Reader, prefixes []string) error {
	w.routes, w.places = make([][]route, len(prefixes)), make([]span, len(prefixes))
	// ahead counts the routes by the first prefix that sorts after them.
	ahead, lines := make([]int, len(prefixes)+1), 0
	err := EachLine(listing, func(line []byte) error {
		if lines++; lines > w.length {
			return fmt.Errorf("got more than the %d routes announced", w.length)
		}
		idBytes, _, _ := bytes.Cut(line, []byte(": "))
		id := string(idBytes)
		next, equal := slices.BinarySearch(prefixes, id)
		if equal {
			next++
		}
		if ahead[next]++; next > 0 && strings.HasPrefix(id, prefixes[next-1]) {
			w.routes[next-1] = append(w.routes[next-1], scanRoute(string(line)))
		}
		return nil
	})
	if err == nil && lines < w.length {
		err = fmt.Errorf("got %d of %d routes", lines, w.length)
	}
	offset := w.offset
	for i := range prefixes {
		offset += ahead[i]
		w.places[i] = span{offset, len(w.routes[i])}
	}
	return err
}
