package analysis

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"strconv"
	"time"

	"github.com/expr-lang/expr"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

var (
	timesPlaceholder = regexp.MustCompile(`\{\{ *times\.([^\s{}"\\]+) *\}\}`)
	// wholeTime matches a JSON value that is nothing but a placeholder, and what stands before it.
	wholeTime = regexp.MustCompile(`([:,\[]\s*)"` + timesPlaceholder.String() + `"`)
)

// clock evaluates expressions for times, all at one moment and within one budget.
type clock struct {
	evaluation
	now time.Time
}

func clockAt(now time.Time) *clock {
	return &clock{evaluation{ctx: context.Background(), maxBytes: periodBytes}, now}
}

func (c *clock) read(field, source string) (time.Time, error) {
	now := expr.Function("now", func(...any) (any, error) { return c.now, nil }, new(func() time.Time))
	return evaluate[time.Time](&c.evaluation, field, source, nil, expr.DisableBuiltin("now"), now)
}

// Range is a range query's period.
type Range struct {
	Start, End time.Time
	Step       time.Duration
}

// Period evaluates a range query's expressions.
func Period(query *v1alpha1.RangeQuery, now time.Time) (Range, error) {
	clock := clockAt(now)
	start, startErr := clock.read("rangeQuery.start", query.Start)
	end, endErr := clock.read("rangeQuery.end", query.End)
	period := Range{Start: start, End: end}
	return period, cmp.Or(startErr, endErr, readDuration("rangeQuery.step", cmp.Or(query.Step, "0"), time.Millisecond, &period.Step))
}

// withTimes returns the metric as it was written, with a web request's times filled in. The arguments come
// afterwards, so that none of their values is read for placeholders.
func (m *Metric) withTimes(now time.Time) (v1alpha1.Metric, error) {
	metric := m.source
	if metric.Provider.Web == nil {
		return metric, nil
	}
	web, clock, values := metric.Provider.Web.DeepCopy(), clockAt(now), map[string]string{}
	for _, value := range m.Provider.Web.Times {
		at, err := clock.read("times["+value.Name+"].at", value.At)
		if err != nil {
			return metric, err
		}
		values[value.Name] = formatTime(at, value.Format)
	}
	if body := web.JSONBody; body != nil {
		// YAML has no way to write a placeholder where a number belongs.
		for _, match := range wholeTime.FindAllSubmatch(body.Raw, -1) {
			if value := []byte(values[string(match[2])]); json.Valid(value) {
				body.Raw = bytes.Replace(body.Raw, match[0], append(bytes.Clone(match[1]), value...), 1)
			}
		}
	}
	encoded, err := json.Marshal(web)
	if err != nil {
		return metric, err
	}
	text, err := expand(string(encoded), timesPlaceholder, func(name, _ string) (string, error) {
		if value, ok := values[name]; ok {
			return value, nil
		}
		return "", fmt.Errorf("{{times.%s}} has no value: add it to web.times", name)
	})
	if err != nil {
		return metric, err
	}
	metric.Provider.Web = &v1alpha1.WebMetric{}
	return metric, json.Unmarshal([]byte(text), metric.Provider.Web)
}

// formatTime gives text that needs no escaping in JSON or in a URL.
func formatTime(at time.Time, format v1alpha1.TimeFormat) string {
	switch format {
	case v1alpha1.TimeUnixMilli:
		return strconv.FormatInt(at.UnixMilli(), 10)
	case v1alpha1.TimeRFC3339:
		return at.UTC().Format(time.RFC3339)
	}
	return strconv.FormatInt(at.Unix(), 10)
}
