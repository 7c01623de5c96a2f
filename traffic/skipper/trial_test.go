package skipper

import (
	"strings"
	"testing"

	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

func TestCheckTrial(t *testing.T) {
	const (
		sentinel = `sentinel: False() -> <shunt>;`
		filters  = `filters: False() -> compress() -> <shunt>;`
		beacon   = `beacon: False() -> <shunt>;`
	)
	trial := Trial{
		Kind: &k8s.Kind{Name: "Ingress"}, Objects: []k8s.Object{&networkingv1.Ingress{}}, Beacon: TrialRoute{IDs: []string{"beacon"}},
		Routes: []TrialRoute{
			{IDs: []string{"sentinel"}, Field: field.NewPath("class"), Advice: "the class"},
			{IDs: []string{"filters"}, Field: field.NewPath("filters"), Advice: "the filters"},
			{IDs: []string{"pods"}, Service: "a"},
		},
	}
	for name, test := range map[string]struct{ routes, want string }{
		"accepted":                {sentinel + filters + `pods: False() -> "http://10.0.0.1:80"`, ""},
		"not polled":              {`other: * -> <shunt>`, "has yet to show"},
		"only the beacon":         {beacon, "refuses it: the class"},
		"only the sentinel":       {sentinel, "refuses it: the filters"},
		"a Service that is late":  {sentinel + filters + beacon, "has yet to show"},
		"no endpoints":            {sentinel + filters + `pods: False() -> status(502) -> inlineContent("no endpoints") -> <shunt>`, "no endpoints for a"},
		"an endpoint at port 0":   {sentinel + filters + `pods: False() -> "http://10.0.0.1:0"`, "no endpoints for a"},
		"two endpoints at port 0": {sentinel + filters + `pods: False() -> <"http://10.0.0.1:0", "http://10.0.0.2:0">`, "no endpoints for a"},
	} {
		err := tableOf(t, test.routes).CheckTrial(trial)
		if (err == nil) != (test.want == "") || err != nil && !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s: got %v, want %q", name, err, test.want)
		}
	}
}
