package analysis

import (
	"fmt"
	"strings"
	"testing"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

func TestPlanRefusesWhatTakesTooMuchMemory(t *testing.T) {
	period := func(start string) string {
		return fmt.Sprintf(`{name: m, provider: {prometheus: {address: "http://prometheus.test", query: up, rangeQuery: {start: %q, end: now(), step: 1m}}}}`, start)
	}
	large := `{name: m, provider: {web: {url: "http://check.test", body: "` + strings.Repeat("{{args.a}}", 200) + `"}}},`
	for metrics, want := range map[string]string{
		`{name: m, ` + web + `, successCondition: "result matches '(abcdefghijk){1000}'"}`: "pattern is longer",
		period(`len(1..900000) > 0 ? now() : now()`):                                       "memory budget",
		period(`let a = 1..20000; len([a, a]) > 0 ? now() : now()`):                        "limit of 1 MiB",
		strings.Repeat(large, 11):                                                          "limit of 2 MiB",
	} {
		_, err := Plan(parse[v1alpha1.AnalysisRunSpec](t, `{args: [{name: a, value: `+strings.Repeat("x", 1000)+`}], metrics: [`+metrics+`]}`))
		wantError(t, clip(metrics, 200), err, want)
	}
}
