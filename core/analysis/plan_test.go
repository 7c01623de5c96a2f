package analysis

import (
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

const secretArgument = `{name: token, valueFrom: {secretKeyRef: {name: s, key: k}}}`

func TestInvalidMetricsNameTheField(t *testing.T) {
	for fields, want := range map[string]string{
		web + `, interval: "10"`:                                                                      `interval is "10"`,
		web + `, interval: 1ms`:                                                                       "at least 1s",
		web + `, initialDelay: -1s`:                                                                   "initialDelay",
		web + `, count: many`:                                                                         `count is "many"`,
		web + `, inconclusiveLimit: -1`:                                                               "inconclusiveLimit",
		web + `, failureLimit: -1`:                                                                    "needs a consecutiveSuccessLimit",
		web + `, consecutiveSuccessLimit: 2`:                                                          "can never be reached",
		web + `, successCondition: "result >"`:                                                        "successCondition: unexpected token",
		web + `, failureCondition: "reslt > 1"`:                                                       "failureCondition: unknown name reslt",
		web + `, successCondition: "1 + 1"`:                                                           "expected bool",
		`provider: {datadog: {query: q, interval: "5"}}`:                                              `datadog.interval is "5"`,
		`provider: {datadog: {query: q, requestTimeout: 1h}}`:                                         "at most 5m",
		`provider: {cloudWatch: {region: s3-us-west-1}}`:                                              "cloudWatch.region",
		`provider: {cloudWatch: {metricDataQueries: [{metricStat: {period: 1m}}]}}`:                   `metricDataQueries[0].metricStat.period is "1m"`,
		`provider: {prometheus: {authentication: {sigv4: {region: "a.test/"}}}}`:                      "sigv4.region",
		`provider: {web: {url: "u?{{times.to}}"}}`:                                                    "add it to web.times",
		`provider: {web: {url: u, times: [{name: to, at: "5"}]}}`:                                     "times[to].at gives int",
		`provider: {web: {url: u, jsonPath: "{$..a}"}}`:                                               "supports no",
		`provider: {web: {url: u, jsonPath: "{$[?(@.a[0,0]==1)]}"}}`:                                  "supports no",
		`provider: {web: {url: u, jsonPath: "{.a}{.a}"}}`:                                             "one pair of braces",
		`provider: {web: {url: u, headers: [{key: authorization}], authentication: {basicAuth: {}}}}`: "remove one",
		web + `, count: "{{args.missing}}"`:                                                           "{{args.missing}} has no value",
		web + `, successCondition: "{{args.token}} == 1"`:                                             `"token" is a secret`,
		job + `, successCondition: "true"`:                                                            "exit code",
		`provider: {job: {spec: {x: "{{args.token}}"}}}`:                                              `"token" is a secret`,
		`provider: {job: {spec: {backofLimit: 1}}}`:                                                   `unknown field "backofLimit"`,
		`provider: {web: {url: u, jsonPath: "$.a"}}`:                                                  "one pair of braces",
		`provider: {web: {url: u, jsonPath: "{$.a"}}`:                                                 "jsonPath",
		`provider: {graphite: {}}`:                                                                    "not supported",
		`provider: {prometheus: {rangeQuery: {start: "1"}}}`:                                          "rangeQuery.start",
		`provider: {web: {url: "` + strings.Repeat("{{args.long}}", 300) + `"}}`:                      "256 KiB",
	} {
		_, err := Plan(parse[v1alpha1.AnalysisRunSpec](t, `{metrics: [{name: m, `+fields+`}], args: [`+secretArgument+`, {name: long, value: `+strings.Repeat("x", 1000)+`}]}`))
		wantError(t, fields, err, want)
	}
	_, err := Plan(parse[v1alpha1.AnalysisRunSpec](t, `{metrics: [{name: rate, `+web+`}], dryRun: [{metricName: rat}]}`))
	wantError(t, "dryRun", err, "matches no metric")
}

func TestAMisspeltPlaceholderIsRefused(t *testing.T) {
	plan := func(provider string) error {
		_, err := Plan(parse[v1alpha1.AnalysisRunSpec](t, `{args: [{name: hash, value: "{{hash}}"}], metrics: [{name: m, provider: {`+provider+`}}]}`))
		return err
	}
	for _, written := range []string{"{{hash}}", "{{arg.hash}}", "{{ .Args.hash }}"} {
		wantError(t, written, plan(`datadog: {query: "sum:errors{revision:`+written+`}"}`), written+" is not filled in: write {{args.hash}}")
	}
	for _, provider := range []string{
		`web: {url: "http://check.test", method: POST, body: "{{ args.hash }} {{other}} {{commit.hash}}"}`,
		`job: {spec: {template: {spec: {containers: [{name: a, args: ["{{hash}}"]}]}}}}`,
	} {
		if err := plan(provider); err != nil {
			t.Errorf("%s: %v", provider, err)
		}
	}
}

func TestArgumentsStayText(t *testing.T) {
	metrics, err := Plan(parse[v1alpha1.AnalysisRunSpec](t, `
args: [`+secretArgument+`, {name: times, value: "3"}, {name: host, value: "http://a.test/b"}, {name: odd, value: "\"}, {{args.token}}\n&"}]
metrics:
- name: m
  count: "{{ args.times }}"
  interval: "{{args.times}}s"
  provider:
    web:
      url: "{{args.host}}?key={{args.token}}&q=x-{{args.odd}}"
      headers: [{key: Authorization, value: "Bearer {{args.token}} {{.Other}}"}]
      body: "{{args.odd}}"`))
	if err != nil {
		t.Fatal(err)
	}
	m := metrics[0]
	if m.count != 3 || m.interval.Seconds() != 3 || m.Provider.Web.Headers[0].Value != "Bearer ***** {{.Other}}" {
		t.Errorf("the metric is %+v with %+v", m, m.Provider.Web)
	}
	provider, err := m.Reveal(map[string]string{"token": "a#b"}, start)
	want := &v1alpha1.WebMetric{
		URL:         "http://a.test/b?key=a%23b&q=x-%22%7D%2C+%7B%7Bargs.token%7D%7D%0A%26",
		Body:        "\"}, {{args.token}}\n&",
		HTTPOptions: v1alpha1.HTTPOptions{Headers: []v1alpha1.HTTPHeader{{Key: "Authorization", Value: "Bearer a#b {{.Other}}"}}},
	}
	if err != nil || !reflect.DeepEqual(provider.Web, want) {
		t.Errorf("got %+v and %v, want %+v", provider.Web, err, want)
	}
}

func TestTimesAreThoseOfTheMeasurement(t *testing.T) {
	metrics, err := Plan(parse[v1alpha1.AnalysisRunSpec](t, `
args: [{name: window, value: 5m}, {name: odd, value: "{{times.to}}"}]
metrics:
- name: m
  provider:
    web:
      times:
      - {name: from, at: 'now() - duration("{{args.window}}")'}
      - {name: to, at: now(), format: UnixMilli}
      - {name: day, at: now(), format: RFC3339}
      url: "http://a.test/?from={{times.from}}&day={{ times.day }}"
      headers: [{key: Until, value: "{{times.to}}"}]
      jsonBody: {a: "{{times.from}}", b: ["{{times.to}}", "{{times.to}}", "{{times.day}}"], c: "to {{times.to}}", d: "{{args.odd}}"}`))
	if err != nil {
		t.Fatal(err)
	}
	provider, err := metrics[0].Reveal(nil, start.In(time.FixedZone("", 3600)))
	if err != nil {
		t.Fatal(err)
	}
	got := []string{provider.Web.URL, provider.Web.Headers[0].Value, string(provider.Web.JSONBody.Raw)}
	want := []string{
		"http://a.test/?from=1893455700&day=2030-01-01T00:00:00Z", "1893456000000",
		`{"a":1893455700,"b":[1893456000000,1893456000000,"2030-01-01T00:00:00Z"],"c":"to 1893456000000","d":"{{times.to}}"}`,
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestArgumentsReadTheRelease(t *testing.T) {
	subject := Subject{StableHash: "old", LatestHash: "new", Experiment: map[string]string{"a.podTemplateHash": "tmp"}, Rollout: parse[v1alpha1.Rollout](t, `
metadata: {name: shop, labels: {app.kubernetes.io/team: blue}}
spec: {replicas: 4, template: {spec: {containers: [{name: app, image: "shop:v2"}]}}}`)}
	field := func(path string) string { return `valueFrom: {fieldRef: {fieldPath: "` + path + `"}}` }
	bind := func(source string) (*v1alpha1.Argument, error) {
		args := []v1alpha1.Argument{*parse[v1alpha1.Argument](t, `{name: a, `+source+`}`)}
		return &args[0], subject.Bind(args)
	}
	for source, want := range map[string]string{
		`value: ""`: "",
		`value: "x-{{templates.a.podTemplateHash}}"`:       "x-tmp",
		`valueFrom: {podTemplateHashValue: Stable}`:        "old",
		`valueFrom: {podTemplateHashValue: Latest}`:        "new",
		field("metadata.name"):                             "shop",
		field("metadata.labels['app.kubernetes.io/team']"): "blue",
		field("spec.replicas"):                             "4",
		field("spec.template.spec.containers[0].image"):    "shop:v2",
	} {
		if arg, err := bind(source); err != nil || *arg.Value != want || arg.ValueFrom != nil {
			t.Errorf("%s: got %+v and %v, want %q", source, arg, err, want)
		}
	}
	for source, want := range map[string]string{
		``:              "has no value",
		`valueFrom: {}`: "no known source",
		`valueFrom: {podTemplateHashValue: Previous}`:   "no known source",
		`value: "{{templates.b.podTemplateHash}}"`:      "is unknown",
		field("metadata.labels['x']"):                   "has no metadata.labels['x']",
		field("spec.template.spec.containers[1].image"): "has no",
		field("metadata.labels"):                        "single value",
		field("metadata..name"):                         "malformed",
	} {
		_, err := bind(source)
		wantError(t, source, err, want)
	}
}

func TestTemplatesMerge(t *testing.T) {
	stored := map[string]string{
		"a":      `{metrics: [{name: a}], args: [{name: x}, {name: z, value: a}], templates: [{templateName: shared, clusterScope: true}]}`,
		"b":      `{metrics: [{name: b}], args: [{name: z, value: b}], templates: [{templateName: shared, clusterScope: true}, {templateName: b}]}`,
		"shared": `{metrics: [{name: shared}], args: [{name: x, value: default}], dryRun: [{metricName: shared}]}`,
		"tacit":  `{metrics: [{name: tacit, interval: "{{args.z}}"}]}`,
		"twin":   `{metrics: [{name: a}]}`,
		"broken": `{templates: [{templateName: gone, clusterScope: true}]}`,
	}
	compose := func(text string) (v1alpha1.AnalysisRunSpec, error) {
		analysis, templates := parse[v1alpha1.RolloutAnalysis](t, text), Templates{}
		if err := templates.Load(analysis.Templates, func(ref v1alpha1.AnalysisTemplateRef) (*v1alpha1.AnalysisTemplate, error) {
			if spec, ok := stored[ref.TemplateName]; ok {
				return parse[v1alpha1.AnalysisTemplate](t, `spec: `+spec), nil
			}
			return nil, nil
		}); err != nil {
			t.Fatal(err)
		}
		return templates.Compose(analysis)
	}

	got, err := compose(`{templates: [{templateName: a}, {templateName: b}], args: [{name: z, value: mine}]}`)
	want := parse[v1alpha1.AnalysisRunSpec](t, `{metrics: [{name: a}, {name: shared}, {name: b}], args: [{name: z, value: mine}, {name: x, value: default}], dryRun: [{metricName: shared}]}`)
	if err != nil || !reflect.DeepEqual(&got, want) {
		t.Errorf("got %+v and %v, want %+v", got, err, want)
	}
	if _, err := compose(`{templates: [{templateName: tacit}], args: [{name: z, value: 5s}]}`); err != nil {
		t.Errorf("an argument that is used but not declared gives %v", err)
	}
	for text, want := range map[string]string{
		`templates: [{templateName: a}, {templateName: b}]`:                 `argument "z" different values`,
		`templates: [{templateName: a}, {templateName: twin}]`:              `has a metric "a"`,
		`{templates: [{templateName: a}], args: [{name: zz, value: typo}]}`: `no template has an argument "zz"`,
		`templates: [{templateName: broken}]`:                               `ClusterAnalysisTemplate "gone" does not exist`,
	} {
		_, err := compose(text)
		wantError(t, text, err, want)
	}
}
