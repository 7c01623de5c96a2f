package core_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/ballast-rollouts/ballast/controller/model"
	"github.com/ballast-rollouts/ballast/core/spec"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic/routegroup"
)

func numbered(count int, format string) string {
	var items []string
	for i := range count {
		items = append(items, fmt.Sprintf(format, i))
	}
	return "[" + strings.Join(items, ", ") + "]"
}

func mirrorStep(name string, matches int) string {
	return fmt.Sprintf("{setMirrorRoute: {name: %s, match: %s}}", name, numbered(matches, "{path: {prefix: /%d}}"))
}

var manyRoutes = "routegroup: {hosts: [a], backendPort: 8080, routes: " + numbered(200, `{pathSubtree: /%d, filters: ['oauthTokeninfoAllScope("uid")']}`) + "}"

func TestRoutesThatWouldOutgrowTheAPIServerAreRefused(t *testing.T) {
	longFilter := `ingress: {metadata: {annotations: {zalando.org/skipper-filter: 'setPath("/` + strings.Repeat("x", 90<<10) + `")'}}}`
	for name, test := range map[string]struct {
		pieces []string
		want   string
	}{
		"200 routes":                    {[]string{manyRoutes, "guard: {retryOnStable: true}"}, ""},
		"with one mirror, set twice":    {[]string{manyRoutes, steps(mirrorStep("a", 12) + ", " + mirrorStep("a", 12))}, ""},
		"with two":                      {[]string{manyRoutes, steps(mirrorStep("a", 12) + ", " + mirrorStep("b", 12))}, "spec.routegroup"},
		"with 200":                      {[]string{manyRoutes, steps(strings.Trim(numbered(200, mirrorStep("m%d", 16)), "[]"))}, "spec.routegroup"},
		"a long filter":                 {[]string{withIngress, longFilter}, ""},
		"that retries repeat":           {[]string{withIngress, longFilter, "guard: {retryOnStable: true}"}, "spec.ingress"},
		"many paths on very many hosts": {[]string{withIngress, "ingress: {hosts: " + numbered(100, "h%d") + ", paths: " + numbered(50, "{path: /%d, pathType: Exact}") + "}"}, "spec.ingress"},
	} {
		errs := spec.Validate(shop(t, test.pieces...), spec.Options{})
		if refused := len(errs) == 1 && errs[0].Field == test.want && strings.Contains(errs[0].Detail, "can be stored"); !refused && (len(errs) > 0 || test.want != "") {
			t.Errorf("%s: got %.300v", name, errs.ToAggregate())
		}
	}
}

func TestNothingIsWrittenForRoutesThatAreTooLarge(t *testing.T) {
	c := cluster{model.New(shop(t, manyRoutes, steps(mirrorStep("a", 16)+", "+mirrorStep("b", 16))), spec.Options{}), t}
	c.Run(time.Minute)
	c.expectPhase(v1alpha1.Degraded, "can be stored")
	if c.Get(routegroup.Kind, "shop") != nil || len(c.ReplicaSets()) > 0 {
		t.Error("it has a RouteGroup or a ReplicaSet")
	}
}
