package metrics

import (
	"fmt"
	"strconv"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/ballast-rollouts/ballast/controller/internal/kube"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

var (
	// The label is not called namespace, which a scrape may replace with one that differs from shard to shard.
	assignedMetric = prometheus.NewDesc("ballast_assigned_rollouts", "Rollouts that name a controller id, and whether this controller takes them.",
		[]string{"rollout_namespace", "controller_id", "taken"}, nil)
	freezeMetric = prometheus.NewDesc("ballast_freeze_valid", "0 if the Freeze has a status.problem, otherwise 1.", []string{"freeze"}, nil)
)

// collectAssignments lets a query find the Rollouts that every controller leaves to another.
func (r *Rollouts) collectAssignments(series chan<- prometheus.Metric, rollouts []*v1alpha1.Rollout) {
	type assignment struct {
		namespace, id string
		taken         bool
	}
	counts := map[assignment]float64{}
	for _, rollout := range rollouts {
		counts[assignment{rollout.Namespace, kube.ControllerOf(rollout), r.source.Owns(rollout)}]++
	}
	for a, count := range counts {
		series <- prometheus.MustNewConstMetric(assignedMetric, prometheus.GaugeValue, count, a.namespace, fmt.Sprintf("%.256s", a.id), strconv.FormatBool(a.taken))
	}
}

func (r *Rollouts) collectFreezes(series chan<- prometheus.Metric) {
	for _, freeze := range r.source.Freezes() {
		series <- prometheus.MustNewConstMetric(freezeMetric, prometheus.GaugeValue, oneIf(freeze.Status.Problem == ""), freeze.Name)
	}
}
