package e2e

import (
	"fmt"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	promv1 "github.com/prometheus/client_golang/api/prometheus/v1"
)

// Each alert has series that come close to firing it, and more that do. The namespaces are those of a scrape without honor_labels.
// RISING grows with each scrape.
var alertCases = map[string]struct{ near, firing, summary string }{
	"BallastRevisionHasNoPods": {
		near: `ballast_revision_ready_replicas{STAGING,revision="a"} 2
			ballast_revision_weight{PRODUCTION,revision="a"} 100
			ballast_revision_weight{PRODUCTION,revision="scaledtozero"} 100
			ballast_revision_replicas{PRODUCTION,revision="scaledtozero"} 0
			ballast_revision_ready_replicas{PRODUCTION,revision="scaledtozero"} 0`,
		firing: `ballast_revision_replicas{PRODUCTION,revision="a"} 2
			ballast_revision_ready_replicas{PRODUCTION,revision="a"} 0`,
		summary: "production/shop sends 100% of its requests to a revision with no ready pod",
	},
	"BallastRolloutDegraded": {
		near:    `ballast_rollout_phase{STAGING,phase="Paused"} 1`,
		firing:  `ballast_rollout_phase{PRODUCTION,phase="Degraded"} 1`,
		summary: "production/shop is degraded",
	},
	"BallastWeightNotReached": {
		near: `ballast_revision_desired_weight{STAGING,revision="b"} 50
			ballast_revision_weight{STAGING,revision="b"} 10`,
		firing: `ballast_revision_desired_weight{PRODUCTION,revision="b"} 50
			ballast_revision_weight{PRODUCTION,revision="b"} 10`,
		summary: "Revision b of production/shop has not got its 50% of requests",
	},
	"BallastRolloutStuck": {
		near:    `ballast_rollout_phase{namespace="team",rollout="search",phase="Healthy"} 1`,
		firing:  `ballast_rollout_phase{namespace="team",rollout="cart",phase="Progressing"} 1`,
		summary: "team/cart has been progressing for an hour",
	},
	"BallastPauseForgotten": {
		near: `ballast_rollout_pause_start_time_seconds{STAGING,waits_for="person"} 23_HOURS_AGO
			ballast_rollout_pause_start_time_seconds{namespace="team",rollout="timed",waits_for="time"} 25_HOURS_AGO
			ballast_rollout_pause_start_time_seconds{namespace="team",rollout="follower",waits_for="leader"} 25_HOURS_AGO`,
		firing:  `ballast_rollout_pause_start_time_seconds{PRODUCTION,waits_for="person"} 25_HOURS_AGO`,
		summary: "production/shop has waited for a person for more than a day",
	},
	"BallastFreezeInvalid": {
		near:    `ballast_freeze_valid{freeze="weekend"} 1`,
		firing:  `ballast_freeze_valid{freeze="typo"} 0`,
		summary: "The Freeze typo cannot be read, and may hold more releases than it is meant to",
	},
	"BallastRolloutHasNoController": {
		near: `ballast_assigned_rollouts{namespace="ballast-system",rollout_namespace="team",controller_id="a",taken="false"} 2
			ballast_assigned_rollouts{namespace="team",rollout_namespace="team",controller_id="a",taken="true"} 2`,
		firing:  `ballast_assigned_rollouts{namespace="ballast-system",rollout_namespace="other",controller_id="a",taken="false"} 3`,
		summary: `No controller with the id "a" takes 3 of the Rollouts in other`,
	},
	"BallastHasNoLeader": {
		near:    `ballast_leader{pod="standby"} 0`,
		summary: "No Ballast controller is leading, or none is being scraped",
	},
	"BallastNotificationsFailing": {
		near: `ballast_notifications_total{type="slack",result="retried"} 7
			ballast_notifications_total{type="slack",result="delivered"} RISING`,
		firing:  `ballast_notifications_total{type="teams",result="retried"} RISING`,
		summary: "Ballast keeps failing to reach a teams receiver",
	},
	"BallastNotificationsLost": {
		near:    `ballast_notifications_total{type="slack",result="lost"} 7`,
		firing:  `ballast_notifications_total{type="webhook",result="lost"} RISING`,
		summary: "Ballast has given up notifications for a webhook receiver",
	},
	"BallastControllerErrors": {
		near:    `ballast_errors_total{pod="standby"} 7`,
		firing:  `ballast_errors_total RISING`,
		summary: "The Ballast controller keeps meeting errors",
	},
	"BallastControllerPanicked": {
		near:    `ballast_panics_total{pod="standby"} 7`,
		firing:  `ballast_panics_total RISING`,
		summary: "The Ballast controller recovered from a panic",
	},
	"BallastControllerSlow": {
		near: `ballast_pass_duration_seconds_bucket{pod="quick",le="1.024"} RISING
			ballast_pass_duration_seconds_bucket{pod="quick",le="16.384"} RISING
			ballast_pass_duration_seconds_bucket{pod="quick",le="+Inf"} RISING`,
		firing:  `ballast_pass_duration_seconds_bucket{pod="slow",le="+Inf"} RISING`,
		summary: "One pass in a hundred of the Ballast controller takes 16.38s or more",
	},
}

func TestEveryAlertFiresAndStaysQuiet(t *testing.T) {
	e := newEnv(t)
	var (
		trouble atomic.Bool
		scrapes atomic.Int64
	)
	target := e.serveHTTP(func(w http.ResponseWriter, _ *http.Request) {
		hoursAgo := func(hours time.Duration) string { return fmt.Sprint(time.Now().Add(-hours * time.Hour).Unix()) }
		expand := strings.NewReplacer("\t", "", "RISING", fmt.Sprint(scrapes.Add(1)), "23_HOURS_AGO", hoursAgo(23), "25_HOURS_AGO", hoursAgo(25),
			"STAGING", `namespace="ballast-system",exported_namespace="staging",rollout="shop"`,
			"PRODUCTION", `namespace="ballast-system",exported_namespace="production",rollout="shop"`)
		inTrouble := trouble.Load()
		for _, c := range alertCases {
			_, _ = expand.WriteString(w, c.near+"\n")
			if inTrouble {
				_, _ = expand.WriteString(w, c.firing+"\n")
			}
		}
		if !inTrouble {
			_, _ = fmt.Fprintln(w, "ballast_leader 1")
		}
	})
	rules := filepath.Join(t.TempDir(), "alerts.yaml")
	e.must(os.WriteFile(rules, regexp.MustCompile(`for: \d+[mh]`).ReplaceAll(e.monitoringFile("alerts.yaml"), []byte("for: 1s")), 0o600))
	m := e.monitor(map[string]string{"ballast": target}, rules)
	if shipped, tested := slices.Sorted(maps.Keys(m.alerts())), slices.Sorted(maps.Keys(alertCases)); !slices.Equal(shipped, tested) {
		t.Fatalf("the alerts are %v, and the cases %v", shipped, tested)
	}
	active := func(want ...string) error {
		result, err := m.prometheus.Alerts(e.ctx)
		e.must(err)
		var got []string
		for _, alert := range result.Alerts {
			got = append(got, fmt.Sprint(alert.Labels["alertname"], " ", alert.State, ": ", alert.Annotations["summary"]))
			if strings.Contains(string(alert.Annotations["description"]), "error expanding template") {
				return fmt.Errorf("%v", alert.Annotations)
			}
		}
		slices.Sort(got)
		return unless(slices.Equal(got, want), "the alerts are\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}

	e.eventually(func() error { return m.expect("count_over_time(ballast_leader[1h]) > 3") })
	e.eventually(func() error { return active() })
	e.consistently(2*time.Second, func() error { return active() })

	trouble.Store(true)
	var want []string
	for name, c := range alertCases {
		want = append(want, fmt.Sprint(name, " ", promv1.AlertStateFiring, ": ", c.summary))
	}
	slices.Sort(want)
	e.eventually(func() error { return active(want...) })
}
