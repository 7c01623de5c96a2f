// Package skipper reads the routes that a Skipper serves, to tell whether a plan has reached it.
package skipper

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
)

const maxRoutes = 1_000_000

// Fetch reads one state of the routes of the Skipper whose support listener is at baseURL.
//
// It asks for all routes at once. Skipper puts no cap on limit, and answers from one table however busy it is.
//
// It asks for text, which Skipper streams, and in which each route stands alone in any range of them. Anyone's route
// could spoil JSON: Skipper builds all of that in memory first, and answers 500 if one number has 311 digits.
func Fetch(ctx context.Context, client *http.Client, baseURL string) (*Table, error) {
	address := strings.TrimSuffix(baseURL, "/") + "/routes?nopretty&limit=" + strconv.Itoa(maxRoutes)
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Accept", "text/plain")
	response, err := client.Do(request)
	if err != nil {
		return nil, err
	}
	defer func() { _ = response.Body.Close() }()

	total, noCount := strconv.Atoi(response.Header.Get("X-Count"))
	switch {
	case response.StatusCode != http.StatusOK:
		return nil, fmt.Errorf("got status %d: name Skipper's support listener, by default port 9911", response.StatusCode)
	case noCount != nil || !strings.HasPrefix(response.Header.Get("Content-Type"), "text/plain"):
		return nil, errors.New("got no list of routes: name Skipper's support listener, by default port 9911")
	case total > maxRoutes:
		return nil, fmt.Errorf("its %d routes are over the limit of %d", total, maxRoutes)
	}
	routes, err := decodeRoutes(response.Body, total)
	switch {
	case err != nil:
		return nil, err
	case len(routes) < total:
		return nil, fmt.Errorf("got %d of %d routes", len(routes), total)
	}
	return newTable(routes), nil
}

// decodeRoutes takes one route, which is one line, at a time, so that filters and endpoints never pile up in memory.
func decodeRoutes(listing io.Reader, announced int) (routes []route, err error) {
	err = EachLine(listing, func(line []byte) error {
		if len(routes) >= announced {
			return fmt.Errorf("got more than the %d routes announced", announced)
		}
		routes = append(routes, scanRoute(string(line)))
		return nil
	})
	return routes, err
}
