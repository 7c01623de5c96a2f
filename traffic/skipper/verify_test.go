package skipper

import (
	"maps"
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

func TestServicesAreThoseOfLiveRoutes(t *testing.T) {
	got := tableOf(t, `
		rg_0: * -> MARK -> <shunt>;
		rg_1: * -> comment("the user's") -> MARK -> <shunt>;
		ingress__b_disable_https_redirect: * -> MARK -> <shunt>;
		pin: * -> comment("ballast", "default/a.b", "Ingress", "pin", "f", "a") -> <shunt>;
		header: * -> comment("ballast", "default/a.b", "Ingress", "header", "f", "b") -> <shunt>;
		other: * -> comment("ballast", "default/a-b", "Ingress", "split", "f", "c") -> <shunt>;
	`).Services("default", "a.b")
	if want := (map[string]string{"rg_0": "a", "rg_1": "b", "ingress__b_disable_https_redirect": "b", "pin": "a"}); !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestMarkersCountOnlyInTheirOwnNamespace(t *testing.T) {
	for id, want := range map[string]bool{
		"kube_default__a_b__host______a":           true,
		"kubeew_default__a_b__host______a":         true,
		"kube_rg__default__a_b__all__0_0":          true,
		"kube_rg__internal_default__a_b__all__0_0": true,
		"kube_other__default__host______a":         false,
		"kube_rg__default2__a_b__all__0_0":         false,
	} {
		table := tableOf(t, id+`: * -> MARK -> <shunt>;`)
		if counts, versions := len(table.Services("default", "a.b")) > 0, table.Version("default", "a.b") != ""; counts != want || versions != want {
			t.Errorf("%s: its requests count: %t, and it changes the version: %t; want %t", id, counts, versions, want)
		}
	}
}
