package analysis

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"

	rules "github.com/ballast-rollouts/ballast/core/analysis"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

func (q *query) web(ctx context.Context, provider v1alpha1.MetricProvider) (any, error) {
	spec := provider.Web
	reply, err := q.call(ctx, spec)
	if err != nil {
		return nil, err
	}
	reply = bytes.TrimSpace(bytes.TrimPrefix(reply, []byte("\ufeff")))
	var result any
	switch isJSON := json.Unmarshal(reply, &result) == nil; {
	case len(reply) == 0:
		return nil, nil
	case spec.JSONPath != "" && !isJSON:
		return nil, errors.New("the reply is not JSON, which jsonPath needs")
	case spec.JSONPath != "":
		return rules.Pick(spec.JSONPath, result)
	case !isJSON:
		return string(reply), nil
	}
	return result, nil
}

func (q *query) call(ctx context.Context, spec *v1alpha1.WebMetric) ([]byte, error) {
	if err := checkURL("url", spec.URL); err != nil {
		return nil, err
	}
	body := []byte(spec.Body)
	if spec.JSONBody != nil {
		body = spec.JSONBody.Raw
	}
	request, err := http.NewRequestWithContext(ctx, spec.Method, spec.URL, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	if spec.JSONBody != nil {
		request.Header.Set("Content-Type", "application/json")
	}
	client, err := q.client(ctx, spec.HTTPOptions)
	if err != nil {
		return nil, err
	}
	response, err := client.Do(request)
	if err != nil {
		return nil, err
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode/100 != 2 {
		return nil, fmt.Errorf("the server answered %d %s", response.StatusCode, http.StatusText(response.StatusCode))
	}
	return io.ReadAll(response.Body)
}
