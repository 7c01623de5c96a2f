package e2e

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/e2e/sandbox"
)

const (
	closedAdmin = `{apiVersion: zalando.org/v1, kind: RouteGroup, metadata: {name: admin}, spec: {hosts: [%s],
  backends: [{name: none, type: shunt}], defaultBackends: [{backendName: none}],
  routes: [{pathRegexp: ^/admin, predicates: [%s], filters: [status(403), 'setResponseHeader("Key", "secret")']}]}}`
	byHeader = `setHeaderRoute: {name: testers, match: [{headerName: X-Canary, headerValue: {exact: "yes"}}]}`
)

// neighbour returns another namespace that has the same domain, Skippers and controller.
func (e *env) neighbour() *env {
	e.Helper()
	other := newEnvOn(e.T, e.cluster)
	other.domain, other.skippers, other.controller, other.controllerID = e.domain, e.skippers, e.controller, e.controllerID
	return other
}

// answers checks the status that every Skipper gives 30 times.
func (r *rollout) answers(requests sandbox.Load, status int) error {
	r.Helper()
	for i, skipper := range r.skippers {
		through := &rollout{env: &env{T: r.T, ctx: r.ctx, skippers: []*sandbox.Skipper{skipper}}, host: cmp.Or(requests.Host, r.host)}
		for range 30 {
			if got := through.request(requests.URL, nil).StatusCode; got != status {
				return fmt.Errorf("want %d for %s%s, but Skipper %d gives %d", status, through.host, requests.URL, i, got)
			}
		}
	}
	return nil
}

func TestAReleaseOpensNoPathThatAnotherRouteHasClosed(t *testing.T) {
	e := newEnv(t)
	r := e.rollout(onRouteGroup, replicas(1), steps(weight(50), hold))
	security, admin := e.neighbour(), sandbox.Load{URL: "/admin"}
	security.apply(fmt.Sprintf(closedAdmin, r.host, ""))
	named := "spec.routes[0] of the RouteGroup " + security.namespace + "/admin"
	r.waitForMessage("the next release will be held")
	e.eventually(func() error { return r.answers(admin, http.StatusForbidden) })

	r.setImage("v2")
	r.waitForPhase(v1alpha1.Degraded)
	status := r.waitForMessage(named + ", and take its requests: give that route the predicate Weight(8)")
	if strings.Contains(status.Message, "secret") || strings.Contains(status.Message, "^/admin") {
		e.Errorf("status shows a part of the other route: %s", status.Message)
	}
	e.consistently(2*quickPoll, func() error { return r.answers(admin, http.StatusForbidden) })

	security.apply(fmt.Sprintf(closedAdmin, r.host, "Weight(8)"))
	r.waitForPause(1)
	r.expectShares(shares{"v1": 50, "v2": 50})
	e.must(r.answers(admin, http.StatusForbidden))
}

func TestANeighbourInMidReleaseHoldsItButNotItsAbort(t *testing.T) {
	e := newEnv(t)
	r := e.rollout(replicas(1), steps(weight(50), hold, weight(80), hold))
	r.startLoad()
	r.setImage("v2")
	r.waitForPause(1)
	e.apply(`{apiVersion: networking.k8s.io/v1, kind: Ingress,
  metadata: {name: admin, annotations: {zalando.org/skipper-routes: 'closed: * -> status(403) -> <shunt>', zalando.org/skipper-predicate: False()}},
  spec: {rules: [{host: shop.example.org, http: {paths: [{path: /admin, pathType: ImplementationSpecific, backend: {service: {name: none, port: {number: 80}}}}]}}]}}`)
	r.waitForMessage("route 1 in zalando.org/skipper-routes of the Ingress " + e.namespace + "/admin")
	r.promote()
	e.consistently(2*quickPoll, func() error { return r.hasShares(sandbox.Load{Count: 200}, shares{"v1": 50, "v2": 50}) })

	r.abort()
	r.waitForShares(sandbox.Load{}, shares{"v1": 100})
	e.must(r.answers(sandbox.Load{URL: "/admin"}, http.StatusForbidden))
	r.retry()
	r.waitForMessage("invalid spec")
	e.delete("ingresses", "admin")
	r.waitForPause(1)
}

func TestTheNarrowerRolloutWinsAtEveryStep(t *testing.T) {
	for name, routes := range map[string]struct{ wide, wideFields, narrow, narrowFields string }{
		"Ingresses":                    {onIngress, "", onIngress, "path: /api"},
		"an Ingress in a RouteGroup":   {onRouteGroup, "", onIngress, "path: /api"},
		"an Ingress in a path subtree": {onRouteGroup, "routes: [{pathSubtree: /}]", onIngress, "path: /api"},
		"a RouteGroup in an Ingress":   {onIngress, "", onRouteGroup, "routes: [{pathRegexp: ^/api}]"},
	} {
		t.Run(name, func(t *testing.T) {
			e := newEnv(t)
			shop := e.rollout(replicas(1), routes.wide, routeFields(routes.wide, routes.wideFields), steps(byHeader, weight(50), hold))
			wide := shop.startLoad()
			team := e.neighbour()
			api := team.applyRollout(team.manifest("api", replicas(1), image("api"), routes.narrow, routeFields(routes.narrow, routes.narrowFields)))
			api.host = shop.host
			api.waitForHealthy()
			narrow := api.startLoadOf(sandbox.Load{URL: "/api", Header: http.Header{"X-Canary": {"yes"}}})

			shop.change("stickiness: {enabled: true}")
			shop.setImage("v2")
			shop.waitForPause(2)
			shop.expectShares(shares{"v1": 50, "v2": 50})
			e.must(shop.hasShares(sandbox.Load{Header: http.Header{"X-Canary": {"yes"}}}, shares{"v2": 100}))
			e.must(api.hasShares(sandbox.Load{URL: "/api"}, shares{"api": 100}))
			shop.promote()
			shop.waitForStable("v2")
			if wrong := narrow.answeredBy("v1") + narrow.answeredBy("v2") + wide.answeredBy("api"); wrong > 0 || narrow.answeredBy("api") == 0 {
				e.Errorf("%d requests reached the wrong application, and %d the API", wrong, narrow.answeredBy("api"))
			}
			narrow.stop()
			if events := strings.Join(append(e.events(), team.events()...), "\n"); strings.Contains(events, "InvalidSpec") {
				e.Errorf("one was held:\n%s", events)
			}
		})
	}
}

func TestALaterRolloutInAnotherNamespaceIsHeldWhateverItsRank(t *testing.T) {
	e := newEnv(t)
	first := e.rollout(replicas(1), routeFields(onIngress, "path: /api"))
	api := sandbox.Load{URL: "/api"}
	first.startLoadOf(api)
	team := e.neighbour()
	later := team.applyRollout(team.manifest("shop", replicas(1), image("v2"), onRouteGroup, routeFields(onRouteGroup, "routes: [{pathSubtree: /api, predicates: [Weight(200)]}]")))
	later.waitForMessage("the Rollout " + e.namespace + "/shop has the same route")
	later.waitFor("a ready pod", func(s v1alpha1.RolloutStatus) bool { return s.ReadyReplicas == 1 })
	e.consistently(2*quickPoll, func() error { return first.hasShares(api, shares{"v1": 100}) })
	first.waitForHealthy()
}

// waitForHosts waits until status lists a host for a revision's hash and one for its version, and returns the latter.
func (r *rollout) waitForHosts(version string, fit func(host string) bool) (host string) {
	r.Helper()
	r.waitFor("the hosts of "+version, func(s v1alpha1.RolloutStatus) bool {
		for _, listed := range s.RevisionHosts {
			if listed.Version == version && len(listed.Hosts) == 2 {
				host = listed.Hosts[1]
			}
		}
		return host != "" && fit(host)
	})
	return host
}

func TestRevisionsHostsAreNobodyElses(t *testing.T) {
	e := newEnv(t)
	e.controllerID = e.namespace
	var err error
	e.controller, err = e.runController(e.ctx, e.controllerKubeconfig, e.skippers,
		"--controller-id="+e.controllerID, "--cluster-domain="+e.domain, "--cluster-domain=internal."+e.domain)
	e.must(err)
	e.Cleanup(e.controller.Kill)
	is := func(want string) func(string) bool {
		return func(host string) bool { return host == want+"."+e.domain }
	}
	isNot := func(taken string) func(string) bool { return func(host string) bool { return !is(taken)(host) } }

	production, staging := e.rollout(replicas(1)), e.neighbour()
	namesake := staging.applyRollout(staging.manifest("shop", replicas(1), routeFields(onIngress, "hosts: [staging.example.org]"),
		`template: {spec: {containers: [{name: app, image: "shop:staged", ports: [{containerPort: 18080}]}]}}`))
	internal := staging.applyRollout(staging.manifest("tool", replicas(1), routeFields(onIngress, "hosts: [tool.internal.example.org]")))
	outside := staging.applyRollout(staging.manifest("outside", replicas(1), routeFields(onIngress, "hosts: [outside."+e.namespace+".other]")))

	production.waitForShares(sandbox.Load{Host: production.waitForHosts("v1", is("shop-v1"))}, shares{"v1": 100})
	distinct := namesake.waitForHosts("v1", isNot("shop-v1"))
	namesake.waitForShares(sandbox.Load{Host: distinct}, shares{"staged": 100})
	if page := staging.cli("get shop"); !strings.Contains(page, distinct) {
		e.Errorf("get does not show %s:\n%s", distinct, page)
	}

	internal.waitForShares(sandbox.Load{Host: internal.waitForHosts("v1", is("tool-v1.internal"))}, shares{"v1": 100})
	e.must(internal.answers(sandbox.Load{Host: "tool-v1." + e.domain}, http.StatusNotFound))
	outside.waitForMessage("the revisions have no hosts of their own")

	// One host is someone's before its revision is there, and one becomes so later.
	staging.apply(fmt.Sprintf(closedAdmin, "shop-v2."+e.domain, ""))
	production.change(split("v1: 100"))
	production.addRevisions("v2")
	production.waitForShares(sandbox.Load{Host: production.waitForHosts("v2", isNot("shop-v2"))}, shares{"v2": 100})
	e.must(production.answers(sandbox.Load{Host: "shop-v2." + e.domain}, http.StatusNotFound))
	outside.change(routeFields(onIngress, "hosts: [shop-v1.example.org]"))
	production.waitForHosts("v1", isNot("shop-v1"))
	outside.waitForHealthy()
}

func TestAControllerWithRightsInOneNamespaceMindsItsNeighbours(t *testing.T) {
	e := newEnv(t)
	e.startControllerAs(e.installInNamespace(), e.skippers, "--cluster-domain="+e.domain)
	e.apply(fmt.Sprintf(closedAdmin, "shop.example.org", ""))
	r := e.applyRollout(e.manifest("shop", replicas(1), routeFields(onIngress, "path: /")))
	r.waitForMessage("would take requests from spec.routes[0] of the RouteGroup " + e.namespace + "/admin")
	if names := e.names("ingresses"); slices.Contains(names, "shop") {
		e.Errorf("the route was written: %v", names)
	}
	e.delete("routegroups", "admin")
	r.waitForHealthy()

	// It cannot know whether another namespace has the short name.
	host := r.waitForHosts("v1", func(host string) bool { return strings.HasPrefix(host, "shop-v1-") })
	r.waitForShares(sandbox.Load{Host: host}, shares{"v1": 100})
}
