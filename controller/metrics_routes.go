package controller

import (
	"maps"
	"slices"

	"github.com/prometheus/client_golang/prometheus"
)

var routeMetric = prometheus.NewDesc("ballast_revision_route_start_time_seconds",
	"Since when Skipper's route of this id has led to the revision.", []string{"namespace", "rollout", "revision", "route", "via"}, nil)

// routeMetrics let a query find a revision's series among Skipper's, by the label route.
type routeMetrics struct{ c *controller }

// Describe implements prometheus.Collector.
func (routeMetrics) Describe(descs chan<- *prometheus.Desc) { descs <- routeMetric }

// Collect implements prometheus.Collector.
func (m routeMetrics) Collect(series chan<- prometheus.Metric) {
	m.c.mu.Lock()
	all := slices.Collect(maps.Values(m.c.tracked))
	m.c.mu.Unlock()
	for _, t := range all {
		for _, route := range t.memory.RevisionRoutes() {
			series <- prometheus.MustNewConstMetric(routeMetric, prometheus.GaugeValue, float64(route.Since.UnixMilli())/1000,
				t.key.Namespace, t.key.Name, route.Revision, route.Route, string(route.Via))
		}
	}
}
