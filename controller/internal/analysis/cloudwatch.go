package analysis

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/ballast-rollouts/ballast/controller/internal/outbound"
	rules "github.com/ballast-rollouts/ballast/core/analysis"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

const maxCloudWatchPages = 10

// These are GetMetricData's, in AWS's protocol JSON 1.0. Times are seconds since 1970.
type (
	metricDataRequest struct {
		StartTime, EndTime int64
		MetricDataQueries  []metricDataQuery
		NextToken          string `json:",omitempty"`
	}
	metricDataQuery struct {
		ID                string      `json:"Id"`
		Expression, Label string      `json:",omitempty"`
		MetricStat        *metricStat `json:",omitempty"`
		Period            int         `json:",omitempty"`
		ReturnData        *bool       `json:",omitempty"`
	}
	metricStat struct {
		Metric struct {
			Namespace  string `json:",omitempty"`
			MetricName string
			Dimensions []dimension `json:",omitempty"`
		}
		Period int
		Stat   string
		Unit   string `json:",omitempty"`
	}
	dimension      struct{ Name, Value string }
	metricDataPage struct {
		Messages          []rules.SeriesMessage
		MetricDataResults []struct {
			ID, Label, StatusCode string
			Timestamps, Values    []awsNumber
			Messages              []rules.SeriesMessage
		}
	}
)

// awsNumber also reads "NaN" and "Infinity".
type awsNumber float64

func (n *awsNumber) UnmarshalJSON(text []byte) error {
	number, err := strconv.ParseFloat(strings.Trim(string(text), `"`), 64)
	*n = awsNumber(number)
	return err
}

func (q *query) cloudWatch(ctx context.Context, provider v1alpha1.MetricProvider) (any, error) {
	session, err := q.awsSession(ctx, provider.CloudWatch.AWSAccess)
	if err != nil {
		return nil, err
	}
	address, err := session.endpoint("CLOUDWATCH", "monitoring")
	if err != nil {
		return nil, err
	}
	call := request{server: "CloudWatch", method: http.MethodPost, url: address + "/", complaint: awsComplaint, header: http.Header{
		"Content-Type": {"application/x-amz-json-1.0"}, "X-Amz-Target": {"GraniteServiceVersion20100801.GetMetricData"},
	}}
	client, now := q.pace.paced(session.signing(*q.verified, "monitoring")), time.Now()
	asked := metricDataRequest{StartTime: now.Add(-q.metric.Window).Unix(), EndTime: now.Unix(), MetricDataQueries: metricDataQueries(provider.CloudWatch)}

	// Pages are decoded only at the end, since a measurement that waits may hold no more than one reply's bytes.
	var pages [][]byte
	for size := 0; len(pages) == 0 || asked.NextToken != ""; {
		call.body = asJSON(asked)
		page, err := call.send(ctx, client)
		if err != nil {
			return nil, err
		}
		var next struct{ NextToken string }
		if err := call.parse(page, &next); err != nil {
			return nil, err
		}
		pages, size, asked.NextToken = append(pages, page), size+len(page), next.NextToken
		if size > outbound.MaxReplyBytes || len(pages) == maxCloudWatchPages && next.NextToken != "" {
			return nil, fmt.Errorf("the data is larger than the limit of 1 MiB or %d pages: use a shorter interval or a longer period", maxCloudWatchPages)
		}
	}
	return q.joinPages(call, pages)
}

func metricDataQueries(spec *v1alpha1.CloudWatchMetric) (queries []metricDataQuery) {
	for _, written := range spec.MetricDataQueries {
		query := metricDataQuery{ID: written.ID, Expression: written.Expression, Label: written.Label, ReturnData: written.ReturnData}
		if written.Period != nil {
			query.Period = written.Period.IntValue()
		}
		if stat := written.MetricStat; stat != nil {
			query.MetricStat = &metricStat{Period: stat.Period.IntValue(), Stat: stat.Stat, Unit: stat.Unit}
			metric := &query.MetricStat.Metric
			metric.Namespace, metric.MetricName = stat.Metric.Namespace, stat.Metric.MetricName
			for _, d := range stat.Metric.Dimensions {
				metric.Dimensions = append(metric.Dimensions, dimension(d))
			}
		}
		queries = append(queries, query)
	}
	return queries
}

// joinPages returns the series only if all are complete: what is missing could be just the errors.
func (q *query) joinPages(call request, pages [][]byte) ([]rules.Series, error) {
	// One expression can give many series, even with one label.
	type name struct {
		id, label string
		nth       int
	}
	all, places := []rules.Series{}, map[name]int{}
	var messages []rules.SeriesMessage
	for _, text := range pages {
		var page metricDataPage
		if err := call.parse(text, &page); err != nil {
			return nil, err
		} else if page.MetricDataResults == nil {
			return nil, call.notFrom("MetricDataResults")
		}
		messages = append(messages, page.Messages...)
		seen := map[name]int{}
		for _, part := range page.MetricDataResults {
			first := name{id: part.ID, label: part.Label}
			key := name{part.ID, part.Label, seen[first]}
			seen[first]++
			if _, continues := places[key]; !continues {
				places[key], all = len(all), append(all, rules.Series{ID: part.ID, Label: part.Label, Values: []float64{}})
			}
			series := &all[places[key]]
			series.StatusCode, series.Messages, messages = part.StatusCode, append(series.Messages, part.Messages...), append(messages, part.Messages...)
			for _, value := range part.Values {
				series.Values = append(series.Values, float64(value))
			}
			for _, seconds := range part.Timestamps {
				series.Timestamps = append(series.Timestamps, time.UnixMilli(int64(seconds*1000)).UTC())
			}
		}
	}
	var warnings []string
	for _, message := range messages {
		warnings = append(warnings, joinSome(": ", message.Code, message.Value))
	}
	q.remarks = remarks(warnings, nil)
	for _, series := range all {
		if series.StatusCode != "Complete" && series.StatusCode != "" {
			return nil, fmt.Errorf("the series %q is not complete: CloudWatch says %s", series.ID, series.StatusCode)
		}
	}
	return all, nil
}

// awsComplaint reads an error in JSON.
func awsComplaint(reply []byte) string {
	var refusal struct {
		Type    string `json:"__type"`
		Message string
	}
	_ = json.Unmarshal(reply, &refusal) // a gateway's page says no more than its status
	return joinSome(": ", refusal.Type[strings.LastIndex(refusal.Type, "#")+1:], refusal.Message)
}
