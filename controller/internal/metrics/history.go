package metrics

import (
	"fmt"
	"strings"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

// A switch and the end of a release each are a series of their own, since a counter would lose them with its process.
// The label at tells two of a kind apart.
var (
	switchesMetric = rolloutDesc("ballast_traffic_switches_total", "Changes of the weights.")
	switchMetric   = rolloutDesc("ballast_switch_time_seconds", "When the weights changed, for each change of the last 5 minutes.", "at", "action", "cause", "user", "weights")
	releaseMetric  = rolloutDesc("ballast_release_end_time_seconds", "When a release ended, for each of the last 5 minutes.", "at", "revision", "outcome", "cause", "user")
)

func (s *scrape) switches() {
	s.series <- prometheus.MustNewConstMetric(switchesMetric, prometheus.CounterValue, s.recorded.switches, s.Namespace, s.Name)
	for _, entry := range s.recentSwitches() {
		var weights []string
		for _, change := range entry.Weights {
			version, _ := s.describe(change.PodTemplateHash)
			name := strings.TrimSpace(fmt.Sprint("rev ", change.Revision, " ", version))
			weights = append(weights, fmt.Sprintf("%s: %v%% to %v%%", name, change.Before, change.After))
		}
		s.gauge(switchMetric, seconds(entry.Time.Time), stamp(entry.Time.Time), entry.Cause, causeOf(entry.Origin), entry.User, strings.Join(weights, ", "))
	}
}

func (s *scrape) releases() {
	for _, release := range s.recentReleases() {
		at := release.EndedAt.Time
		s.gauge(releaseMetric, seconds(at), stamp(at), release.PodTemplateHash, string(release.Outcome), causeOf(release.Ended), release.Ended.User)
	}
}

func stamp(t time.Time) string { return t.UTC().Format(time.RFC3339Nano) }

// recentSwitches leaves out a first route, which moves no request from anywhere.
func (s *scrape) recentSwitches() (recent []v1alpha1.TrafficSwitch) {
	for _, entry := range s.Status.History {
		if entry.Time.After(s.since) && len(entry.Weights) > 1 {
			recent = append(recent, entry)
		}
	}
	return recent
}

// recentReleases have ended lately.
func (s *scrape) recentReleases() (recent []v1alpha1.Release) {
	for _, release := range s.Status.Releases {
		if release.EndedAt != nil && release.EndedAt.After(s.since) {
			recent = append(recent, release)
		}
	}
	return recent
}
