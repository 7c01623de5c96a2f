package e2e

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

// answerAsVendors gives one error rate in the words of each provider, to requests with the right key and a revision's hash.
func answerAsVendors(rate *atomic.Value) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		from, _ := strconv.Atoi(r.URL.Query().Get("from"))
		to, _ := strconv.Atoi(r.URL.Query().Get("to"))
		signedFor := func(service string) bool {
			return strings.Contains(r.Header.Get("Authorization"), "Credential=id-hunter2/") && strings.Contains(r.Header.Get("Authorization"), "/eu-central-1/"+service+"/")
		}
		reply := map[string]struct {
			allowed bool
			format  string
		}{
			"/api/v2/query/scalar":                {r.Header.Get("DD-API-KEY") == "api-hunter2", `{"data": {"attributes": {"columns": [{"type": "number", "values": [%v]}]}}}`},
			"/graphql":                            {r.Header.Get("API-Key") == "NRAK-hunter2", `{"data": {"actor": {"account": {"nrql": {"results": [{"requests": 9, "errorPercent": %v}]}}}}}`},
			"/":                                   {signedFor("monitoring"), `{"MetricDataResults": [{"Id": "rate", "StatusCode": "Complete", "Values": [%v]}]}`},
			"/workspaces/ws-example/api/v1/query": {signedFor("aps"), `{"status": "success", "data": {"resultType": "vector", "result": [{"value": [1, "%v"]}]}}`},
			"/errors":                             {to-from == 300, `{"rate": %v}`},
		}[r.URL.Path]
		if body, _ := io.ReadAll(r.Body); !reply.allowed || !strings.Contains(r.URL.RawQuery+string(body), "revision") || strings.Contains(string(body), "args.") {
			w.WriteHeader(http.StatusForbidden)
			return
		}
		_, _ = fmt.Fprintf(w, reply.format, rate.Load())
	}
}

func TestEachProviderJudgesAReleaseThroughAProxy(t *testing.T) {
	e := newEnv(t)
	var rate atomic.Value
	rate.Store(0)
	// The proxy answers in the vendors' stead.
	proxy := e.serveHTTP(answerAsVendors(&rate))
	vendors := strings.Replace(e.serveHTTP(func(_ http.ResponseWriter, r *http.Request) { e.Errorf("%s went past the proxy", r.URL) }), "127.0.0.1", "localhost", 1)

	operators, err := e.CreateNamespace(e.ctx, "operators")
	e.must(err)
	for namespace, secrets := range map[string]map[string]map[string]string{
		operators: {"aws": {"AWS_ACCESS_KEY_ID": "id-hunter2", "AWS_SECRET_ACCESS_KEY": "secret-hunter2", "AWS_ENDPOINT_URL": vendors}},
		e.namespace: {
			"datadog":  {"api-key": "api-hunter2\n", "app-key": "app-hunter2", "address": vendors},
			"newrelic": {"personal-api-key": "NRAK-hunter2", "account-id": "1", "base-url-nerdgraph": vendors + "/graphql"},
		},
	} {
		for name, data := range secrets {
			_, err := e.Client.CoreV1().Secrets(namespace).Create(e.ctx, &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Name: name}, StringData: data}, metav1.CreateOptions{})
			e.must(err)
		}
	}
	e.startController("--proxy-url="+proxy, "--proxy-domain=localhost", "--analysis-secret="+operators+"/aws")
	local := strings.NewReplacer("https://aps-workspaces.eu-central-1.amazonaws.com", vendors, "https://quality.example.org", vendors, "initialDelay: 5m", "initialDelay: 0s")
	r := e.applyRollout(local.Replace(e.example("analysis-providers.yaml")), quick, image("v1"))
	r.waitForHealthy()

	r.setImage("v2")
	if run := e.waitForRun(r.waitForStable("v2").AnalysisRuns[0].Name, hasVerdict); len(run.Status.MetricResults) != 5 || run.Status.Phase != v1alpha1.AnalysisSuccessful {
		e.Errorf("got %+v", run.Status)
	}
	rate.Store(7)
	r.setImage("v3")
	r.waitForMessage("aborted: AnalysisRun")
	r.waitForWeights(shares{"v2": 100})

	shown, err := json.Marshal([]any{r.statuses(), e.analysisRuns(), e.events(), e.controller.Log()})
	e.must(err)
	if strings.Contains(string(shown), "hunter2") {
		e.Errorf("a key is shown: %s", shown)
	}
}

func TestAProvidersMistakesAreRefusedWhenApplied(t *testing.T) {
	e := newEnv(t)
	for provider, want := range map[string]string{
		`datadog: {}`:                                         "set either query or queries",
		`datadog: {query: q, aggregator: sum}`:                "need apiVersion v2",
		`datadog: {apiVersion: v2, query: q, formula: a}`:     "use queries in place of query",
		`datadog: {apiVersion: v2, queries: {a: q, b: q}}`:    "need a formula",
		`newRelic: {profile: mine}`:                           "newRelic.query",
		`cloudWatch: {metricDataQueries: [{id: a}]}`:          "set either expression or metricStat",
		`web: {url: u, times: [{name: a b, at: now()}]}`:      "times[0].name",
		`web: {url: u, authentication: {sigv4: {region: r}}}`: "set service",
	} {
		err := e.applyObject(e.decode(analysisManifest("AnalysisTemplate", "wrong", `metrics: [{name: m, provider: {`+provider+`}}]`))[0])
		if err == nil || !strings.Contains(err.Error(), want) {
			e.Errorf("%s: got %v, want %q", provider, err, want)
		}
	}
}
