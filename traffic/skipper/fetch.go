// Package skipper reads the routes that a Skipper serves, to tell whether a plan has reached it.
package skipper

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
)

const (
	maxRoutes = 1_000_000
	maxBytes  = 512 << 20
)

// Fetch reads one state of the routes of the Skipper whose support listener is at baseURL.
//
// It asks for all routes at once. Skipper puts no cap on limit, and answers from one table however busy it is.
func Fetch(ctx context.Context, client *http.Client, baseURL string) (*Table, error) {
	address := strings.TrimSuffix(baseURL, "/") + "/routes?limit=" + strconv.Itoa(maxRoutes)
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Accept", "application/json")
	response, err := client.Do(request)
	if err != nil {
		return nil, err
	}
	defer func() { _ = response.Body.Close() }()

	total, noCount := strconv.Atoi(response.Header.Get("X-Count"))
	switch {
	case response.StatusCode != http.StatusOK:
		return nil, fmt.Errorf("got status %d: name Skipper's support listener, by default port 9911", response.StatusCode)
	case noCount != nil || !strings.HasPrefix(response.Header.Get("Content-Type"), "application/json"):
		return nil, errors.New("got no list of routes in JSON: name Skipper's support listener, by default port 9911")
	case total > maxRoutes:
		return nil, fmt.Errorf("its %d routes are over the limit of %d", total, maxRoutes)
	}

	body := &io.LimitedReader{R: response.Body, N: maxBytes}
	routes, err := decodeRoutes(body, total)
	switch {
	case body.N == 0:
		return nil, fmt.Errorf("its routes are over the limit of %d MiB", maxBytes>>20)
	case err != nil:
		return nil, err
	case len(routes) < total:
		return nil, fmt.Errorf("got %d of %d routes", len(routes), total)
	}
	return newTable(routes), nil
}

// decodeRoutes takes one route at a time, so that lists of endpoints never pile up in memory.
func decodeRoutes(listing io.Reader, announced int) ([]route, error) {
	decoder := json.NewDecoder(listing)
	if _, err := decoder.Token(); err != nil {
		return nil, err
	}
	var routes []route
	for decoder.More() {
		if len(routes) >= announced {
			return nil, fmt.Errorf("got more than the %d routes announced", announced)
		}
		var listed listedRoute
		if err := decoder.Decode(&listed); err != nil {
			return nil, err
		}
		routes = append(routes, listed.essence())
	}
	_, err := decoder.Token()
	return routes, err
}
