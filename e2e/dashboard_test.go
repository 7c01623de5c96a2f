package e2e

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"
)

func TestAReleaseIsSteeredThroughTheDashboard(t *testing.T) {
	e := newEnv(t)
	r := e.rollout(steps(weight(20), hold, weight(50), hold))
	r.startLoad()
	site := e.startDashboard()
	path := "/rollouts/up/" + e.namespace + "/shop"
	page := e.followDashboard(site + "/live" + path)
	command := func(status int, form url.Values) {
		t.Helper()
		response, err := http.PostForm(site+path, form)
		e.must(err)
		answer, err := io.ReadAll(response.Body)
		e.must(errors.Join(err, response.Body.Close(), unless(response.StatusCode == status, "%v: %s: %s", form, response.Status, answer)))
	}
	position := regexp.MustCompile(`name="position" value="([^"]+)"`)
	promoteFrom := func(html string) url.Values {
		return url.Values{"command": {"promote"}, "position": position.FindStringSubmatch(html)[1:]}
	}

	r.setImage("v2")
	promote := promoteFrom(page("step 2/4", "v2: 20%", `value="promote"`))
	if answer := e.fetch(site[:strings.LastIndexByte(site, '/')] + path); !strings.Contains(answer, "lacks the dashboard's token") {
		t.Errorf("without the token the dashboard answers %s", answer)
	}
	e.followDashboard(site+"/live/")("Cannot read down", "v2 20%", "step 1/4")
	command(http.StatusOK, promote)
	page("step 4/4", "v2: 50%", `value="promote"`)
	command(http.StatusConflict, promote) // a second click on the page as it was

	command(http.StatusOK, url.Values{"command": {"set-weight"}, "revision": {r.get().Status.CurrentPodHash}, "weight": {"62.5"}})
	r.waitForWeights(shares{"v1": 37.5, "v2": 62.5})
	page("v2: 62.5%", `value="hand-back"`)
	command(http.StatusOK, url.Values{"command": {"hand-back"}})

	command(http.StatusOK, url.Values{"command": {"abort"}})
	r.waitForWeights(shares{"v1": 100})
	page("Degraded", `value="retry"`)
	command(http.StatusOK, url.Values{"command": {"retry"}})
	command(http.StatusOK, promoteFrom(page("step 2/4", `value="promote"`)))
	command(http.StatusOK, promoteFrom(page("step 4/4", `value="promote"`)))
	r.waitForStable("v2")
	r.expectShares(shares{"v2": 100})
	page("Healthy", "promotion", "v2: 100%")
}

// startDashboard serves the test's namespace from two contexts: up is its cluster, and down only fails.
func (e *env) startDashboard() (site string) {
	e.Helper()
	down := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusBadGateway) }))
	e.Cleanup(down.Close)
	kubeconfig := e.kubeconfigWith(map[string]string{"down": down.URL})

	process, site, err := e.StartDashboard(e.ctx, ballastProgram, "--kubeconfig="+kubeconfig, "--context=down", "--context=up", "--namespace="+e.namespace)
	e.must(err)
	e.Cleanup(process.Kill)
	return site
}

// followDashboard opens a page's stream, as a browser does. The function that it returns waits for an
// update that holds all the texts.
func (e *env) followDashboard(stream string) func(texts ...string) (html string) {
	e.Helper()
	ctx, cancel := context.WithCancel(e.ctx)
	e.Cleanup(cancel)
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, stream, nil)
	e.must(err)
	response, err := http.DefaultClient.Do(request)
	e.must(err)
	e.Cleanup(func() { _ = response.Body.Close() })
	lines := bufio.NewReader(response.Body)

	return func(texts ...string) (html string) {
		e.Helper()
		defer time.AfterFunc(patience, cancel).Stop()
		for slices.ContainsFunc(texts, func(text string) bool { return !strings.Contains(html, text) }) {
			line, err := lines.ReadString('\n')
			e.must(unless(err == nil, "%v before the page showed all of %q:\n%s", err, texts, html))
			if data, ok := strings.CutPrefix(line, "data: "); ok {
				e.must(json.Unmarshal([]byte(data), &html))
			}
		}
		return html
	}
}
