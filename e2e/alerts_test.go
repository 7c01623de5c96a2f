package e2e

import (
	"io"
	"net/http"
	"testing"
	"time"

	"github.com/prometheus/client_golang/api"
	promv1 "github.com/prometheus/client_golang/api/prometheus/v1"
)

// The same revision has ready pods in staging and none in production, as a scrape without honor_labels stores it.
const twoNamespaces = `ballast_revision_weight{namespace="ballast-system",exported_namespace="production",rollout="shop",revision="a"} 100
ballast_revision_replicas{namespace="ballast-system",exported_namespace="production",rollout="shop",revision="a"} 2
ballast_revision_ready_replicas{namespace="ballast-system",exported_namespace="production",rollout="shop",revision="a"} 0
ballast_revision_ready_replicas{namespace="ballast-system",exported_namespace="staging",rollout="shop",revision="a"} 2
`

func TestPodsInOneNamespaceSilenceNoAlertInAnother(t *testing.T) {
	e := newEnv(t)
	metrics := e.serveHTTP(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, twoNamespaces) })
	server, err := e.StartPrometheus(e.ctx, map[string]string{"ballast": metrics})
	e.must(err)
	t.Cleanup(server.Stop)
	client, err := api.NewClient(api.Config{Address: server.URL})
	e.must(err)
	m := monitoring{e, promv1.NewAPI(client), time.Now()}
	e.eventually(func() error {
		firing, err := m.query(m.alerts()["BallastRevisionHasNoPods"])
		return unless(len(firing) == 1 && firing[0].Metric["exported_namespace"] == "production", "the alert holds for %v, %v", firing, err)
	})
}
