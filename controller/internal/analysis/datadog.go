package analysis

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	rules "github.com/ballast-rollouts/ballast/core/analysis"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

func (q *query) datadog(ctx context.Context, provider v1alpha1.MetricProvider) (any, error) {
	spec := provider.Datadog
	account, err := q.accountIn(ctx, cmp.Or(spec.SecretRef.Name, "datadog"), !spec.SecretRef.Namespaced)
	if err != nil {
		return nil, err
	}
	apiKey, apiKeyErr := q.key(account, "api-key")
	appKey, appKeyErr := q.key(account, "app-key")
	address, err := account.address("address", "https://api.datadoghq.com")
	if err := cmp.Or(apiKeyErr, appKeyErr, err); err != nil {
		return nil, err
	}
	call := request{server: "Datadog", url: address, complaint: datadogComplaint, header: http.Header{
		"Dd-Api-Key": {apiKey}, "Dd-Application-Key": {appKey}, "Accept": {"application/json"}, "Content-Type": {"application/json"},
	}}
	to := time.Now().Truncate(time.Second)
	if spec.APIVersion == "v2" {
		return q.datadogScalar(ctx, call, spec, to.Add(-q.metric.Window), to)
	}
	return q.datadogSeries(ctx, call, spec.Query, to.Add(-q.metric.Window), to)
}

// datadogSeries asks the API v1, and returns the last value of each series.
func (q *query) datadogSeries(ctx context.Context, call request, query string, from, to time.Time) (any, error) {
	call.method = http.MethodGet
	call.url += "/api/v1/query?" + url.Values{"query": {query}, "from": {strconv.FormatInt(from.Unix(), 10)}, "to": {strconv.FormatInt(to.Unix(), 10)}}.Encode()
	var reply struct {
		Status, Error string
		// A point is a time and a value, which is null where there is none.
		Series []struct{ Pointlist [][2]*float64 }
	}
	switch err := call.decode(ctx, q.pace.paced(*q.verified), &reply); {
	case err != nil:
		return nil, err
	case reply.Error != "" || reply.Status != "" && reply.Status != "ok": // with the status code 200
		return nil, fmt.Errorf("the query failed at Datadog: %s", cmp.Or(reply.Error, reply.Status))
	case reply.Status == "" && reply.Series == nil:
		return nil, call.notFrom("series")
	}
	last := make(rules.Each, max(len(reply.Series), 1))
	for i, series := range reply.Series {
		for _, point := range series.Pointlist {
			if point[1] != nil {
				last[i] = *point[1]
			}
		}
	}
	if len(last) == 1 {
		return last[0], nil
	}
	return last, nil
}

type (
	datadogRequest struct {
		Data struct {
			Type       string `json:"type"`
			Attributes struct {
				From     int64            `json:"from"`
				To       int64            `json:"to"`
				Queries  []datadogQuery   `json:"queries"`
				Formulas []datadogFormula `json:"formulas,omitempty"`
			} `json:"attributes"`
		} `json:"data"`
	}
	datadogQuery struct {
		DataSource string `json:"data_source"`
		Name       string `json:"name"`
		Query      string `json:"query"`
		Aggregator string `json:"aggregator"`
	}
	datadogFormula struct {
		Formula string `json:"formula"`
	}
	// datadogColumn has a value for each group: its tags if Type is group, and otherwise its number or null.
	datadogColumn struct {
		Type   string
		Values json.RawMessage
	}
)

// datadogScalar asks the API v2.
func (q *query) datadogScalar(ctx context.Context, call request, spec *v1alpha1.DatadogMetric, from, to time.Time) (any, error) {
	var body datadogRequest
	asked, queries := &body.Data.Attributes, spec.Queries
	body.Data.Type, asked.From, asked.To = "scalar_request", from.UnixMilli(), to.UnixMilli()
	if len(queries) == 0 {
		queries = map[string]string{"query": spec.Query}
	}
	for _, name := range slices.Sorted(maps.Keys(queries)) {
		asked.Queries = append(asked.Queries, datadogQuery{"metrics", name, queries[name], cmp.Or(spec.Aggregator, "last")})
	}
	if spec.Formula != "" {
		asked.Formulas = []datadogFormula{{spec.Formula}}
	}
	call.method, call.url, call.body = http.MethodPost, call.url+"/api/v2/query/scalar", asJSON(body)
	var reply struct {
		Errors string
		Data   *struct {
			Attributes struct{ Columns []datadogColumn }
		}
	}
	switch err := call.decode(ctx, q.pace.paced(*q.verified), &reply); {
	case err != nil:
		return nil, err
	case reply.Errors != "": // with the status code 200
		return nil, fmt.Errorf("the query failed at Datadog: %s", reply.Errors)
	case reply.Data == nil:
		return nil, call.notFrom("data")
	}
	return q.datadogNumbers(call, reply.Data.Attributes.Columns)
}

// datadogNumbers returns the first column of numbers: as a list if there are groups, which the remarks then name.
func (q *query) datadogNumbers(call request, columns []datadogColumn) (any, error) {
	var values []*float64
	var groups [][]string
	for _, column := range columns {
		if column.Values == nil {
			continue
		}
		var err error
		if column.Type == "group" {
			var tags [][]string
			err = call.parse(column.Values, &tags)
			groups = append(groups, make([][]string, max(len(tags)-len(groups), 0))...)
			for i := range tags {
				groups[i] = append(groups[i], tags[i]...)
			}
		} else if values == nil {
			err = call.parse(column.Values, &values)
		}
		if err != nil {
			return nil, err
		}
	}
	var numbers []float64
	var names []string
	for i, value := range values {
		if value != nil {
			if numbers = append(numbers, *value); i < len(groups) {
				names = append(names, strings.Join(groups[i], ","))
			}
		}
	}
	switch {
	case len(numbers) == 0:
		return nil, nil
	case len(names) == 0 && len(numbers) == 1:
		return numbers[0], nil
	}
	q.remarks = "the groups are " + strings.Join(names, "; ")
	return numbers, nil
}

func datadogComplaint(reply []byte) string {
	var refusal struct{ Errors []string }
	_ = json.Unmarshal(reply, &refusal) // a gateway's page says no more than its status
	return strings.Join(refusal.Errors, "; ")
}
