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
	// maxJSONBytes bounds the memory for one route, which JSON's decoder holds whole.
	maxJSONBytes = 64 << 20
)

// format is one of the two in which Skipper lists routes.
type format struct {
	contentType string
	decode      func(listing io.Reader, announced int) ([]route, error)
}

var (
	asJSON = format{"application/json", decodeRoutes}
	asText = format{"text/plain", decodeText}

	errNotAsJSON = errors.New("its routes cannot be listed in JSON")
)

// Fetch reads one state of the routes of the Skipper whose support listener is at baseURL.
//
// It asks for all routes at once. Skipper puts no cap on limit, and answers from one table however busy it is.
//
// Anyone's route can spoil a listing in JSON, by its size or by a number of 311 digits, which is infinite. The same
// range is then read as text, in which each route stands alone. So any number of such routes costs one more request.
func Fetch(ctx context.Context, client *http.Client, baseURL string) (*Table, error) {
	address := strings.TrimSuffix(baseURL, "/") + "/routes?nopretty&limit=" + strconv.Itoa(maxRoutes)
	routes, err := list(ctx, client, address, asJSON)
	if errors.Is(err, errNotAsJSON) {
		routes, err = list(ctx, client, address, asText)
	}
	if err != nil {
		return nil, err
	}
	return newTable(routes), nil
}

func list(ctx context.Context, client *http.Client, address string, format format) ([]route, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Accept", format.contentType)
	response, err := client.Do(request)
	if err != nil {
		return nil, err
	}
	defer func() { _ = response.Body.Close() }()

	total, noCount := strconv.Atoi(response.Header.Get("X-Count"))
	switch {
	case response.StatusCode == http.StatusInternalServerError && format.contentType == asJSON.contentType:
		return nil, errNotAsJSON
	case response.StatusCode != http.StatusOK:
		return nil, fmt.Errorf("got status %d: name Skipper's support listener, by default port 9911", response.StatusCode)
	case noCount != nil || !strings.HasPrefix(response.Header.Get("Content-Type"), format.contentType):
		return nil, errors.New("got no list of routes: name Skipper's support listener, by default port 9911")
	case total > maxRoutes:
		return nil, fmt.Errorf("its %d routes are over the limit of %d", total, maxRoutes)
	}
	routes, err := format.decode(response.Body, total)
	if err == nil && len(routes) < total {
		err = fmt.Errorf("got %d of %d routes", len(routes), total)
	}
	return routes, err
}

func tooManyRoutes(announced int) error {
	return fmt.Errorf("got more than the %d routes announced", announced)
}

// decodeRoutes takes one route at a time, so that lists of endpoints never pile up in memory.
func decodeRoutes(listing io.Reader, announced int) (routes []route, err error) {
	limited := &io.LimitedReader{R: listing, N: maxJSONBytes}
	defer func() {
		if limited.N == 0 {
			err = errNotAsJSON
		}
	}()
	decoder := json.NewDecoder(limited)
	if _, err := decoder.Token(); err != nil {
		return nil, err
	}
	for decoder.More() {
		if len(routes) >= announced {
			return nil, tooManyRoutes(announced)
		}
		var listed listedRoute
		if err := decoder.Decode(&listed); err != nil {
			return nil, err
		}
		routes = append(routes, listed.essence())
	}
	_, err = decoder.Token()
	return routes, err
}
