package fleet

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/ballast-rollouts/ballast/core/compare"
	"github.com/ballast-rollouts/ballast/traffic/skipper"
)

// maxMetricsBytes is far above what 10,000 busy routes make. The text is never held in memory.
const maxMetricsBytes = 1 << 30

var (
	errNoMetric = errors.New("it lacks the metric skipper_serve_route_duration_seconds: start it with -metrics-flavour=prometheus -serve-route-metrics, or for errors alone -serve-route-counter")
	errNoCode   = errors.New("its metrics lack the status code: start it with -serve-status-code-metric, or for errors alone -serve-route-counter")
)

// detail is how much a Skipper's metrics say of its routes' answers.
type detail int

const (
	// Before its first request a Skipper shows no such series, whatever its flags.
	unknownDetail detail = iota
	errorsOnly
	errorsAndLatency
)

// counters are what one Skipper has counted since it started.
type counters struct {
	// started tells one life of the Skipper from the next. It is empty without its runtime metrics.
	started string
	routes  map[string]*compare.Sample
	detail  detail
}

// fetchCounters reads a Skipper's counters for some route ids.
func fetchCounters(ctx context.Context, client *http.Client, skipperURL string, ids []string) (counters, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, strings.TrimSuffix(skipperURL, "/")+"/metrics", nil)
	if err != nil {
		return counters{}, err
	}
	request.Header.Set("Accept", "text/plain")
	response, err := client.Do(request)
	if err != nil {
		return counters{}, err
	}
	defer func() { _ = response.Body.Close() }()

	// Skipper's default flavour answers with JSON, or with 404 while it has nothing to show.
	switch {
	case response.StatusCode != http.StatusOK && response.StatusCode != http.StatusNotFound:
		return counters{}, fmt.Errorf("/metrics answered %d", response.StatusCode)
	case response.StatusCode == http.StatusNotFound || !strings.HasPrefix(response.Header.Get("Content-Type"), "text/plain"):
		return counters{}, errNoMetric
	}
	return parseCounters(http.MaxBytesReader(nil, response.Body, maxMetricsBytes), ids)
}

// parseCounters streams Prometheus' text format. Its own parser would build every series of every route.
// Names are matched by their end, as -metrics-prefix changes their start.
func parseCounters(text io.Reader, ids []string) (counters, error) {
	timed, untimed := make(map[string]*compare.Sample, len(ids)), make(map[string]*compare.Sample, len(ids))
	for _, id := range ids {
		timed[id], untimed[id] = &compare.Sample{}, &compare.Sample{}
	}
	var started string
	var hasServed, hasHistogram, hasCodes, hasCounter bool
	err := skipper.EachLine(text, func(line []byte) error {
		end := bytes.IndexAny(line, "{ ")
		if end <= 0 || line[0] == '#' {
			return nil
		}
		name, value := line[:end], line[bytes.LastIndexByte(line, ' ')+1:]
		if _, part, ok := bytes.Cut(name, []byte("_serve_route_duration_seconds_")); ok {
			if !hasHistogram { // its series all have the same labels
				hasHistogram, hasCodes = true, len(label(line, "code")) > 0
			}
			if route := timed[string(label(line, "route"))]; route != nil && hasCodes {
				return addSeries(route, string(part), line, string(value))
			}
		} else if bytes.HasSuffix(name, []byte("_serve_route_count")) {
			hasCounter = true
			if route := untimed[string(label(line, "route"))]; route != nil {
				return addSeries(route, "count", line, string(value))
			}
		} else if bytes.HasSuffix(name, []byte("_route_lookup_duration_seconds_count")) {
			hasServed = hasServed || string(value) != "0"
		} else if string(name) == "process_start_time_seconds" {
			started = string(value)
		}
		return nil
	})
	switch {
	case err != nil:
		return counters{}, err
	case hasCodes:
		return counters{started, timed, errorsAndLatency}, nil
	case hasCounter:
		return counters{started, untimed, errorsOnly}, nil
	case hasHistogram:
		return counters{}, errNoCode
	case hasServed:
		return counters{}, errNoMetric
	}
	return counters{started, timed, unknownDetail}, nil
}

// label returns a label's value. None that is asked for can hold a quote.
func label(line []byte, name string) []byte {
	_, rest, found := bytes.Cut(line, []byte(","+name+`="`))
	if !found {
		_, rest, _ = bytes.Cut(line, []byte("{"+name+`="`))
	}
	value, _, _ := bytes.Cut(rest, []byte(`"`))
	return value
}

// addSeries adds one line of a route's histogram: its count, its sum or a bucket, for one code and method.
func addSeries(route *compare.Sample, part string, line []byte, valueText string) error {
	value, err := strconv.ParseFloat(valueText, 64)
	if err != nil || !(value >= 0 && value < 1<<53) {
		return fmt.Errorf("/metrics has a bad value in %.200q", line)
	}
	code := label(line, "code")
	if len(code) == 0 {
		return errNoCode
	}
	failed := code[0] == '5'
	switch {
	case part == "count":
		route.Requests += int64(value)
		if failed {
			route.Errors += int64(value)
		}
	case part == "sum" && !failed:
		route.Seconds += value
	case part == "bucket" && !failed:
		bound, err := strconv.ParseFloat(string(label(line, "le")), 64)
		if err != nil || !(bound >= 0) {
			return fmt.Errorf("/metrics has a bad bucket in %.200q", line)
		}
		if math.IsInf(bound, 1) {
			break
		}
		i, known := slices.BinarySearchFunc(route.Buckets, bound, func(b compare.Bucket, bound float64) int { return cmp.Compare(b.Bound, bound) })
		if !known {
			route.Buckets = slices.Insert(route.Buckets, i, compare.Bucket{Bound: bound})
		}
		route.Buckets[i].Count += int64(value)
	}
	return nil
}

// asErrors counts all that some routes have answered as errors.
func (c counters) asErrors(ids []string) {
	for _, id := range ids {
		if route := c.routes[id]; route != nil {
			*route = compare.Sample{Totals: compare.Totals{Requests: route.Requests, Errors: route.Requests}}
		}
	}
}

// since returns what the routes have answered since an earlier reading of them. It reports false if the
// Skipper has restarted in between.
func (c counters) since(earlier counters, ids []string) (compare.Sample, bool) {
	var sum compare.Sample
	for _, id := range ids {
		now, before := c.routes[id], earlier.routes[id]
		if now == nil || before == nil {
			return sum, false
		}
		added, ok := now.Since(*before)
		if !ok {
			return sum, false
		}
		sum = sum.Plus(added)
	}
	return sum, c.started == earlier.started
}
