package compat

import (
	"errors"
	"io"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/prometheus/common/expfmt"
	"github.com/prometheus/common/model"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/ballast-rollouts/ballast/e2e/sandbox"
)

// Both versions look at the same paused release, so whatever differs is theirs.
func TestMetricsPathsAndOutputAreKept(t *testing.T) {
	released, present := versions(t)
	c := startCluster(t, sandbox.Options{NoListeners: true})
	c.command(released, "install")
	controller, url := c.startController(released)
	must(t, c.Apply(t.Context(), released.read(t, "docs/examples/routegroup.yaml"), "default"))
	c.waitFor("default", "health", isHealthy)
	c.command(released, "set", "image", "shop", "app=shop:v2")
	c.waitFor("default", "a pause", isPaused)

	// The paths are those that the manual names, and those that the dashboard's first page links to.
	paths := sets.Set[string]{}
	for _, named := range inManual(t, released, "`(/[a-z/]*)`") {
		paths.Insert(named...)
	}
	dashboard := c.startDashboard(released)
	_, page := get(t, dashboard)
	for _, link := range regexp.MustCompile(`<a [^>]*href="(/[^"?]*)"`).FindAllStringSubmatch(page, -1) {
		paths.Insert(link[1])
	}
	before := metrics(t, url).Union(served(t, "controller", url, paths)).Union(served(t, "dashboard", dashboard, paths))
	must(t, controller.Stop())
	before = before.Union(c.outputFields(released, released))

	c.command(present, "install")
	after := c.outputFields(present, released)
	_, url = c.startController(present)
	after = after.Union(metrics(t, url)).Union(served(t, "controller", url, paths)).Union(served(t, "dashboard", c.startDashboard(present), paths))
	expectKept(t, before, after)
}

// startDashboard returns the URL of a dashboard that shows the Rollout.
func (c cluster) startDashboard(v version) string {
	_, url, err := c.StartDashboard(c.Context(), v.program, "--kubeconfig="+c.Kubeconfig)
	must(c.T, err)
	c.eventually(func() error {
		if _, page := get(c.T, url); !strings.Contains(page, "shop") {
			return errors.New("the dashboard does not show the Rollout")
		}
		return nil
	})
	return url
}

func served(t *testing.T, server, url string, paths sets.Set[string]) facts {
	found := facts{}
	for path := range paths {
		if status, _ := get(t, url+path); status == http.StatusOK {
			found.Insert("path " + path + " of the " + server)
		}
	}
	return found
}

func metrics(t *testing.T, url string) facts {
	_, page := get(t, url+"/metrics")
	parser := expfmt.NewTextParser(model.UTF8Validation)
	families, err := parser.TextToMetricFamilies(strings.NewReader(page))
	must(t, err)
	found := facts{}
	for name, family := range families {
		// Which others there are is up to Go and the client library.
		if prefix, _, _ := strings.Cut(name, "_"); prefix != "ballast" {
			found.Insert("metric " + prefix + "_*")
			continue
		}
		found.Insert("metric " + name + " is a " + strings.ToLower(family.GetType().String()))
		for _, label := range family.GetMetric()[0].GetLabel() {
			found.Insert("metric " + name + " has the label " + label.GetName())
		}
	}
	return found
}

func get(t *testing.T, url string) (status int, body string) {
	t.Helper()
	response, err := http.Get(url)
	must(t, err)
	content, err := io.ReadAll(response.Body)
	must(t, errors.Join(err, response.Body.Close()))
	return response.StatusCode, string(content)
}
