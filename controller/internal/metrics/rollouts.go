// Package metrics makes Prometheus series of Rollouts. Nearly all are read from status at each scrape, so a new leader has the
// same ones and none outlives its object. What can come and go between two scrapes stays for pass.Linger.
package metrics

import (
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/ballast-rollouts/ballast/controller/internal/kube"
	"github.com/ballast-rollouts/ballast/controller/internal/pass"
	"github.com/ballast-rollouts/ballast/core/event"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

// Source is the leader's caches. No method may wait for the API server.
type Source interface {
	// Rollouts returns those of other controllers too.
	Rollouts() []*v1alpha1.Rollout
	Owns(*v1alpha1.Rollout) bool
	// ReplicaSet returns nil if there is none.
	ReplicaSet(name types.NamespacedName) *appsv1.ReplicaSet
	Routes(rollout types.NamespacedName) []pass.RevisionRoute
	Freezes() []*v1alpha1.Freeze
}

// Rollouts is a prometheus.Collector, to be registered once its source is filled.
type Rollouts struct {
	source           Source
	switches, aborts *prometheus.CounterVec

	mu       sync.Mutex
	recorded map[types.NamespacedName]recorded
}

// recorded is what a Rollout's status does not keep.
type recorded struct {
	switches float64
	// aborted outlasts the next release, which a pipeline may apply at once. It is replaced, never changed.
	aborted []evidence
}

// unknownCause is for a change that nobody has asked Ballast for, such as an edit of its route.
const unknownCause = "unknown"

var causes = []v1alpha1.Agent{
	v1alpha1.ByPerson, v1alpha1.ByStep, v1alpha1.ByGuard, v1alpha1.ByAnalysis, v1alpha1.ByFailover, v1alpha1.ByDeadline, v1alpha1.ByLeader, unknownCause,
}

func causeOf(origin v1alpha1.Origin) string {
	if origin.By == "" {
		return unknownCause
	}
	return string(origin.By)
}

// NewRollouts registers the counters by cause at once, and at 0: increase() misses the first of a series that begins at 1.
func NewRollouts(registry prometheus.Registerer, source Source) *Rollouts {
	byCause := func(name, help string) *prometheus.CounterVec {
		counters := promauto.With(registry).NewCounterVec(prometheus.CounterOpts{Name: name, Help: help}, []string{"cause"})
		for _, cause := range causes {
			counters.WithLabelValues(string(cause))
		}
		return counters
	}
	return &Rollouts{
		source: source, recorded: map[types.NamespacedName]recorded{},
		switches: byCause("ballast_switches_total", "Changes of the weights, of all Rollouts."),
		aborts:   byCause("ballast_aborts_total", "Aborted releases, of all Rollouts."),
	}
}

// Record counts what a status that has just been stored has made true.
func (r *Rollouts) Record(rollout *v1alpha1.Rollout, events []event.Event, notifications []event.Notification) {
	key, status := kube.KeyOf(rollout), &rollout.Status
	r.mu.Lock()
	defer r.mu.Unlock()
	kept := r.recorded[key]
	for _, e := range events {
		if e.Reason == event.TrafficSwitched {
			r.switches.WithLabelValues(causeOf(status.History[len(status.History)-1].Origin)).Inc()
			kept.switches++
			r.recorded[key] = kept
		}
	}
	for _, n := range notifications {
		if n.Type == v1alpha1.ReleaseAborted {
			r.aborts.WithLabelValues(causeOf(n.Origin)).Inc()
			if n.Guard != nil {
				kept.aborted = withEvidence(kept.aborted, evidence{n.Revision.Hash, time.Now(), status.Guard})
				r.recorded[key] = kept
			}
		}
	}
}

// Forget is for a Rollout that is gone.
func (r *Rollouts) Forget(key types.NamespacedName) {
	r.mu.Lock()
	defer r.mu.Unlock()
	delete(r.recorded, key)
}

// Describe implements prometheus.Collector, as an unchecked one.
func (*Rollouts) Describe(chan<- *prometheus.Desc) {}

// Collect implements prometheus.Collector.
func (r *Rollouts) Collect(series chan<- prometheus.Metric) {
	rollouts, since := r.source.Rollouts(), time.Now().Add(-pass.Linger)
	for _, rollout := range rollouts {
		if !r.source.Owns(rollout) {
			continue
		}
		r.mu.Lock()
		s := scrape{Rollout: rollout, source: r.source, recorded: r.recorded[kube.KeyOf(rollout)], since: since, series: series}
		r.mu.Unlock()
		s.phase()
		s.revisions()
		s.routes()
		s.switches()
		s.releases()
		s.guard()
	}
	r.collectAssignments(series, rollouts)
	r.collectFreezes(series)
}

// scrape makes the series of one Rollout.
type scrape struct {
	*v1alpha1.Rollout
	source   Source
	recorded recorded
	// since is the earliest time that still shows.
	since  time.Time
	series chan<- prometheus.Metric
}

func rolloutDesc(name, help string, labels ...string) *prometheus.Desc {
	return prometheus.NewDesc(name, help, append([]string{"namespace", "rollout"}, labels...), nil)
}

// gauge takes the labels that follow namespace and rollout.
func (s *scrape) gauge(desc *prometheus.Desc, value float64, labels ...string) {
	metric, err := prometheus.NewConstMetric(desc, prometheus.GaugeValue, value, append([]string{s.Namespace, s.Name}, labels...)...)
	if err != nil { // a user's text that is not UTF-8
		metric = prometheus.NewInvalidMetric(desc, err)
	}
	s.series <- metric
}

func seconds(t time.Time) float64 { return float64(t.UnixMilli()) / 1000 }

func oneIf(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}
