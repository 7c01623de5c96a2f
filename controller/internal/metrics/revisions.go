package metrics

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/prometheus/client_golang/prometheus"
	dto "github.com/prometheus/client_model/go"
	"k8s.io/apimachinery/pkg/types"

	"github.com/ballast-rollouts/ballast/controller/internal/kube"
	"github.com/ballast-rollouts/ballast/core/names"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

var (
	infoMetric          = rolloutDesc("ballast_revision_info", "1. Its labels say what the revision is.", "revision", "number", "version", "image")
	desiredWeightMetric = rolloutDesc("ballast_revision_desired_weight", "Percentage of requests that the revision should get.", "revision")
	weightMetric        = rolloutDesc("ballast_revision_weight", "Percentage of requests that the route gives the revision.", "revision")
	peakWeightMetric    = rolloutDesc("ballast_revision_peak_weight", "Its highest weight of the last 5 minutes, if they hold a switch.", "revision")
	replicasMetric      = rolloutDesc("ballast_revision_replicas", "Pods that the revision should have.", "revision")
	readyReplicasMetric = rolloutDesc("ballast_revision_ready_replicas", "Pods that can take requests.", "revision")
	readyMetric         = rolloutDesc("ballast_revision_ready", "1 if the revision has pods and all are ready.", "revision")

	routeStartMetric = rolloutDesc("ballast_revision_route_start_time_seconds", "Since when Skipper's route of this id has led to the revision.", "revision", "route", "via")
	routeEndMetric   = rolloutDesc("ballast_revision_route_end_time_seconds", "Until when it did, if that is in the last 5 minutes.", "revision", "route", "via")
)

func (s *scrape) revisions() {
	peaks := s.peakWeights()
	for _, r := range s.recentRevisions() {
		hash := r.PodTemplateHash
		version, images := s.describe(hash)
		s.gauge(infoMetric, 1, hash, strconv.FormatInt(r.Revision, 10), version, fmt.Sprintf("%.512s", strings.Join(images, ", ")))
		labels := prometheus.MakeLabelPairs(weightMetric, []string{s.Namespace, s.Name, hash})
		s.series <- sharedGauge{desiredWeightMetric, r.DesiredWeight, labels}
		s.series <- sharedGauge{weightMetric, r.Weight, labels}
		s.series <- sharedGauge{replicasMetric, float64(r.Replicas), labels}
		s.series <- sharedGauge{readyReplicasMetric, float64(r.ReadyReplicas), labels}
		s.series <- sharedGauge{readyMetric, oneIf(r.Replicas > 0 && r.ReadyReplicas >= r.Replicas), labels}
		if peak, ok := peaks[hash]; ok {
			s.gauge(peakWeightMetric, peak, hash)
		}
	}
}

// sharedGauge has the labels of other series. Making them for each would be a third of a scrape's memory.
type sharedGauge struct {
	desc   *prometheus.Desc
	value  float64
	labels []*dto.LabelPair
}

func (g sharedGauge) Desc() *prometheus.Desc { return g.desc }

func (g sharedGauge) Write(out *dto.Metric) error {
	out.Label, out.Gauge = g.labels, &dto.Gauge{Value: new(g.value)}
	return nil
}

// recentRevisions are the live ones and, with no weight or pods, those that a recent switch or release names.
func (s *scrape) recentRevisions() []v1alpha1.RevisionTraffic {
	list := slices.Clip(s.Status.Traffic)
	add := func(number int64, hash string) {
		if !slices.ContainsFunc(list, func(r v1alpha1.RevisionTraffic) bool { return r.PodTemplateHash == hash }) {
			list = append(list, v1alpha1.RevisionTraffic{Revision: number, PodTemplateHash: hash})
		}
	}
	for _, entry := range slices.Backward(s.recentSwitches()) {
		for _, change := range entry.Weights {
			add(change.Revision, change.PodTemplateHash)
		}
	}
	for _, release := range slices.Backward(s.recentReleases()) {
		add(release.Revision, release.PodTemplateHash)
	}
	return list
}

// peakWeights has the revisions of the recent switches, by hash.
func (s *scrape) peakWeights() map[string]float64 {
	peaks := map[string]float64{}
	for _, entry := range s.recentSwitches() {
		for _, change := range entry.Weights {
			peaks[change.PodTemplateHash] = max(peaks[change.PodTemplateHash], change.Before, change.After)
		}
	}
	return peaks
}

// describe needs both sources: status.releases lacks experiments and old revisions, and a withdrawn revision may have lost its ReplicaSet.
func (s *scrape) describe(hash string) (version string, images []string) {
	for _, release := range slices.Backward(s.Status.Releases) {
		if release.PodTemplateHash == hash {
			return release.Version, release.Images
		}
	}
	set := s.source.ReplicaSet(types.NamespacedName{Namespace: s.Namespace, Name: names.Child(s.Name, hash)})
	if set == nil {
		return "", nil
	}
	for _, container := range set.Spec.Template.Spec.Containers {
		images = append(images, container.Image)
	}
	return set.Labels[v1alpha1.VersionLabel], images
}

// routes let a query find a revision's series among Skipper's, by the label route.
func (s *scrape) routes() {
	for _, route := range s.source.Routes(kube.KeyOf(s.Rollout)) {
		if route.Until.IsZero() {
			s.gauge(routeStartMetric, seconds(route.Since), route.Revision, route.Route, string(route.Via))
		} else if route.Until.After(s.since) {
			s.gauge(routeEndMetric, seconds(route.Until), route.Revision, route.Route, string(route.Via))
		}
	}
}
