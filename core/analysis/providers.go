package analysis

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

// ErrUnsupportedProvider is the error of a metric that nothing can measure.
var ErrUnsupportedProvider = errors.New("its provider is not supported: use prometheus, datadog, newRelic, cloudWatch, web or job")

// traits are what there is to know of a provider before it is asked.
type traits struct {
	// check refuses what the CRD cannot, since it may come from an argument. parsed are the fields in which not any text will do.
	check  func(*Metric) error
	parsed []any
	// shown is the request, which status has under the key shownAs.
	shownAs, shown string
	// unordered says that a list has one number for each series, in no fixed order.
	unordered bool
}

func traitsOf(provider v1alpha1.MetricProvider) traits {
	switch {
	case provider.Prometheus != nil:
		p := provider.Prometheus
		return traits{check: checkPrometheus, parsed: []any{p.RangeQuery, sigv4Of(p.HTTPOptions).Region}, shownAs: "ResolvedPrometheusQuery", shown: p.Query, unordered: p.RangeQuery == nil}
	case provider.Web != nil:
		p := provider.Web
		return traits{check: checkWeb, parsed: []any{p.Times, sigv4Of(p.HTTPOptions).Region}, shownAs: "ResolvedWebURL", shown: p.URL}
	case provider.Datadog != nil:
		p := provider.Datadog
		return traits{check: checkDatadog, parsed: []any{p.Interval, p.RequestTimeout}, shownAs: "ResolvedDatadogQuery", shown: datadogQuery(p), unordered: true}
	case provider.NewRelic != nil:
		return traits{check: func(*Metric) error { return nil }, shownAs: "ResolvedNewRelicQuery", shown: provider.NewRelic.Query}
	case provider.CloudWatch != nil:
		return traits{check: checkCloudWatch, parsed: []any{provider.CloudWatch.Interval, provider.CloudWatch.Region}}
	case provider.Job != nil:
		return traits{check: checkJob}
	}
	return traits{check: func(*Metric) error { return ErrUnsupportedProvider }}
}

// Parsed returns the parts of a metric that Plan can judge only with the real values of their arguments.
// In the rest, the number 1 does for any.
func Parsed(metric v1alpha1.Metric) []any {
	parsed := traitsOf(metric.Provider).parsed
	metric.Provider = v1alpha1.MetricProvider{}
	return append(parsed, metric)
}

func checkPrometheus(m *Metric) (err error) {
	if period := m.Provider.Prometheus.RangeQuery; period != nil {
		_, err = Period(period, time.Time{})
	}
	return cmp.Or(checkAuthentication(m.Provider.Prometheus.HTTPOptions), err)
}

func checkWeb(m *Metric) error {
	_, err := m.withTimes(time.Time{})
	return cmp.Or(checkAuthentication(m.Provider.Web.HTTPOptions), checkJSONPath(m.Provider.Web.JSONPath), err)
}

const (
	defaultWindow         = "5m"
	defaultRequestTimeout = "10s"
	maxRequestTimeout     = 5 * time.Minute
)

func checkDatadog(m *Metric) error {
	datadog := m.Provider.Datadog
	err := cmp.Or(
		readDuration("datadog.interval", cmp.Or(datadog.Interval, defaultWindow), time.Second, &m.Window),
		readDuration("datadog.requestTimeout", cmp.Or(datadog.RequestTimeout, defaultRequestTimeout), time.Millisecond, &m.RequestTimeout),
	)
	if m.RequestTimeout > maxRequestTimeout {
		return fmt.Errorf("datadog.requestTimeout is %s: use at most 5m", m.RequestTimeout)
	}
	return err
}

func datadogQuery(datadog *v1alpha1.DatadogMetric) string {
	parts := []string{datadog.Query, datadog.Formula}
	for _, name := range slices.Sorted(maps.Keys(datadog.Queries)) {
		parts = append(parts, name+" = "+datadog.Queries[name])
	}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "; ")
}

func checkCloudWatch(m *Metric) error {
	cloudWatch := m.Provider.CloudWatch
	err := cmp.Or(readDuration("cloudWatch.interval", cmp.Or(cloudWatch.Interval, defaultWindow), time.Second, &m.Window), CheckRegion("cloudWatch.region", cloudWatch.Region))
	for i, query := range cloudWatch.MetricDataQueries {
		field := fmt.Sprintf("cloudWatch.metricDataQueries[%d]", i)
		if err = cmp.Or(err, readCount(field+".period", query.Period, 1, new(int32))); query.MetricStat != nil {
			err = cmp.Or(err, readCount(field+".metricStat.period", &query.MetricStat.Period, 1, new(int32)))
		}
	}
	return err
}

func checkJob(m *Metric) error {
	if m.SuccessCondition != "" || m.FailureCondition != "" || m.OnNoData != "" {
		return errors.New("a Job's exit code is its verdict: remove successCondition, failureCondition and onNoData")
	}
	if err := decodeJob(m.Provider.Job.Spec.Raw, &m.Job); err != nil {
		return fmt.Errorf("provider.job.spec is not a Job's spec: %w", err)
	}
	return nil
}

func checkAuthentication(options v1alpha1.HTTPOptions) error {
	isAuthorization := func(header v1alpha1.HTTPHeader) bool { return strings.EqualFold(header.Key, "Authorization") }
	if auth := options.Authentication; auth != nil && *auth != (v1alpha1.Authentication{}) && slices.ContainsFunc(options.Headers, isAuthorization) {
		return errors.New("authentication would replace the header Authorization: remove one of them")
	}
	return CheckRegion("sigv4.region", sigv4Of(options).Region)
}

func sigv4Of(options v1alpha1.HTTPOptions) v1alpha1.Sigv4 {
	if auth := options.Authentication; auth != nil && auth.Sigv4 != nil {
		return *auth.Sigv4
	}
	return v1alpha1.Sigv4{}
}

// awsRegion is narrow because a region becomes part of a host: monitoring.s3-us-west-1.amazonaws.com would be anyone's bucket.
var awsRegion = regexp.MustCompile(`^[a-z]{2,4}(-[a-z]+){1,2}-[0-9]{1,2}$`)

// CheckRegion refuses text that is not the name of an AWS region, unless it is empty.
func CheckRegion(field, region string) error {
	if region != "" && !awsRegion.MatchString(region) {
		return fmt.Errorf("%s is %.40q: use the name of a region, such as eu-central-1", field, region)
	}
	return nil
}
