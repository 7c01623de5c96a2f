// Package skipper reads the routes that a Skipper serves, to tell whether a plan has reached it.
package skipper

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"reflect"
	"strconv"
	"strings"
)

const (
	maxRoutes   = 1_000_000
	maxBytes    = 512 << 20
	maxReadings = 5
)

var errTableChanged = errors.New("the routes kept changing while they were read")

// Fetch reads one state of the routes of the Skipper whose support listener is at baseURL.
//
// It asks for all routes at once, which Skipper answers from one table however busy it is. If it gets
// pages all the same, it reads until two readings in a row agree: Skipper's timestamp does not tell
// apart two tables of the same second.
func Fetch(ctx context.Context, client *http.Client, baseURL string) (*Table, error) {
	address := strings.TrimSuffix(baseURL, "/") + "/routes"
	var previous []route
	for range maxReadings {
		r := reading{client: client, address: address, bytesLeft: maxBytes}
		err := r.all(ctx)
		switch {
		case errors.Is(err, errTableChanged):
		case err != nil:
			return nil, err
		case r.pages == 1 || reflect.DeepEqual(r.routes, previous):
			return newTable(r.routes), nil
		default:
			previous = r.routes
		}
	}
	return nil, errTableChanged
}

// reading is one attempt to read all routes.
type reading struct {
	client    *http.Client
	address   string
	bytesLeft int64

	pages, total int
	timestamp    string
	routes       []route
}

func (r *reading) all(ctx context.Context) error {
	for {
		before := len(r.routes)
		if err := r.page(ctx); err != nil {
			return err
		}
		if len(r.routes) >= r.total {
			return nil
		}
		if len(r.routes) == before {
			return fmt.Errorf("got %d of %d routes", before, r.total)
		}
	}
}

func (r *reading) page(ctx context.Context) error {
	query := url.Values{"limit": {strconv.Itoa(maxRoutes)}}
	if r.pages > 0 {
		query.Set("offset", strconv.Itoa(len(r.routes)))
		query.Set("timestamp", r.timestamp)
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, r.address+"?"+query.Encode(), nil)
	if err != nil {
		return err
	}
	request.Header.Set("Accept", "application/json")
	response, err := r.client.Do(request)
	if err != nil {
		return err
	}
	defer func() { _ = response.Body.Close() }()

	total, noCount := strconv.Atoi(response.Header.Get("X-Count"))
	switch {
	case r.pages > 0 && response.StatusCode == http.StatusBadRequest:
		return errTableChanged
	case response.StatusCode != http.StatusOK:
		return fmt.Errorf("got status %d: name Skipper's support listener, by default port 9911", response.StatusCode)
	case noCount != nil || !strings.HasPrefix(response.Header.Get("Content-Type"), "application/json"):
		return errors.New("got no list of routes in JSON: name Skipper's support listener, by default port 9911")
	case total > maxRoutes:
		return fmt.Errorf("its %d routes are over the limit of %d", total, maxRoutes)
	case r.pages > 0 && total != r.total:
		return errTableChanged
	}
	r.pages++
	r.total, r.timestamp = total, response.Header.Get("X-Timestamp")

	body := &io.LimitedReader{R: response.Body, N: r.bytesLeft}
	err = r.decode(json.NewDecoder(body))
	if r.bytesLeft = body.N; r.bytesLeft == 0 {
		return fmt.Errorf("its routes are over the limit of %d MiB", maxBytes>>20)
	}
	return err
}

// decode takes one route at a time, so that lists of endpoints never pile up in memory.
func (r *reading) decode(decoder *json.Decoder) error {
	if _, err := decoder.Token(); err != nil {
		return err
	}
	for decoder.More() {
		if len(r.routes) >= r.total {
			return fmt.Errorf("got more than the %d routes announced", r.total)
		}
		var listed listedRoute
		if err := decoder.Decode(&listed); err != nil {
			return err
		}
		r.routes = append(r.routes, listed.essence())
	}
	_, err := decoder.Token()
	return err
}
