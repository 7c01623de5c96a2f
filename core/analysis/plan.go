package analysis

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

const (
	defaultErrorLimit    = 4
	defaultRetention     = 10
	defaultNoDataSeconds = 300
	// maxRetained keeps a run's status within what etcd stores.
	maxRetained = 1000
	// maxPlanBytes is more than etcd stores of a run, so only arguments that are used many times can reach it.
	maxPlanBytes = 2 << 20
	noLimit      = -1
)

// Metric is a valid metric with its arguments filled in. Where a secret belongs it has Redacted.
type Metric struct {
	v1alpha1.Metric
	// Secrets holds the secret arguments that it uses, by name.
	Secrets map[string]v1alpha1.SecretKeyRef
	// Job is the decoded spec of a job provider.
	Job batchv1.JobSpec
	// Window is how far back a datadog or cloudWatch provider looks, and RequestTimeout how long datadog may take.
	Window, RequestTimeout time.Duration

	source v1alpha1.Metric
	values map[string]string

	interval, initialDelay, patience                           time.Duration
	count                                                      int32 // 0 is endless
	failureLimit, inconclusiveLimit, errorLimit, successStreak int32
	dryRun                                                     bool
	retention                                                  int
}

// Endless reports whether the metric can only succeed by being terminated.
func (m *Metric) Endless() bool { return m.count == 0 && m.successStreak == 0 }

// Reveal returns the provider with the values of Secrets, and its times, filled in.
func (m *Metric) Reveal(secrets map[string]string, now time.Time) (v1alpha1.MetricProvider, error) {
	timed, err := m.withTimes(now)
	if err != nil {
		return v1alpha1.MetricProvider{}, err
	}
	values := maps.Clone(m.values)
	maps.Copy(values, secrets)
	filled, err := fill(timed, func(name string) (string, error) { return values[name], nil })
	return filled.Provider, err
}

// Plan checks a run's spec and returns its metrics.
func Plan(spec *v1alpha1.AnalysisRunSpec) ([]*Metric, error) {
	switch {
	case len(spec.Metrics) == 0:
		return nil, errors.New("there are no metrics: add one")
	case len(spec.Metrics) > maxMetrics:
		return nil, fmt.Errorf("there are %d metrics, and the limit is %d", len(spec.Metrics), maxMetrics)
	case len(spec.Args) > maxArguments:
		return nil, fmt.Errorf("there are %d arguments, and the limit is %d", len(spec.Args), maxArguments)
	}
	metrics := make([]*Metric, len(spec.Metrics))
	size := 0
	for i, source := range spec.Metrics {
		metrics[i] = &Metric{source: source, Secrets: map[string]v1alpha1.SecretKeyRef{}, values: map[string]string{}}
		if err := metrics[i].prepare(spec.Args); err != nil {
			return nil, fmt.Errorf("metric %q: %w", source.Name, err)
		}
		filled, _ := json.Marshal(metrics[i].Metric) // it came from JSON
		if size += len(filled); size > maxPlanBytes {
			return nil, errors.New("with their arguments filled in, the metrics are larger than the limit of 2 MiB")
		}
	}
	return metrics, applyOptions(spec.MetricOptions, metrics)
}

func (m *Metric) prepare(args []v1alpha1.Argument) (err error) {
	lookup := func(name string) (string, error) {
		i := slices.IndexFunc(args, func(a v1alpha1.Argument) bool { return a.Name == name })
		switch {
		case i >= 0 && secretOf(args[i]) != nil:
			m.Secrets[name] = *secretOf(args[i])
			return Redacted, nil
		case i >= 0 && args[i].Value != nil:
			m.values[name] = *args[i].Value
			return *args[i].Value, nil
		}
		return "", fmt.Errorf("{{args.%s}} has no value: add it to args", name)
	}

	// Only requests may hold a secret: anything else would show it in status or in a Job.
	public := m.source
	public.Provider = v1alpha1.MetricProvider{Job: public.Provider.Job}
	if _, err := fill(public, lookup); err != nil {
		return err
	}
	if len(m.Secrets) > 0 {
		return fmt.Errorf("the argument %q is a secret, which only a provider's request can hold; in a Job, use env.valueFrom.secretKeyRef", slices.Min(slices.Collect(maps.Keys(m.Secrets))))
	}
	if m.Metric, err = fill(m.source, lookup); err != nil {
		return err
	}
	return cmp.Or(checkSpelling(m.source, args), m.readSchedule(), traitsOf(m.Provider).check(m), checkConditions(&m.Metric))
}

func (m *Metric) readSchedule() error {
	m.errorLimit, m.patience = defaultErrorLimit, time.Duration(ptr.Deref(m.NoDataSeconds, defaultNoDataSeconds))*time.Second
	err := cmp.Or(
		readDuration("interval", m.Interval, time.Second, &m.interval),
		readDuration("initialDelay", m.InitialDelay, 0, &m.initialDelay),
		readCount("count", m.Count, 0, &m.count),
		readCount("failureLimit", m.FailureLimit, noLimit, &m.failureLimit),
		readCount("inconclusiveLimit", m.InconclusiveLimit, 0, &m.inconclusiveLimit),
		readCount("consecutiveErrorLimit", m.ConsecutiveErrorLimit, 0, &m.errorLimit),
		readCount("consecutiveSuccessLimit", m.ConsecutiveSuccessLimit, 0, &m.successStreak),
	)
	if m.count == 0 && m.interval == 0 {
		m.count = 1
	}
	switch {
	case err != nil:
		return err
	case m.count > 1 && m.interval == 0:
		return errors.New("a count above 1 needs an interval")
	case m.count > 0 && m.successStreak > m.count:
		return fmt.Errorf("consecutiveSuccessLimit %d can never be reached with count %d: raise count", m.successStreak, m.count)
	case m.failureLimit == noLimit && m.successStreak == 0:
		return errors.New("failureLimit -1 needs a consecutiveSuccessLimit, or nothing would decide")
	}
	return nil
}

func readDuration(field, text string, least time.Duration, into *time.Duration) (err error) {
	if text == "" {
		return nil
	}
	if *into, err = time.ParseDuration(text); err != nil || *into < least {
		return fmt.Errorf("%s is %.40q: use a duration of at least %s, such as 30s or 5m", field, text, least)
	}
	return nil
}

func readCount(field string, value *intstr.IntOrString, least int64, into *int32) error {
	if value == nil {
		return nil
	}
	n, err := strconv.ParseInt(value.String(), 10, 32)
	if err != nil || n < least {
		return fmt.Errorf("%s is %.40q: use a whole number of at least %d", field, value.String(), least)
	}
	*into = int32(n)
	return nil
}

func applyOptions(options v1alpha1.MetricOptions, metrics []*Metric) error {
	each := func(field, pattern string, apply func(*Metric)) error {
		selects, found := selector(pattern), false
		for _, metric := range metrics {
			if selects(metric.Name) {
				apply(metric)
				found = true
			}
		}
		if !found {
			return fmt.Errorf("%s: %q matches no metric: use a metric's name, or a regular expression for the whole name", field, pattern)
		}
		return nil
	}
	for _, rule := range options.DryRun {
		if err := each("dryRun", rule.MetricName, func(m *Metric) { m.dryRun = true }); err != nil {
			return err
		}
	}
	for _, rule := range options.MeasurementRetention {
		if err := each("measurementRetention", rule.MetricName, func(m *Metric) { m.retention = cmp.Or(m.retention, int(rule.Limit)) }); err != nil {
			return err
		}
	}
	retained := 0
	for _, metric := range metrics {
		metric.retention = cmp.Or(metric.retention, defaultRetention)
		retained += metric.retention
	}
	if retained > maxRetained {
		return fmt.Errorf("measurementRetention keeps %d measurements in all, and the limit is %d", retained, maxRetained)
	}
	return nil
}

// Selects reports whether a metricName applies to any of the metrics.
func Selects(metricName string, metrics []v1alpha1.Metric) bool {
	selects := selector(metricName)
	return slices.ContainsFunc(metrics, func(m v1alpha1.Metric) bool { return selects(m.Name) })
}

// selector returns the test for a metricName: a name, or a regular expression for whole names.
func selector(pattern string) func(name string) bool {
	expression, err := regexp.Compile(`^(?:` + pattern + `)$`)
	return func(name string) bool { return name == pattern || err == nil && expression.MatchString(name) }
}
