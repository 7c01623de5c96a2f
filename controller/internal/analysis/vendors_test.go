package analysis

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"path"
	"strings"
	"testing"
	"testing/synctest"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"

	"github.com/ballast-rollouts/ballast/controller/internal/outbound"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

// world stands in for the API server's Secrets and for every other host, without a socket. Its clock stands at
// 2000-01-01, which is 946684800.
type world struct {
	// secrets are by namespace/name, and written as "key=value key=value". The run is in the namespace shop.
	secrets map[string]string
	shared  Shared
	// replies are given in turn, and the last one from then on. Each may begin with a status code and a space.
	replies  []string
	requests []sent
}

type sent struct {
	*http.Request
	body string
}

func (s sent) String() string {
	return strings.TrimSpace(fmt.Sprint(s.Method, " ", s.URL, " ", s.body))
}

func settings(text string) map[string]string {
	values := map[string]string{}
	for pair := range strings.FieldsSeq(text) {
		key, value, _ := strings.Cut(pair, "=")
		values[key] = value
	}
	return values
}

func (w *world) RoundTrip(request *http.Request) (*http.Response, error) {
	answer := httptest.NewRecorder()
	answer.Header().Set("Content-Type", "application/json")
	if request.URL.Host == "kubernetes.test" {
		secret := corev1.Secret{Data: map[string][]byte{}}
		text, found := w.secrets[strings.Split(request.URL.Path, "/")[4]+"/"+path.Base(request.URL.Path)]
		if !found {
			answer.WriteHeader(http.StatusNotFound)
		}
		for key, value := range settings(text) {
			secret.Data[key] = []byte(value + "\n")
		}
		_ = json.NewEncoder(answer).Encode(secret)
		return answer.Result(), nil
	}
	var body []byte
	if request.Body != nil {
		body, _ = io.ReadAll(request.Body)
	}
	reply := w.replies[min(len(w.requests), len(w.replies)-1)]
	w.requests = append(w.requests, sent{request, string(body)})
	var code int
	if _, err := fmt.Sscanf(reply, "%3d ", &code); err == nil {
		reply = reply[4:]
		answer.Header().Set("Location", reply)
		answer.WriteHeader(code)
	}
	_, _ = answer.WriteString(reply)
	return answer.Result(), nil
}

// measure fails the test if the measurement shows a key. They all end in t41l.
func (w *world) measure(t *testing.T, fields string) (got v1alpha1.Measurement) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		p, err := newProviders(&rest.Config{Host: "http://kubernetes.test", Transport: w}, outbound.Options{}, w.shared)
		if err != nil {
			t.Fatal(err)
		}
		p.verified.Transport, p.insecure.Transport = w, w
		got = p.measure(t.Context(), runOf("shop"), taskOf(t, fields))
	})
	if strings.Contains(got.Value+got.Message, "t41l") {
		t.Errorf("%s shows a key: %+v", fields, got)
	}
	return got
}

func (w *world) expectRequests(t *testing.T, want ...string) {
	t.Helper()
	if got := fmt.Sprintf("%q", w.requests); got != fmt.Sprintf("%q", want) {
		t.Errorf("the requests are\n%s, want\n%q", got, want)
	}
}

const (
	datadogKeys  = "api-key=api-t41l app-key=app-t41l"
	newRelicKeys = "personal-api-key=NRAK-t41l account-id=1234"
	awsKeys      = "AWS_ACCESS_KEY_ID=id-t41l AWS_SECRET_ACCESS_KEY=secret-t41l AWS_REGION=eu-central-1"
)

// answering has each vendor's Secret in the run's namespace.
func answering(replies ...string) *world {
	return &world{replies: replies, secrets: map[string]string{"shop/datadog": datadogKeys, "shop/newrelic": newRelicKeys, "shop/aws": awsKeys}}
}

func TestDatadogRequests(t *testing.T) {
	for provider, want := range map[string]string{
		`query: "sum:a{b:c&d} / 2"`: "GET https://api.datadoghq.com/api/v1/query?from=946684500&query=sum%3Aa%7Bb%3Ac%26d%7D+%2F+2&to=946684800",
		`apiVersion: v2, query: 'a"', interval: 1m`: `POST https://api.datadoghq.com/api/v2/query/scalar {"data":{"type":"scalar_request","attributes":{"from":946684740000,"to":946684800000,` +
			`"queries":[{"data_source":"metrics","name":"query","query":"a\"","aggregator":"last"}]}}}`,
		`apiVersion: v2, queries: {b: B, a: A}, formula: a/b, aggregator: sum, secretRef: {name: eu}`: `POST https://api.datadoghq.eu/api/v2/query/scalar {"data":{"type":"scalar_request",` +
			`"attributes":{"from":946684500000,"to":946684800000,"queries":[{"data_source":"metrics","name":"a","query":"A","aggregator":"sum"},` +
			`{"data_source":"metrics","name":"b","query":"B","aggregator":"sum"}],"formulas":[{"formula":"a/b"}]}}}`,
	} {
		w := answering("{}")
		w.secrets["shop/eu"] = datadogKeys + " address=https://api.datadoghq.eu/"
		w.measure(t, `provider: {datadog: {`+provider+`}}`)
		w.expectRequests(t, want)
		if header := w.requests[0].Header; header.Get("DD-API-KEY") != "api-t41l" || header.Get("DD-APPLICATION-KEY") != "app-t41l" {
			t.Errorf("%s: the headers are %v", provider, header)
		}
	}
}

func TestDatadogReplies(t *testing.T) {
	series := func(points ...string) string {
		return `{"status": "ok", "series": [{"pointlist": [` + strings.Join(points, `]}, {"pointlist": [`) + `]}]}`
	}
	columns := func(text string) string {
		return `{"data": {"type": "scalar_response", "attributes": {"columns": [` + text + `]}}}`
	}
	const groups = `{"type": "group", "values": [["eu"], ["us"], ["us"]]}, {"type": "group", "values": [["a"], ["b"], ["c"]]}, `
	for _, c := range []struct{ version, reply, want string }{
		{"v1", series(`[1, 9], [2, 0.5]`), "Successful 0.5"},
		{"v1", series(`[1, 9], [2, null]`), "Failed 9"},
		{"v1", series(`[1, null]`), "Inconclusive null: no data"},
		{"v1", `{"status": "ok", "series": []}`, "Inconclusive null: no data"},
		{"v1", series(`[1, 0]`, `[1, 0.5]`), "Successful [0,0.5]"},
		{"v1", series(`[1, 0]`, ``, `[1, 9]`), "Failed [0,null,9]: series 3 of 3: successCondition"},
		{"v1", series(`[1, 0]`, ``), "Inconclusive [0,null]: series 2 of 2: no data"},
		{"v1", `{"status": "error", "error": "Rule parse error", "series": []}`, "Error : the query failed at Datadog: Rule parse error"},
		{"v1", `403 {"errors": ["Forbidden", "bad key api-t41l"]}`, "Error : Datadog answered 403 Forbidden: Forbidden; bad key *****"},
		{"v1", `429 <html>`, "Error : Datadog answered 429 Too Many Requests"},
		{"v1", `<html>`, "Error : the reply is not what Datadog sends"},
		{"v1", `{}`, "Error : the reply is not what Datadog sends"},
		{"v2", columns(`{"type": "number", "values": [0.5]}`), "Successful 0.5"},
		{"v2", columns(`{"type": "number", "values": [null]}`), "Inconclusive null: no data"},
		{"v2", columns(``), "Inconclusive null: no data"},
		{"v2", columns(groups + `{"type": "number", "values": [0.5, null, 0]}`), "Successful [0.5,0]: the groups are eu,a; us,c"},
		{"v2", columns(groups + `{"type": "number", "values": [null, 9, null]}`), "Failed [9]"},
		{"v2", columns(`{"type": "number", "values": ["high"]}`), "Error : the reply is not what Datadog sends"},
		{"v2", `{"data": {"attributes": {"columns": []}}, "errors": "no such metric"}`, "Error : the query failed at Datadog: no such metric"},
		{"v2", `400 {"errors": ["bad formula"]}`, "Error : Datadog answered 400 Bad Request: bad formula"},
		{"v2", `{}`, "Error : the reply is not what Datadog sends"},
	} {
		expect(t, c.reply, answering(c.reply).measure(t, `successCondition: max(result) < 1, provider: {datadog: {query: q, apiVersion: `+c.version+`}}`), c.want)
	}
}

func TestNewRelicRequestKeepsTheQueryText(t *testing.T) {
	const nrql = `SELECT "a") { x } # \`
	for secret, want := range map[string]string{
		"":          "https://api.newrelic.com/graphql",
		"region=EU": "https://api.eu.newrelic.com/graphql",
		"base-url-nerdgraph=https://gateway.test/nr": "https://gateway.test/nr",
	} {
		w := answering("{}")
		w.secrets["shop/mine"] = newRelicKeys + " " + secret
		w.measure(t, `provider: {newRelic: {profile: mine, query: '`+nrql+`'}}`)
		w.expectRequests(t, fmt.Sprintf(`POST %s {"query":%q,"variables":{"accountId":1234,"query":%q,"timeout":5}}`, want, nerdGraphQuery, nrql))
		if key := w.requests[0].Header.Get("API-Key"); key != "NRAK-t41l" {
			t.Errorf("the key is %q", key)
		}
	}
}

func TestNewRelicReplies(t *testing.T) {
	nrql := func(text string) string { return `{"data": {"actor": {"account": {"nrql": ` + text + `}}}}` }
	for reply, want := range map[string]string{
		nrql(`{"results": [{"n": 0}], "metadata": {"messages": ["limited"]}}`): `Successful {"n":0}: the server warns: limited`,
		nrql(`{"results": [{"n": 0}, {"n": 9}]}`):                              `Failed [{"n":0},{"n":9}]`,
		nrql(`{"results": [{"n": null}]}`):                                     `Inconclusive {"n":null}: no data: a value is null`,
		nrql(`{"results": []}`):                                                `Inconclusive null: no data`,
		nrql(`null`):                                                           `Error : the reply is not what New Relic sends`,
		`{"errors": [{"message": "NRQL Syntax Error"}], ` + nrql(`{"results": [{"n": 0}]}`)[1:]: `Error : the query failed at New Relic: NRQL Syntax Error`,
		`401 {"errors": [{"message": "Invalid API key NRAK-t41l"}]}`:                            `Error : New Relic answered 401 Unauthorized: Invalid API key *****`,
	} {
		expect(t, reply, answering(reply).measure(t, `successCondition: "all(flatten([result]), .n < 1)", provider: {newRelic: {query: q}}`), want)
	}
}

const anyMetricData = `metricDataQueries: [{id: a, expression: b}]`

func metricData(results, more string) string {
	return `{"MetricDataResults": [` + results + `]` + more + `}`
}

func TestCloudWatchRequestsEveryPage(t *testing.T) {
	w := answering(
		metricData(`{"Id": "a", "Label": "x", "StatusCode": "PartialData", "Values": [1], "Timestamps": [946684740]}`, `, "NextToken": "next"`),
		metricData(`{"Id": "a", "Label": "y", "StatusCode": "Complete", "Values": [3]}, {"Id": "a", "Label": "y", "StatusCode": "Complete", "Values": [4]},
			{"Id": "a", "Label": "x", "StatusCode": "Complete", "Values": [2], "Timestamps": [9.4668468E8]}`, ``),
	)
	got := w.measure(t, `successCondition: "result[0].Id == 'a' && result[0].Timestamps[1].Minute() == 58", provider: {cloudWatch: {interval: 30m, metricDataQueries: [
		{id: a, expression: 'b / "2"', label: L, period: "60"},
		{id: b, returnData: false, metricStat: {metric: {namespace: app, metricName: errors, dimensions: [{name: k, value: v}]}, period: 300, stat: Sum, unit: Count}}]}}`)
	expect(t, "two pages", got, "Successful [[1,2],[3],[4]]")
	const first = `POST https://monitoring.eu-central-1.amazonaws.com/ {"StartTime":946683000,"EndTime":946684800,"MetricDataQueries":[` +
		`{"Id":"a","Expression":"b / \"2\"","Label":"L","Period":60},{"Id":"b","MetricStat":{"Metric":{"Namespace":"app","MetricName":"errors",` +
		`"Dimensions":[{"Name":"k","Value":"v"}]},"Period":300,"Stat":"Sum","Unit":"Count"},"ReturnData":false}]`
	w.expectRequests(t, first+`}`, first+`,"NextToken":"next"}`)
}

func TestCloudWatchReplies(t *testing.T) {
	series := func(status, values string) string {
		return `{"Id": "a", "StatusCode": "` + status + `", "Values": [` + values + `]}`
	}
	for reply, want := range map[string]string{
		metricData(series("Complete", "0, 9"), ``):   "Failed [[0,9]]",
		metricData(series("Complete", ""), ``):       "Inconclusive [[]]: no data: a series has no values",
		metricData(series("Complete", `"NaN"`), ``):  "Inconclusive [[NaN]]: no data",
		metricData(``, ``):                           "Inconclusive []: no data",
		metricData(series("PartialData", "0"), ``):   `Error : the series "a" is not complete: CloudWatch says PartialData`,
		metricData(series("InternalError", "0"), ``): `Error : the series "a" is not complete`,
		metricData(series("Complete", "0"), `, "Messages": [{"Code": "Max", "Value": "too many"}]`): "Successful [[0]]: the server warns: Max: too many",
		metricData(series("PartialData", "0"), `, "NextToken": "again"`):                            "Error : the data is larger than the limit",
		`400 {"__type": "com.amazonaws.cloudwatch#InvalidNextToken", "message": "not for id-t41l"}`: "Error : CloudWatch answered 400 Bad Request: InvalidNextToken: not for *****",
		`{}`: "Error : the reply is not what CloudWatch sends",
	} {
		expect(t, reply, answering(reply).measure(t, `successCondition: "all(result[0].Values, # < 1)", provider: {cloudWatch: {`+anyMetricData+`}}`), want)
	}
	w := answering(metricData(series("PartialData", strings.Repeat("0,", outbound.MaxReplyBytes/3)+"0"), `, "NextToken": "again"`))
	if expect(t, "large pages", w.measure(t, `provider: {cloudWatch: {`+anyMetricData+`}}`), "Error : the data is larger"); len(w.requests) != 2 {
		t.Errorf("%d large pages were read", len(w.requests))
	}
}

func TestKeysComeFromTheRunsNamespaceUnlessTheOperatorSharesSome(t *testing.T) {
	const own, shared = datadogKeys + " address=https://own.test", datadogKeys + " address=https://shared.test"
	sharing := Shared{Secrets: []types.NamespacedName{{Namespace: "ops", Name: "datadog"}}}
	for _, c := range []struct {
		secrets   map[string]string
		shared    Shared
		ref, want string
	}{
		{map[string]string{"shop/datadog": own, "ops/datadog": shared}, sharing, ``, "own.test"},
		{map[string]string{"ops/datadog": shared}, sharing, ``, "shared.test"},
		{map[string]string{"ops/datadog": shared}, Shared{}, ``, `there is no Secret "datadog" with the provider's keys: create it in the namespace shop`},
		{map[string]string{"ops/datadog": shared}, sharing, `namespaced: true`, `there is no Secret "datadog"`},
		{map[string]string{"ops/other": shared}, sharing, `name: other`, `there is no Secret "other"`},
		{map[string]string{"ops/datadog": shared}, sharing, `name: ../../ops/secrets/datadog`, `invalid resource name`},
		{map[string]string{"shop/datadog": "address=https://own.test", "ops/datadog": shared}, sharing, ``, `Secret "datadog" has no api-key`},
		{map[string]string{"shop/datadog": datadogKeys + " address=datadoghq.eu"}, sharing, ``, `address of Secret "datadog" is not a valid URL`},
		{nil, sharing, ``, `cannot read the shared Secret "datadog"`},
	} {
		w := &world{secrets: c.secrets, shared: c.shared, replies: []string{"{}"}}
		got := w.measure(t, `provider: {datadog: {query: q, secretRef: {`+c.ref+`}}}`).Message
		if len(w.requests) > 0 {
			got = w.requests[0].URL.Host
		}
		if !strings.HasPrefix(got, c.want) {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}
