package analysis

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/prometheus/client_golang/api"
	prometheusv1 "github.com/prometheus/client_golang/api/prometheus/v1"
	"github.com/prometheus/common/model"

	rules "github.com/ballast-rollouts/ballast/core/analysis"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

func (q *query) prometheus(ctx context.Context, provider v1alpha1.MetricProvider) (any, error) {
	spec := provider.Prometheus
	if err := checkURL("address", spec.Address); err != nil {
		return nil, err
	}
	httpClient, err := q.client(ctx, spec.HTTPOptions)
	if err != nil {
		return nil, err
	}
	client, err := api.NewClient(api.Config{Address: wholeAnswers(spec.Address), Client: httpClient})
	if err != nil {
		return nil, err
	}
	value, warnings, infos, err := evaluate(ctx, prometheusv1.NewAPI(client), spec)
	q.remarks = remarks(warnings, infos)
	if refusal, ok := errors.AsType[*prometheusv1.Error](err); ok && refusal.Type == prometheusv1.ErrClient {
		// AWS says there why it has refused a signature.
		return nil, errors.New(joinSome(": ", err.Error(), awsComplaint([]byte(refusal.Detail))))
	} else if err != nil {
		return nil, err
	}
	return numbers(value)
}

// wholeAnswers asks Thanos and VictoriaMetrics for an error in place of an answer from only some stores, which could
// lack just the errors. Prometheus ignores both parameters. The address has the last word.
func wholeAnswers(address string) string {
	u, _ := url.Parse(address) // checkURL has passed it
	query := u.Query()
	for name, value := range map[string]string{"partial_response": "false", "deny_partial_response": "1"} {
		if !query.Has(name) {
			query.Set(name, value)
		}
	}
	u.RawQuery = query.Encode()
	return u.String()
}

func evaluate(ctx context.Context, server prometheusv1.API, spec *v1alpha1.PrometheusMetric) (model.Value, prometheusv1.Warnings, prometheusv1.Infos, error) {
	if spec.RangeQuery == nil {
		// The zero time means the server's own now, whatever this machine's clock says.
		return server.Query(ctx, spec.Query, time.Time{})
	}
	period, err := rules.Period(spec.RangeQuery, time.Now())
	if err != nil {
		return nil, nil, nil, err
	}
	return server.QueryRange(ctx, spec.Query, prometheusv1.Range(period))
}

// remarks puts warnings first, since they may say that the answer is partial and the end may be cut.
func remarks(warnings prometheusv1.Warnings, infos prometheusv1.Infos) string {
	var parts []string
	if len(warnings) > 0 {
		parts = append(parts, "the server warns: "+strings.Join(warnings, "; "))
	}
	if len(infos) > 0 {
		parts = append(parts, "the server notes: "+strings.Join(infos, "; "))
	}
	return strings.Join(parts, "; ")
}

var errHistogram = errors.New("the query returned a histogram: take a number from it, as with histogram_quantile")

func numbers(value model.Value) (any, error) {
	list := []float64{}
	switch value := value.(type) {
	case *model.Scalar:
		return float64(value.Value), nil
	case model.Vector:
		for _, sample := range value {
			if sample.Histogram != nil {
				return nil, errHistogram
			}
			list = append(list, float64(sample.Value))
		}
	case model.Matrix:
		for _, series := range value {
			if len(series.Histograms) > 0 {
				return nil, errHistogram
			}
			for _, sample := range series.Values {
				list = append(list, float64(sample.Value))
			}
		}
	default:
		return nil, fmt.Errorf("the query returned %T, not numbers", value)
	}
	return list, nil
}
