package controller

import (
	"sync"
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"k8s.io/apimachinery/pkg/types"

	"github.com/ballast-rollouts/ballast/controller/internal/kube"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

type metrics struct {
	registry       *prometheus.Registry
	passDuration   prometheus.Histogram
	errors, panics prometheus.Counter
	leader         prometheus.Gauge
	// rollouts is set once the cache is filled.
	rollouts atomic.Pointer[func() []*v1alpha1.Rollout]

	mu       sync.Mutex
	switches map[types.NamespacedName]float64
	running  map[types.NamespacedName]time.Time
}

func newMetrics(queueDepth func() int) *metrics {
	registry := prometheus.NewRegistry()
	auto := promauto.With(registry)
	m := &metrics{
		registry: registry, switches: map[types.NamespacedName]float64{}, running: map[types.NamespacedName]time.Time{},
		passDuration: auto.NewHistogram(prometheus.HistogramOpts{
			Name: "ballast_pass_duration_seconds", Help: "Time of one pass over one Rollout.", Buckets: prometheus.ExponentialBuckets(0.00025, 4, 9),
		}),
		errors: auto.NewCounter(prometheus.CounterOpts{Name: "ballast_errors_total", Help: "Passes that failed."}),
		panics: auto.NewCounter(prometheus.CounterOpts{Name: "ballast_panics_total", Help: "Passes that panicked."}),
		leader: auto.NewGauge(prometheus.GaugeOpts{Name: "ballast_leader", Help: "1 while this replica does the work."}),
	}
	auto.NewGaugeFunc(prometheus.GaugeOpts{Name: "ballast_queue_depth", Help: "Rollouts that wait for a pass."}, func() float64 { return float64(queueDepth()) })
	registry.MustRegister(m, collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	return m
}

func (m *metrics) watch(rollouts func() []*v1alpha1.Rollout, lostEvents func() int64) {
	promauto.With(m.registry).NewCounterFunc(prometheus.CounterOpts{Name: "ballast_events_lost_total", Help: "Events that could not be sent."},
		func() float64 { return float64(lostEvents()) })
	m.rollouts.Store(&rollouts)
}

// timePass notes that a pass has begun, and returns the function that ends it.
func (m *metrics) timePass(key types.NamespacedName) func() {
	began := time.Now()
	m.mu.Lock()
	defer m.mu.Unlock()
	m.running[key] = began
	return func() {
		m.passDuration.Observe(time.Since(began).Seconds())
		m.mu.Lock()
		defer m.mu.Unlock()
		delete(m.running, key)
	}
}

// longestPass returns the pass under way that began first.
func (m *metrics) longestPass() (key types.NamespacedName, age time.Duration) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for candidate, began := range m.running {
		if time.Since(began) > age {
			key, age = candidate, time.Since(began)
		}
	}
	return key, age
}

func (m *metrics) countSwitch(key types.NamespacedName) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.switches[key]++
}

func (m *metrics) forget(key types.NamespacedName) {
	m.mu.Lock()
	defer m.mu.Unlock()
	delete(m.switches, key)
}

var (
	phaseMetric    = prometheus.NewDesc("ballast_rollout_phase", "1 for the Rollout's current phase.", []string{"namespace", "rollout", "phase"}, nil)
	switchesMetric = prometheus.NewDesc("ballast_traffic_switches_total", "Changes of the weights.", []string{"namespace", "rollout"}, nil)

	revisionMetrics = []struct {
		desc  *prometheus.Desc
		value func(*v1alpha1.RevisionTraffic) float64
	}{
		{revisionDesc("desired_weight", "Percentage of requests that the revision should get."), func(r *v1alpha1.RevisionTraffic) float64 { return r.DesiredWeight }},
		{revisionDesc("weight", "Percentage of requests that the route gives the revision."), func(r *v1alpha1.RevisionTraffic) float64 { return r.Weight }},
		{revisionDesc("replicas", "Pods that the revision should have."), func(r *v1alpha1.RevisionTraffic) float64 { return float64(r.Replicas) }},
		{revisionDesc("ready_replicas", "Pods that can take requests."), func(r *v1alpha1.RevisionTraffic) float64 { return float64(r.ReadyReplicas) }},
		{revisionDesc("ready", "1 if the revision has pods and all are ready."), func(r *v1alpha1.RevisionTraffic) float64 {
			if r.Replicas > 0 && r.ReadyReplicas >= r.Replicas {
				return 1
			}
			return 0
		}},
	}
)

func revisionDesc(name, help string) *prometheus.Desc {
	return prometheus.NewDesc("ballast_revision_"+name, help, []string{"namespace", "rollout", "revision"}, nil)
}

// Describe implements prometheus.Collector.
func (m *metrics) Describe(descs chan<- *prometheus.Desc) {
	descs <- phaseMetric
	descs <- switchesMetric
	for _, metric := range revisionMetrics {
		descs <- metric.desc
	}
}

// Collect reads the Rollouts' series from their status at each scrape, so none outlives its object.
func (m *metrics) Collect(series chan<- prometheus.Metric) {
	rollouts := m.rollouts.Load()
	if rollouts == nil {
		return
	}
	for _, rollout := range (*rollouts)() {
		m.mu.Lock()
		switches := m.switches[kube.KeyOf(rollout)]
		m.mu.Unlock()
		series <- prometheus.MustNewConstMetric(switchesMetric, prometheus.CounterValue, switches, rollout.Namespace, rollout.Name)
		if phase := rollout.Status.Phase; phase != "" {
			series <- prometheus.MustNewConstMetric(phaseMetric, prometheus.GaugeValue, 1, rollout.Namespace, rollout.Name, string(phase))
		}
		for i := range rollout.Status.Traffic {
			revision := &rollout.Status.Traffic[i]
			for _, metric := range revisionMetrics {
				series <- prometheus.MustNewConstMetric(metric.desc, prometheus.GaugeValue, metric.value(revision), rollout.Namespace, rollout.Name, revision.PodTemplateHash)
			}
		}
	}
}
