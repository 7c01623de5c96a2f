package analysis

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/yaml"

	"github.com/ballast-rollouts/ballast/controller/internal/outbound"
	rules "github.com/ballast-rollouts/ballast/core/analysis"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

const (
	secret = "s3cr3t/+ #&%zz-t41l"
	token  = "issued-t41l"
)

// server stands in for the API server's Secrets, and for whatever a test's metric asks.
func server(t *testing.T, handler http.HandlerFunc) *httptest.Server {
	mux := http.NewServeMux()
	mux.Handle("/", handler)
	mux.Handle("/api/v1/namespaces/", http.NotFoundHandler())
	mux.HandleFunc("/api/v1/namespaces/shop/secrets/keys", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(corev1.Secret{Data: map[string][]byte{"key": []byte("\ufeff" + secret + "\r\n")}})
	})
	mux.HandleFunc("/token", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_, _ = fmt.Fprintf(w, `{"access_token": %q}`, token)
	})
	s := httptest.NewServer(mux)
	t.Cleanup(s.Close)
	return s
}

func reply(body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, body) }
}

func measure(t *testing.T, s *httptest.Server, fields string) v1alpha1.Measurement {
	t.Helper()
	var run v1alpha1.AnalysisRun
	if err := yaml.Unmarshal(fmt.Appendf(nil, `
metadata: {namespace: shop}
spec:
  args:
  - {name: url, value: %q}
  - {name: key, valueFrom: {secretKeyRef: {name: keys, key: key}}}
  - {name: noKey, valueFrom: {secretKeyRef: {name: keys, key: other}}}
  - {name: noSecret, valueFrom: {secretKeyRef: {name: other, key: key}}}
  metrics: [{name: m, %s}]`, s.URL, fields), &run); err != nil {
		t.Fatal(err)
	}
	metrics, err := rules.Plan(&run.Spec)
	if err != nil {
		t.Fatalf("%s: %v", fields, err)
	}
	p, err := newProviders(&rest.Config{Host: s.URL}, outbound.Options{AllowLoopback: true}, Shared{})
	if err != nil {
		t.Fatal(err)
	}
	return p.measure(t.Context(), &run, rules.Task{Metric: metrics[0]})
}

func expect(t *testing.T, input string, got v1alpha1.Measurement, want string) {
	t.Helper()
	if shown := fmt.Sprintf("%s %s: %s", got.Phase, got.Value, got.Message); !strings.HasPrefix(shown, want) {
		t.Errorf("%.200s: got %q, want it to start with %q", input, shown, want)
	}
}

func TestAnUnknownProviderIsAnError(t *testing.T) {
	for name, provider := range map[string]v1alpha1.MetricProvider{"none": {}, "graphite": {Graphite: &v1alpha1.UnsupportedProvider{}}} {
		task := rules.Task{Metric: &rules.Metric{Metric: v1alpha1.Metric{Provider: provider}}}
		expect(t, name, providersWith(nil).measure(t.Context(), &v1alpha1.AnalysisRun{}, task), "Error : its provider is not supported")
	}
}

func TestPrometheusRepliesBecomeNumbers(t *testing.T) {
	for data, want := range map[string]string{
		`"vector", "result": [{"value": [1, "1"]}]`:                        "Successful [1]",
		`"vector", "result": [{"value": [1, "0.5"]}]`:                      "Failed [0.5]",
		`"vector", "result": []`:                                           "Inconclusive []: no data",
		`"vector", "result": [{"value": [1, "NaN"]}]`:                      "Inconclusive [NaN]: no data",
		`"vector", "result": [{"value": [1, "+Inf"]}]`:                     "Inconclusive [+Inf]: no data",
		`"vector", "result": [{"value": [1, "1"]}, {"value": [1, "0.5"]}]`: "Inconclusive [1,0.5]: the query returned 2 series",
		`"matrix", "result": [{"values": [[1, "0"], [2, "1"]]}]`:           "Failed [0,1]",
		`"scalar", "result": [1, "1"]`:                                     "Error 1: successCondition",
	} {
		s := server(t, reply(`{"status": "success", "data": {"resultType": `+data+`}}`))
		expect(t, data, measure(t, s, `successCondition: "result[0] >= 0.99", provider: {prometheus: {address: "{{args.url}}", query: up}}`), want)
	}
}

func TestPrometheusWarningsAreShown(t *testing.T) {
	const (
		one     = `"status": "success", "data": {"resultType": "vector", "result": [{"value": [1, "1"]}]}, `
		none    = `"status": "success", "data": {"resultType": "matrix", "result": []}, `
		instant = `provider: {prometheus: {address: "{{args.url}}", query: "up{key='{{args.key}}'}"}}`
		ranged  = `provider: {prometheus: {address: "{{args.url}}", query: up, rangeQuery: {start: now(), end: now(), step: 1m}}}`
	)
	long := strings.Repeat("x", 1000)
	for _, c := range []struct{ body, fields, want string }{
		{one + `"warnings": []`, instant, "Successful: "},
		{one + `"warnings": ["store a is down", "b too"]`, instant, "Successful: the server warns: store a is down; b too"},
		{one + `"infos": ["not a counter"], "warnings": ["partial"]`, instant, "Successful: the server warns: partial; the server notes: not a counter"},
		{none + `"warnings": ["partial"]`, ranged, "Inconclusive: no data: the result is empty; the server warns: partial"},
		{`"status": "error", "errorType": "execution", "error": "no store", "warnings": ["partial"]`, instant, "Error: execution: no store; the server warns: partial"},
		{one + `"warnings": ["\u001b[2J` + secret + `"]`, instant, "Successful: the server warns:  [2J*****"},
		{one + `"warnings": ["` + long + `"]`, instant + `, successCondition: "'` + long + `' == ''"`,
			"Failed: successCondition `'" + long[:232] + "...; the server warns: " + long[:235] + "..."},
	} {
		got := measure(t, server(t, reply("{"+c.body+"}")), c.fields)
		if shown := fmt.Sprintf("%s: %s", got.Phase, got.Message); shown != c.want {
			t.Errorf("%.200s: got %q, want %q", c.body, shown, c.want)
		}
	}
}

func TestParametersOfAPrometheusAddressAreSent(t *testing.T) {
	s := server(t, func(w http.ResponseWriter, r *http.Request) {
		_, _ = fmt.Fprintf(w, `{"status": "error", "errorType": "got", "error": %q}`, r.FormValue("partial_response"))
	})
	expect(t, "by default", measure(t, s, `provider: {prometheus: {address: "{{args.url}}", query: up}}`), "Error : got: false")
	expect(t, "partial_response", measure(t, s, `provider: {prometheus: {address: "{{args.url}}?partial_response=true", query: up}}`), "Error : got: true")
}

func TestWebRepliesBecomeResults(t *testing.T) {
	for _, c := range []struct{ body, path, condition, want string }{
		{`{"data": {"ok": true}}`, `{$.data}`, `result.ok`, `Successful {"ok":true}`},
		{"\ufeff{\"a\": [{\"n\": 1}, {\"n\": 9}]}\r\n", `{$.a[*].n}`, `all(result, # < 5)`, `Failed [1,9]`},
		{`[{"k": "x", "n": 1}, {"k": "y", "n": 9}]`, `{$[?(@.k=="y")].n}`, `result > 5`, `Successful 9`},
		{`{"a": 1}`, `{$.b}`, `result > 0`, `Inconclusive null: no data`},
		{`{"a": null}`, `{$.a}`, `result > 0`, `Inconclusive null: no data`},
		{"OK\n", ``, `result == 'OK'`, `Successful OK`},
		{"\xff\xfeO\x00K\x00", ``, `result == 'OK'`, `Successful OK`},
		{`<html>`, `{$.a}`, `result > 0`, `Error : the reply is not JSON`},
		{``, ``, `result != 'down'`, `Inconclusive null: no data`},
		{``, ``, ``, `Successful`},
		{strings.Repeat("x", outbound.MaxReplyBytes+1), ``, ``, `Error : the reply is larger`},
	} {
		fields := fmt.Sprintf(`successCondition: %q, provider: {web: {url: "{{args.url}}", jsonPath: %q}}`, c.condition, c.path)
		expect(t, c.body, measure(t, server(t, reply(c.body)), fields), c.want)
	}
}

func TestTroubleIsAnError(t *testing.T) {
	s := server(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/hang" {
			<-r.Context().Done()
		}
		w.WriteHeader(http.StatusInternalServerError)
		if r.URL.Path == "/verbose" {
			_, _ = w.Write(make([]byte, outbound.MaxReplyBytes+1))
		}
	})
	for provider, want := range map[string]string{
		`prometheus: {address: "{{args.url}}", query: up}`:   "server_error: server error: 500",
		`prometheus: {address: "prom:9090", query: up}`:      "address is not a valid URL",
		`web: {url: "{{args.url}}"}`:                         "the server answered 500",
		`web: {url: "{{args.url}}/verbose"}`:                 "the server answered 500",
		`web: {url: "{{args.url}}/hang", timeoutSeconds: 1}`: "no answer within 1s",
		`web: {url: "{{args.url}}?{{args.noKey}}"}`:          `argument "noKey": Secret "keys" has no key "other"`,
		`web: {url: "{{args.url}}?{{args.noSecret}}"}`:       `argument "noSecret": `,
	} {
		expect(t, provider, measure(t, s, `provider: {`+provider+`}`), "Error : "+want)
	}
}

func TestCertificatesAreCheckedUnlessInsecure(t *testing.T) {
	untrusted := httptest.NewTLSServer(reply("OK"))
	defer untrusted.Close()
	expect(t, "by default", measure(t, untrusted, `provider: {web: {url: "{{args.url}}"}}`), "Error : tls: ")
	expect(t, "insecure", measure(t, untrusted, `provider: {web: {url: "{{args.url}}", insecure: true}}`), "Successful OK")
}

func TestSecretsAreSentAndNeverShown(t *testing.T) {
	s := server(t, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		var sent struct{ Key string }
		_ = json.Unmarshal(body, &sent)
		_, password, _ := r.BasicAuth()
		auth := r.Header.Get("Authorization")
		echo := fmt.Sprint(r.URL, auth, password, string(body))
		if r.URL.Path == "/api/v1/query" {
			w.WriteHeader(http.StatusBadRequest)
			_ = json.NewEncoder(w).Encode(map[string]string{"status": "error", "errorType": "bad_data", "error": echo})
			return
		}
		arrived := auth == secret || auth == "Bearer "+token || password == secret || sent.Key == secret || r.URL.Query().Get("key") == secret
		_ = json.NewEncoder(w).Encode(map[string]any{"arrived": arrived, "echo": echo})
	})
	const web = `web: {url: "{{args.url}}", `
	for provider, want := range map[string]v1alpha1.AnalysisPhase{
		`web: {url: "{{args.url}}?key={{args.key}}"}`:                                                                   v1alpha1.AnalysisSuccessful,
		web + `headers: [{key: authorization, value: "{{args.key}}"}]}`:                                                 v1alpha1.AnalysisSuccessful,
		web + `method: POST, jsonBody: {key: "{{args.key}}"}}`:                                                          v1alpha1.AnalysisSuccessful,
		web + `authentication: {basicAuth: {username: me, password: "{{args.key}}"}}}`:                                  v1alpha1.AnalysisSuccessful,
		web + `authentication: {oauth2: {tokenUrl: "{{args.url}}/token", clientId: me, clientSecret: "{{args.key}}"}}}`: v1alpha1.AnalysisSuccessful,
		`web: {url: "{{args.url}}/{{args.key}}"}`:                                                                       v1alpha1.AnalysisError,
		`prometheus: {address: "{{args.url}}", query: "up{key='{{args.key}}'}"}`:                                        v1alpha1.AnalysisError,
	} {
		got := measure(t, s, `successCondition: result.arrived, provider: {`+provider+`}`)
		if shown := got.Value + got.Message; got.Phase != want || strings.Contains(shown, "s3cr3t") || strings.Contains(shown, "t41l") || strings.Contains(shown, "zz") {
			t.Errorf("%s: got %s with %s, want %s and no part of a secret", provider, got.Phase, shown, want)
		}
	}
}
