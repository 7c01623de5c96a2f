package analysis

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"strings"

	"github.com/ballast-rollouts/ballast/controller/internal/text"
	rules "github.com/ballast-rollouts/ballast/core/analysis"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

func (q *query) web(ctx context.Context, provider v1alpha1.MetricProvider) (any, error) {
	spec := provider.Web
	body, err := q.call(ctx, spec)
	if err != nil {
		return nil, err
	}
	reply := strings.TrimSpace(text.Decode(body))
	var result any
	switch isJSON := json.Unmarshal([]byte(reply), &result) == nil; {
	case reply == "":
		return nil, nil
	case spec.JSONPath != "" && !isJSON:
		return nil, errors.New("the reply is not JSON, which jsonPath needs")
	case spec.JSONPath != "":
		return rules.Pick(spec.JSONPath, result)
	case !isJSON:
		return reply, nil
	}
	return result, nil
}

func (q *query) call(ctx context.Context, spec *v1alpha1.WebMetric) ([]byte, error) {
	if err := checkURL("url", spec.URL); err != nil {
		return nil, err
	}
	call := request{server: "the server", method: spec.Method, url: spec.URL, body: []byte(spec.Body)}
	if spec.JSONBody != nil {
		call.body, call.header = spec.JSONBody.Raw, http.Header{"Content-Type": {"application/json"}}
	}
	client, err := q.client(ctx, spec.HTTPOptions)
	if err != nil {
		return nil, err
	}
	return call.send(ctx, client)
}
