package controller

import (
	"sync"
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/ballast-rollouts/ballast/controller/internal/metrics"
	"github.com/ballast-rollouts/ballast/controller/internal/pass"
	"github.com/ballast-rollouts/ballast/core/kinds"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

// instruments are all that /metrics serves.
type instruments struct {
	registry       *prometheus.Registry
	passDuration   prometheus.Histogram
	errors, panics prometheus.Counter
	leader         prometheus.Gauge
	rollouts       *metrics.Rollouts
	// watching is set once the cache is filled.
	watching atomic.Bool

	mu      sync.Mutex
	running map[types.NamespacedName]time.Time
}

func newInstruments(queueDepth func() int, source metrics.Source) *instruments {
	registry := prometheus.NewRegistry()
	auto := promauto.With(registry)
	m := &instruments{
		registry: registry, rollouts: metrics.NewRollouts(registry, source), running: map[types.NamespacedName]time.Time{},
		passDuration: auto.NewHistogram(prometheus.HistogramOpts{
			Name: "ballast_pass_duration_seconds", Help: "Time of one pass over one Rollout.", Buckets: prometheus.ExponentialBuckets(0.00025, 4, 9),
		}),
		errors: auto.NewCounter(prometheus.CounterOpts{Name: "ballast_errors_total", Help: "Passes that failed."}),
		panics: auto.NewCounter(prometheus.CounterOpts{Name: "ballast_panics_total", Help: "Passes that panicked."}),
		leader: auto.NewGauge(prometheus.GaugeOpts{Name: "ballast_leader", Help: "1 while this replica does the work."}),
	}
	auto.NewGaugeFunc(prometheus.GaugeOpts{Name: "ballast_queue_depth", Help: "Rollouts that wait for a pass."}, func() float64 { return float64(queueDepth()) })
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	return m
}

func (m *instruments) watch(lostEvents func() int64) {
	promauto.With(m.registry).NewCounterFunc(prometheus.CounterOpts{Name: "ballast_events_lost_total", Help: "Events that could not be sent."},
		func() float64 { return float64(lostEvents()) })
	m.registry.MustRegister(m.rollouts)
	m.watching.Store(true)
}

// timePass notes that a pass has begun, and returns the function that ends it.
func (m *instruments) timePass(key types.NamespacedName) func() {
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
func (m *instruments) longestPass() (key types.NamespacedName, age time.Duration) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for candidate, began := range m.running {
		if time.Since(began) > age {
			key, age = candidate, time.Since(began)
		}
	}
	return key, age
}

// caches implements metrics.Source.
type caches struct{ c *controller }

func (s caches) Rollouts() []*v1alpha1.Rollout {
	return k8s.Typed[*v1alpha1.Rollout](s.c.rollouts.List())
}

func (s caches) Owns(rollout *v1alpha1.Rollout) bool { return s.c.owns(rollout) }

func (s caches) ReplicaSet(name types.NamespacedName) *appsv1.ReplicaSet {
	set, _ := s.c.cluster.CachedChild(kinds.ReplicaSet, name).(*appsv1.ReplicaSet)
	return set
}

func (s caches) Routes(rollout types.NamespacedName) []pass.RevisionRoute {
	s.c.mu.Lock()
	defer s.c.mu.Unlock()
	if t := s.c.tracked[rollout]; t != nil {
		return t.memory.RevisionRoutes()
	}
	return nil
}

func (s caches) Freezes() []*v1alpha1.Freeze {
	return k8s.Typed[*v1alpha1.Freeze](s.c.cluster.Cached(kinds.Freeze))
}
