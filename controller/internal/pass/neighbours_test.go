package pass

import (
	"fmt"
	"maps"
	"strings"
	"testing"

	networkingv1 "k8s.io/api/networking/v1"
	"pgregory.net/rapid"
	"sigs.k8s.io/yaml"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic/ingress"
	"github.com/ballast-rollouts/ballast/traffic/rank"
	"github.com/ballast-rollouts/ballast/traffic/routegroup"
)

const (
	headerSteps = "\nstrategy: {canary: {steps: [{setHeaderRoute: {name: h, match: [{headerName: A, headerValue: {exact: b}}]}}]}}"
	sticky      = "\nstickiness: {enabled: true}"
	sameAsOld   = "held: the Rollout default/old has the same route"
)

func onIngress(fields ...string) string {
	return "ingress: {" + strings.Join(append(fields, "hosts: [a]"), ", ") + "}"
}

func onGroup(routes ...string) string {
	return "routegroup: {hosts: [a], routes: [" + strings.Join(routes, ", ") + "]}"
}

func withPredicate(text string) string {
	return fmt.Sprintf("metadata: {annotations: {zalando.org/skipper-predicate: %q}}", text)
}

func TestALaterRolloutBesideAnother(t *testing.T) {
	const cdn = `routegroup: {hosts: [a], additionalBackends: [{name: cdn, type: network, address: "https://%s"}],
  routes: [{pathSubtree: %s}, {pathSubtree: /static, backends: [{backendName: cdn}]}]}`
	for name, test := range map[string]struct{ old, later, oldHas, laterHas, told string }{
		"another host":                  {onIngress(), "ingress: {hosts: [b]}", "", "", ""},
		"one of several hosts":          {"ingress: {hosts: [b, a]}", onIngress(), "", "no route", sameAsOld},
		"a path that all requests have": {onIngress(), onIngress("path: /"), "", "no route", sameAsOld},
		"the same by a pattern":         {onIngress("path: /api"), onGroup("{pathRegexp: '^/api.*'}"), "", "no route", sameAsOld},
		"the same as a subtree":         {onIngress("path: /api"), onGroup("{pathSubtree: /api/}"), "", "no route", sameAsOld},
		"the other kind":                {onIngress(), onGroup(), "", "no route", sameAsOld},
		"the root's subtree":            {onIngress(), onGroup("{pathSubtree: /}"), "Weight(1)", "no route", sameAsOld},
		"an empty predicate":            {onIngress(), onIngress(withPredicate("True()")), "", "no route", sameAsOld},
		"a draw":                        {onIngress(), onIngress(withPredicate("Traffic(0.9)")), "", "no route", sameAsOld},
		"a weight from elsewhere":       {onIngress(), onIngress(withPredicate("Weight(200)")), "", "no route", sameAsOld},
		"any class":                     {onIngress(), onIngress("ingressClassName: public"), "", "no route", sameAsOld},
		"two classes":                   {onIngress("ingressClassName: internal"), onIngress("ingressClassName: public"), "", "", ""},
		"two paths":                     {onIngress("path: /api"), onIngress("path: /(cart|shop)"), "", "", ""},
		"two values of a header":        {onIngress(withPredicate(`Header("A", "1")`)), onIngress(withPredicate(`HeaderRegexp("a", "^[2-9]")`)), `Header("A", "1")`, `HeaderRegexp("a", "^[2-9]")`, ""},
		"the same CDN":                  {fmt.Sprintf(cdn, "x", "/a"), fmt.Sprintf(cdn, "x", "/b"), "|", "|", ""},
		"another CDN":                   {fmt.Sprintf(cdn, "x", "/a"), fmt.Sprintf(cdn, "y", "/b"), "|", "no route", sameAsOld},
		"a narrower one":                {onIngress(), onIngress("path: /api"), "", "Weight(2)", ""},
		"a wider one":                   {onIngress("path: /api"), onIngress(), "Weight(2)", "", ""},
		"a longer prefix":               {onIngress("path: /api/v2"), onIngress("path: /api"), "Weight(3)", "", ""},
		"a method":                      {onIngress(), onGroup("{methods: [POST]}"), "Weight(1)", "Weight(3)", ""},
		"fewer methods":                 {onGroup("{methods: [GET, PUT]}"), onGroup("{methods: [PUT]}"), "", "Weight(3)", ""},
		"beside header steps":           {onIngress("path: /api"), onIngress() + headerSteps, "Weight(79)", "", ""},
		"beside stickiness":             {onIngress("path: /api"), onIngress() + sticky, "Weight(41)", "", ""},
		"beside an experiment":          {onIngress("path: /api"), onIngress() + "\nstrategy: {canary: {steps: [{experiment: {templates: [{name: a}, {name: b}]}}]}}", "Weight(4)", "", ""},
		"beside plain HTTP":             {onGroup("{pathRegexp: ^/api}"), onIngress("path: /", "metadata: {annotations: {zalando.org/skipper-ingress-redirect: 'false'}}"), "Weight(1004)", "", ""},
		"a group above Skipper's 404":   {onIngress("path: /api"), onGroup(), "Weight(6)", "Weight(1)", ""},
		"a deeper subtree":              {onGroup("{pathSubtree: /}") + headerSteps, onGroup("{pathSubtree: /api}"), "", "", ""},
		"one path of a subtree":         {onGroup("{pathSubtree: /api}"), onGroup("{path: /api}"), "", "Weight(3)", ""},
		"a pattern in a subtree":        {onIngress("path: /api"), onGroup("{pathSubtree: /}"), `PathSubtree("/") && Weight(2)`, "", ""},
		"routes that interleave":        {onIngress("path: /api"), onGroup("{}", "{pathRegexp: ^/api/admin}"), "Weight(6)", "Weight(1)|Weight(9)", ""},
		"a part of the requests":        {onIngress(withPredicate(`Header("A", "1")`)), onGroup("{pathSubtree: /api}"), `Header("A", "1")`, "no route", "held: this route would take requests from the Rollout default/old"},
		"a part that it can leave":      {onIngress("path: /api"), onIngress(withPredicate(`Header("A", "1")`)), "Weight(3)", `Header("A", "1")`, ""},
		"a wider one with a weight":     {onIngress("path: /api"), onIngress(withPredicate("Weight(200)")), "", "no route", "held: this route would take requests from the Rollout default/old"},
		"one that cannot get ahead":     {onGroup("{pathSubtree: /api}"), onGroup("{pathSubtree: /, pathRegexp: ^/api/v2}"), "", "no route", "held: this route cannot be placed above that of the Rollout default/old"},
	} {
		t.Run(name, func(t *testing.T) {
			s := newStreet(t)
			old := s.apply("old", test.old)
			s.settle()
			alone := s.predicates(old)
			later := s.apply("team/later", test.later)
			s.settle()
			s.expect(old, test.oldHas, "")
			s.expect(later, test.laterHas, test.told)

			s.remove(later)
			s.settle()
			s.expect(old, alone, "")
		})
	}
}

func TestAWiderRouteWaitsUntilTheNarrowerHasMoved(t *testing.T) {
	s := newStreet(t)
	api := s.apply("api", onIngress("path: /api"))
	s.settle()
	shop := s.apply("shop", onIngress()+sticky)
	s.pass(shop)
	s.expect(shop, "no route", "waiting for the Rollout default/api to make room on a")
	s.pass(api)
	s.pass(shop)
	s.expect(shop, "", "")

	// And that stays up until the wider one has come down.
	s.apply("shop", onIngress())
	s.pass(api)
	s.expect(api, "Weight(41)", "")
}

func TestARouteThatCannotFollowAnotherStaysAboveIt(t *testing.T) {
	s := newStreet(t)
	reads := s.apply("reads", onGroup("{pathRegexp: ^/api, methods: [GET]}"))
	s.settle()
	v2 := s.apply("v2", onIngress("path: /api/v2")+headerSteps)
	s.settle()
	s.apply("api", onGroup("{pathSubtree: /api}")) // it lacks /apis, so reads cannot have its path
	s.settle()
	s.expect(reads, "Weight(79)", "")
	s.expect(v2, "", "")
}

func TestARouteStaysAboveWhatADeletedRolloutHasLeft(t *testing.T) {
	s := newStreet(t)
	api := s.apply("api", onIngress("path: /api"))
	s.apply("shop", onIngress()+sticky)
	s.settle()
	s.rollouts = s.rollouts[:1]
	s.settle()
	s.expect(api, "Weight(41)", "")
}

func TestALaterRolloutHoldsNoOtherAndWaitsForNone(t *testing.T) {
	routes := rapid.SampledFrom([]string{
		"", "pathRegexp: ^/", "pathRegexp: ^/api", "pathRegexp: ^/api/v2", "pathRegexp: ^/api/v2/x", `pathRegexp: '\.png$'`, "pathSubtree: /", "pathSubtree: /api", "path: /api", "path: '/:any/v2'",
		"methods: [GET]", "pathRegexp: ^/api, methods: [GET]", "pathSubtree: /, pathRegexp: ^/api/v2", `predicates: ['Header("A", "1")']`, "predicates: [Weight(5)]", "predicates: [True()]",
	})
	groups := rapid.Map(rapid.SliceOfNDistinct(routes, 1, 3, rapid.ID), func(list []string) string { return onGroup("{" + strings.Join(list, "}, {") + "}") })
	ingresses := rapid.Map(rapid.SampledFrom([]string{"", "/", "/api", "/api/v2", "/cart"}), func(path string) string { return onIngress(fmt.Sprintf("path: %q", path)) })
	rapid.Check(t, func(draws *rapid.T) {
		s := newStreet(t)
		if rapid.Bool().Draw(draws, "hand-written") {
			s.put(group("{" + routes.Draw(draws, "route") + "}"))
		}
		for i := range rapid.IntRange(2, 4).Draw(draws, "rollouts") {
			before := maps.Clone(s.told)
			s.apply(fmt.Sprintf("team-%d/app-%[1]d", i), rapid.OneOf(groups, ingresses).Draw(draws, "routes")+rapid.SampledFrom([]string{"", "", sticky, headerSteps}).Draw(draws, "strategy"))
			s.settle()
			for name, told := range s.told {
				was, earlier := before[name]
				if strings.HasPrefix(told, "waiting") || earlier && was == "" && told != "" {
					draws.Fatalf("%s is told %q", name, told)
				}
			}
		}
	})
}

func TestAllRolloutsThatShareHostsAgreeOnThePlaces(t *testing.T) {
	s := newStreet(t)
	v2 := s.apply("v2", "ingress: {hosts: [b], path: /api/v2}")
	api := s.apply("api", "ingress: {hosts: [a, b], path: /api}")
	s.settle()
	shop := s.apply("shop", onIngress()+sticky)
	s.settle()
	s.expect(shop, "", "")
	s.expect(api, "Weight(41)", "")
	s.expect(v2, "Weight(44)", "")
}

func TestWhoKeepsARoute(t *testing.T) {
	t.Run("the older of two new ones", func(t *testing.T) {
		s := newStreet(t)
		old, later := s.apply("old", onIngress()), s.apply("later", onIngress())
		s.settle()
		s.expect(old, "", "")
		s.expect(later, "no route", sameAsOld)
		s.remove(old)
		s.settle()
		s.expect(later, "", "")
	})
	t.Run("the younger one that has the host", func(t *testing.T) {
		s := newStreet(t)
		old, later := s.apply("old", "ingress: {hosts: [b]}"), s.apply("later", onIngress())
		s.settle()
		s.apply("old", onIngress())
		s.settle()
		s.expect(old, "", "held: the Rollout default/later has the same route")
		s.expect(later, "", "")
	})
	t.Run("the older of two that tie", func(t *testing.T) {
		s := newStreet(t)
		old, later := s.apply("old", onIngress()), s.apply("later", onIngress())
		s.writeUnasked(old)
		s.writeUnasked(later)
		s.settle()
		s.expect(old, "Weight(3)", "")
		s.expect(later, "", sameAsOld)
	})
	t.Run("the younger that has always had the requests", func(t *testing.T) {
		s := newStreet(t)
		old, later := s.apply("old", onIngress()), s.apply("later", onIngress("path: /"))
		s.writeUnasked(old)
		s.writeUnasked(later)
		s.settle()
		s.expect(old, "", "the Rollout default/later outranks a route of this Rollout on a")
		s.expect(later, "Weight(2)", sameAsOld)
	})
	t.Run("one that its namespace puts first", func(t *testing.T) {
		s := newStreet(t)
		old := s.apply("old", onIngress())
		s.settle()
		later := s.apply("later", onIngress(withPredicate("Weight(200)")))
		s.settle()
		s.expect(old, "", "the Rollout default/later outranks a route of this Rollout on a")
		s.expect(later, "Weight(200)", "")
	})
}

func TestANewIngressHasTheDefaultClass(t *testing.T) {
	for class, want := range map[string][2]string{"internal": {"", ""}, "public": {"no route", sameAsOld}} {
		s := newStreet(t)
		s.put(`{kind: IngressClass, metadata: {name: ` + class + `, annotations: {ingressclass.kubernetes.io/is-default-class: "true"}}}`)
		s.apply("old", onIngress("ingressClassName: public"))
		s.settle()
		later := s.apply("later", onIngress())
		s.pass(later)
		s.expect(later, want[0], want[1])
	}
}

func group(routes string) string {
	return `{kind: RouteGroup, spec: {hosts: [a], backends: [{name: b, type: shunt}], defaultBackends: [{backendName: b}], routes: [` + routes + `]}}`
}

// handWritten returns an Ingress with one path.
func handWritten(host, path, metadata string, spec ...string) string {
	return fmt.Sprintf(`{metadata: {%s}, spec: {%s}}`, metadata, strings.Join(append(spec, fmt.Sprintf(`rules: [{host: %q, http: {paths: [{%s}]}}]`, host, path)), ", "))
}

func TestARolloutBesideAHandWrittenRoute(t *testing.T) {
	const (
		admin     = "{pathRegexp: ^/admin}"
		ofGroup   = "spec.routes[0] of the RouteGroup default/other"
		ofIngress = "spec.rules[0].http.paths[0] of the Ingress default/other"
		atAStep   = "a release would outrank "
		atRest    = "held: this route would take requests from "
	)
	moving := onIngress(withPredicate("Weight(200)"))
	for name, test := range map[string]struct{ other, rollout, has, told string }{
		"a closed path":                 {group(admin), onGroup(), "", atAStep + ofGroup + ", and take its requests: give that route the predicate Weight(8)"},
		"after that remedy":             {group("{pathRegexp: ^/admin, predicates: [Weight(8)]}"), onGroup(), "Weight(1)", ""},
		"blue-green":                    {handWritten("a", "path: /admin", ""), onIngress() + "\nstrategy: {blueGreen: {}}", "", ""},
		"blue-green, and a 404":         {group(admin), onIngress() + "\nstrategy: {blueGreen: {}}", "", "requests to a may get the 404 that Skipper adds for the RouteGroup default/other, until the routes beside this one have the predicate Weight(3)"},
		"a closed subtree":              {group("{pathSubtree: /admin}"), onGroup() + headerSteps + sticky, "Weight(1)", ""},
		"below a header step":           {group("{pathRegexp: ^/admin, predicates: [Weight(8)]}"), onIngress() + headerSteps, "Weight(1)", atAStep + ofGroup},
		"below stickiness":              {group("{pathRegexp: ^/admin, predicates: [Weight(8)]}"), onIngress() + sticky, "no route", atRest + ofGroup},
		"above any mirror":              {group("{pathRegexp: ^/admin, predicates: [Weight(8)]}"), onIngress() + "\nstrategy: {canary: {steps: [{setMirrorRoute: {name: m, match: [{}]}}]}}", "Weight(1)", ""},
		"below many revisions":          {handWritten("a", "path: /admin", "annotations: {zalando.org/skipper-predicate: Weight(2)}"), onIngress() + "\ntraffic: [{revision: 1}, {revision: 2}, {revision: 3}, {revision: 4}]", "", atAStep + ofIngress},
		"a tie":                         {group(admin), onIngress("path: /"), "no route", atRest + ofGroup},
		"outside the tree":              {group(admin), onGroup("{pathSubtree: /}"), "no route", atRest + ofGroup + ": give that route, or a copy beside it, the path subtree / and the predicate Weight(4)"},
		"with a copy in the tree":       {group(admin + ", {pathSubtree: /, pathRegexp: ^/admin, predicates: [Weight(4)]}"), onGroup("{pathSubtree: /}"), "", ""},
		"other paths":                   {group(admin), onIngress("path: /api"), "", ""},
		"a crossing pattern":            {group(`{pathRegexp: '\.php$'}`), onIngress("path: /api"), "no route", atRest + ofGroup},
		"inside a closed path":          {group(admin), onIngress("path: /admin/reports"), "no route", atRest + ofGroup},
		"a route that is off":           {group(`{pathRegexp: ^/admin, predicates: ["False()"]}`), onIngress("path: /"), "", ""},
		"an Ingress":                    {handWritten("a", "path: /admin", ""), onIngress(), "", atAStep + ofIngress},
		"an Ingress's prefix":           {handWritten("a", "path: /admin, pathType: Prefix", ""), onIngress() + headerSteps, "", ""},
		"an Ingress's path mode":        {handWritten("a", "path: /admin", "annotations: {zalando.org/skipper-ingress-path-mode: path-prefix}"), onIngress(), "", ""},
		"an Ingress's predicate":        {handWritten("a", "", `annotations: {zalando.org/skipper-predicate: 'Header("Key", "secret")'}`), onGroup(), "", atAStep + ofIngress},
		"an Ingress's raw route":        {handWritten("a", "", `annotations: {zalando.org/skipper-predicate: False(), zalando.org/skipper-routes: 'r: Cookie("secret", "x") -> <shunt>'}`), onIngress(), "", atAStep + "route 1 in zalando.org/skipper-routes of the Ingress default/other"},
		"all hosts":                     {handWritten("", "path: /admin", ""), onIngress(), "no route", atRest + ofIngress},
		"all hosts, in the tree":        {handWritten("", "path: /admin, pathType: Prefix", ""), onIngress(), "", ""},
		"all requests of all hosts":     {handWritten("", "path: /", ""), onIngress(), "Weight(1)", ""},
		"all hosts but this":            {handWritten("", "path: /admin", `annotations: {zalando.org/skipper-predicate: 'Host("^b$")'}`), onIngress(), "", ""},
		"one port of the host":          {handWritten("a", "", `annotations: {zalando.org/skipper-predicate: 'Host(":8443$")'}`), onIngress(), "", atAStep + ofIngress},
		"that port, by its full name":   {handWritten("", "", `annotations: {zalando.org/skipper-predicate: 'HostAny("a:8443")'}`), onIngress("path: /"), "no route", atRest + ofIngress},
		"another port":                  {handWritten("a", "", `annotations: {zalando.org/skipper-predicate: 'Host(":8443$")'}`), onIngress(withPredicate(`Host(":443$")`)), `Host(":443$")`, ""},
		"all hosts of a domain":         {handWritten("", "path: /", `annotations: {zalando.org/skipper-predicate: 'Host("[.]org$")'}`), "ingress: {hosts: [a.org], path: /}", "Weight(1)", ""},
		"a pattern that lists hosts":    {handWritten("", "path: /", `annotations: {zalando.org/skipper-predicate: 'Host("^(a|b)$")'}`), onIngress("path: /"), "no route", "held: " + ofIngress + " has the same route"},
		"a default backend":             {"spec: {defaultBackend: {}}", onIngress(), "", ""},
		"another host":                  {handWritten("b", "path: /admin", ""), onIngress(), "", ""},
		"another class":                 {handWritten("a", "", "", "ingressClassName: public"), onIngress("ingressClassName: internal"), "", ""},
		"a class that may be served":    {handWritten("a", "", "", "ingressClassName: public"), onIngress(), "no route", "held: " + ofIngress + " has the same route"},
		"another controller's class":    {handWritten("a", "", "", "ingressClassName: edge"), onIngress(), "", ""},
		"that class, named":             {handWritten("a", "", "", "ingressClassName: edge"), onIngress("ingressClassName: edge"), "no route", "held: " + ofIngress},
		"a well-known class":            {handWritten("a", "", "annotations: {kubernetes.io/ingress.class: nginx}"), onIngress(), "", ""},
		"a canary Ingress for nginx":    {handWritten("a", "", "labels: {ballast.dev/rollout: cart}, annotations: {ballast.dev/canary-of: cart}", "ingressClassName: edge"), onIngress(), "", ""},
		"a class named after one":       {handWritten("a", "path: /", "annotations: {kubernetes.io/ingress.class: gce-internal}"), onIngress("path: /"), "", ""},
		"a class that only looks so":    {handWritten("a", "", "", "ingressClassName: albums"), onIngress(), "no route", "held: " + ofIngress},
		"a wider route":                 {handWritten("a", "path: /", ""), onIngress("path: /api"), "Weight(1)", ""},
		"a wider one that is put first": {group("{pathSubtree: /}"), onIngress("path: /api"), "", ofGroup + " outranks a route of this Rollout on a"},
		"a tie with Skipper's 404":      {handWritten("a", "", ""), onGroup("{pathSubtree: /api}"), "no route", "held: the 404 route that Skipper adds for these routes would take requests from " + ofIngress},
		"no 404 among Ingresses":        {handWritten("a", "", ""), onIngress("path: /api"), "", ""},
		"the same route":                {handWritten("a", "path: /, pathType: Prefix", ""), onIngress(), "no route", "held: " + ofIngress + " has the same route"},
		"moving in":                     {handWritten("a", "", `annotations: {zalando.org/skipper-predicate: "TrafficSegment(0, 1)"}`), moving, "Weight(200)", ""},
		"moving in below a prefix":      {handWritten("a", "path: /, pathType: Prefix", ""), moving, "Weight(200)", ofIngress + " outranks"},
		"moving in with every route":    {group("{}, " + admin), onGroup("{predicates: [Weight(200)]}", "{pathRegexp: ^/admin, predicates: [Weight(200)]}"), "Weight(200)|Weight(200)", ""},
		"moving in without one":         {group(admin + ", {}"), moving, "no route", atRest + ofGroup},
		"moving in from elsewhere":      {handWritten("a", "", "namespace: team"), moving, "no route", "held: spec.rules[0].http.paths[0] of the Ingress team/other has the same route"},
	} {
		t.Run(name, func(t *testing.T) {
			s := newStreet(t)
			s.put(`{kind: IngressClass, metadata: {name: edge}, spec: {controller: k8s.io/ingress-nginx}}`)
			s.put(test.other)
			shop := s.apply("shop", test.rollout)
			s.settle()
			s.expect(shop, test.has, test.told)
			if told := s.told["shop"]; strings.Contains(told, "secret") || strings.Contains(told, "admin") {
				t.Errorf("%q gives away a part of the other route", told)
			}

			for _, key := range []string{"default/other", "team/other"} {
				delete(s.objects[ingress.Kind], key)
				delete(s.objects[routegroup.Kind], key)
			}
			if s.settle(); s.told["shop"] != "" || s.predicates(shop) == "no route" {
				t.Errorf("alone, it has %q and is told %q", s.predicates(shop), s.told["shop"])
			}
		})
	}
}

func TestMakingRoomTakesNoRequestAndHoldsNoRelease(t *testing.T) {
	for _, weight := range []string{"Weight(10)", "Weight(42)"} {
		s := newStreet(t)
		s.put(handWritten("a", "path: /api/admin", "annotations: {zalando.org/skipper-predicate: "+weight+"}"))
		api := s.apply("api", onIngress("path: /api"))
		s.settle()
		shop := s.apply("shop", onIngress()+sticky)
		s.settle()
		s.expect(api, "", "")
		s.expect(shop, "no route", "held: ")
	}
}

func TestARouteThatServesIsNotHeldForRequestsThatItHasAlwaysHad(t *testing.T) {
	s := newStreet(t)
	api := s.apply("api", onGroup("{pathSubtree: /api}"))
	s.settle()
	s.put(group("{methods: [OPTIONS]}"))
	s.settle()
	s.expect(api, "", "")

	s.apply("api", onGroup("{pathSubtree: /api}", "{pathSubtree: /cart}"))
	s.settle()
	if told := s.told["api"]; !strings.HasPrefix(told, "held: this route would take requests") {
		t.Errorf("with another path, it is told %q", told)
	}
}

func TestA404RouteThatIsThereAlreadyHoldsNoRelease(t *testing.T) {
	const told = "the 404 route that Skipper adds for these routes would take requests from spec.rules[0].http.paths[0] of the Ingress default/other"
	for routes, want := range map[string]string{onIngress("path: /api"): told, onGroup("{pathSubtree: /api}"): told, onGroup("{pathSubtree: /}"): ""} {
		s := newStreet(t)
		shop := s.apply("shop", routes)
		s.settle()
		s.put(handWritten("", "path: /healthz", ""))
		s.settle()
		s.expect(shop, "", want)

		s.apply("shop", strings.Replace(routes, "[a]", "[a, b]", 1))
		if s.settle(); !strings.HasPrefix(s.told["shop"], "held: ") {
			t.Errorf("with another host, it is told %q", s.told["shop"])
		}
	}
}

func TestADeletedRouteComesBackBesideANeighbourThatHasComeSince(t *testing.T) {
	for weight, want := range map[float64]string{100: "", 0: "no route"} {
		s := newStreet(t)
		shop := s.apply("shop", "{selector: {matchLabels: {a: b}}, ingress: {hosts: [a], path: /}}")
		shop.Status = v1alpha1.RolloutStatus{StableRS: "v1", Traffic: []v1alpha1.RevisionTraffic{{Weight: weight}}}
		s.put(handWritten("", "path: /healthz", ""))
		if s.settle(); s.predicates(shop) != want {
			t.Errorf("having served %v%%, it has %q and is told %q", weight, s.predicates(shop), s.told["shop"])
		}
	}
}

func BenchmarkAPassBesideManyRoutesOnItsHost(b *testing.B) {
	var objects []*rank.Object
	for i := range 20_000 {
		var other networkingv1.Ingress
		if err := yaml.Unmarshal([]byte(handWritten("a", fmt.Sprint("path: /app-", i), "")), &other); err != nil {
			b.Fatal(err)
		}
		objects = append(objects, ingress.Describe(&other, ""))
	}
	own, _ := rank.New([]string{"a"}, "", nil)
	own.Top = 2
	for b.Loop() {
		rank.Judge(&rank.Rollout{Routes: []*rank.Routes{{Claims: []rank.Claim{own}}}}, nil, objects)
	}
}

func TestAnIngressThatMultipliesItsRoutesIsKeptAsOne(t *testing.T) {
	var paths []string
	for i := range 300 {
		paths = append(paths, fmt.Sprint("path: /", i))
	}
	s := newStreet(t)
	s.put(handWritten("a", strings.Join(paths, "}, {"), "annotations: {zalando.org/skipper-routes: '"+strings.Repeat("r: * -> <shunt>;", 300)+"'}"))
	if claims := ingress.Describe(s.objects[ingress.Kind]["default/other"], "").Claims; len(claims) != 1 {
		t.Errorf("it has %d claims", len(claims))
	}
	beside, elsewhere := s.apply("beside", onIngress()), s.apply("elsewhere", "ingress: {hosts: [b]}")
	s.settle()
	s.expect(beside, "no route", "held: this route would take requests from the Ingress default/other")
	s.expect(elsewhere, "", "")
}
