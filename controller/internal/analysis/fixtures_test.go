package analysis

import (
	"io"
	"net/http"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	rules "github.com/ballast-rollouts/ballast/core/analysis"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

func taskOf(t testing.TB, fields string) rules.Task {
	t.Helper()
	var spec v1alpha1.AnalysisRunSpec
	if err := yaml.UnmarshalStrict([]byte(`metrics: [{name: m, `+fields+`}]`), &spec); err != nil {
		t.Fatal(err)
	}
	metrics, err := rules.Plan(&spec)
	if err != nil {
		t.Fatal(err)
	}
	return rules.Task{Metric: metrics[0]}
}

func runOf(rollout string) *v1alpha1.AnalysisRun {
	return &v1alpha1.AnalysisRun{ObjectMeta: metav1.ObjectMeta{
		Namespace: "shop", OwnerReferences: []metav1.OwnerReference{{Kind: "Rollout", Name: rollout, Controller: new(true)}},
	}}
}

func withJSONType(next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		next(w, r)
	}
}

// network answers requests without a socket, so that synctest can tell when all measurements wait.
type network func(*http.Request) (io.Reader, error)

func (n network) RoundTrip(request *http.Request) (*http.Response, error) {
	body, err := n(request)
	if err != nil {
		return nil, err
	}
	return &http.Response{StatusCode: http.StatusOK, Header: http.Header{"Content-Type": {"application/json"}}, Body: io.NopCloser(body)}, nil
}

func providersWith(n network) *providers {
	return &providers{verified: &http.Client{Transport: n}, requests: newGate(requestLimits), work: newGate(workLimits)}
}
