package skipper

import (
	"strings"
	"testing"

	"github.com/zalando/skipper/eskip"

	"github.com/ballast-rollouts/ballast/traffic"
	"github.com/ballast-rollouts/ballast/traffic/internal/layout"
)

// tableOf takes routes in eskip, where MARK is the marker of a split between a and b.
func tableOf(t *testing.T, text string) *Table {
	t.Helper()
	routes := eskip.MustParse(strings.ReplaceAll(text, "MARK", `comment("ballast", "default/a.b", "RouteGroup", "split", "new", "a", "b")`))
	table, err := fetch(t, printing(routes))
	if err != nil {
		t.Fatal(err)
	}
	return table
}

func TestCheck(t *testing.T) {
	const (
		a           = `rg_0: Traffic(0.5) && Traffic(0.8) -> MARK -> <shunt>;`
		b           = `rg_1: Traffic(0.5) -> MARK -> <shunt>;`
		noEndpoints = ` -> status(502) -> inlineContent("no endpoints") -> <shunt>;`
	)
	want := layout.Expectation{Rollout: "default/a.b", Kind: "RouteGroup", ExtraIDs: []string{"extra_"}, Routes: []layout.Expected{{
		IDs: []string{"rg_", "internal_"},
		Route: layout.Route{
			Role: layout.RoleSplit, Fingerprint: "new",
			Predicates: eskip.MustParsePredicates("Traffic(0.5)"), // the user's own
			Backends:   []traffic.Backend{{Service: "a", Weight: 8000}, {Service: "b", Weight: 2000}},
		},
	}}}
	for name, test := range map[string]struct{ routes, want string }{
		"the plan":                    {a + b, ""},
		"redirects":                   {a + b + `rg_0_https_redirect: Traffic(0.8) -> redirectTo(308, "https:") -> <shunt>;`, ""},
		"only internal hosts":         {strings.ReplaceAll(a+b, "rg_", "internal_"), ""},
		"the other kind, moving away": {a + b + `i: * -> comment("ballast", "default/a.b", "Ingress", "split", "old", "a") -> <shunt>;`, ""},
		"weights edited by hand":      {strings.Replace(a, "0.8", "0.7", 1) + b, "shows a at 70.0%, not 80.0%; b at 30.0%, not 20.0%"},
		"a dropped route":             {a, "shows b at 0.0%, not 20.0%"},
		"a colliding name":            {`rg_0: * -> comment("ballast", "default/a-b", "RouteGroup", "split", "new", "a") -> <shunt>;`, "to the Rollout default/a-b"},
		"no endpoints":                {a + `rg_1: Traffic(0.5)` + noEndpoints, "shows no endpoints for b"},
		"no endpoints, old weights":   {strings.Replace(a, "0.8", "0.7", 1) + `rg_1: Traffic(0.5)` + noEndpoints, "shows a at 70.0%"},
		"a stale route, no endpoints": {a + b + `extra_header: *` + noEndpoints, "still shows the route extra_header"},
	} {
		err := tableOf(t, test.routes).Check(want)
		if (err == nil) != (test.want == "") || err != nil && !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s: got %v, want %q", name, err, test.want)
		}
	}
}
