package core_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	rgv1 "github.com/szuecs/routegroup-client/apis/zalando.org/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/ballast-rollouts/ballast/controller/model"
	"github.com/ballast-rollouts/ballast/core/kinds"
	"github.com/ballast-rollouts/ballast/core/spec"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic/ingress"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
	"github.com/ballast-rollouts/ballast/traffic/routegroup"
)

const (
	toHalf     = "{setWeight: 50}, {pause: {}}"
	withFilter = `ingress: {metadata: {annotations: {zalando.org/skipper-filter: '%s'}}}`
)

// asking is running with a Skipper to ask.
func asking(t *testing.T, pieces ...string) cluster {
	t.Helper()
	c := running(t, pieces...)
	c.Verifies = true
	return c
}

func (c cluster) expectOnRoute(text string, want bool) {
	c.t.Helper()
	if route := k8s.JSON(c.Get(ingress.Kind, "shop")); strings.Contains(route, text) != want {
		c.t.Fatalf("the route has %s: %t; it is %s", text, !want, route)
	}
}

func TestARefusedRouteHoldsItsWholeEditAndNothingElse(t *testing.T) {
	for field, edit := range map[string]string{
		"spec.ingress.metadata.annotations[zalando.org/skipper-filter]": fmt.Sprintf(withFilter, model.Misspelt),
		"spec.ingress.ingressClassName":                                 "ingress: {ingressClassName: nobody}",
	} {
		t.Run(field, func(t *testing.T) {
			c := asking(t, withIngress, steps(toHalf))
			c.release("v2")
			c.Edit(func(r *v1alpha1.Rollout) { r.Spec.Template.Spec.Containers[0].Image = "v3" })
			c.apply(edit, steps("{setWeight: 25}, {pause: {}}"), "replicas: 8")
			c.expectPhase(v1alpha1.Degraded, field+": the router refuses it")
			c.expect("v1 8 at 50.0%, v2 4 at 50.0%")

			c.abort()
			c.Run(time.Minute)
			c.expect("v1 8 at 100.0%")
			c.expectOnRoute("misspelt", false)
			c.expectOnRoute("nobody", false)

			c.apply(fmt.Sprintf(withFilter, "compress()"), "ingress: {ingressClassName: "+model.Class+"}")
			c.expect("v1 8 at 75.0%, v3 2 at 25.0%")
			c.expectOnRoute("compress()", true)
		})
	}
}

func TestARouteChangeWaitsForTheSkippersButAHostDoesNot(t *testing.T) {
	c := asking(t, withIngress)
	c.HoldRouter = true
	c.apply("ingress: {hosts: [shop.example.org, store.example.org], metadata: {annotations: {team: a}}}")
	c.expectOnRoute("store.example.org", true)

	c.apply(fmt.Sprintf(withFilter, "compress()"))
	c.Run(time.Hour)
	c.expectPhase(v1alpha1.Progressing, "trying the change of spec.ingress.metadata.annotations[zalando.org/skipper-filter]")
	c.expectOnRoute("compress()", false)

	c.HoldRouter = false
	c.Settle()
	c.expectPhase(v1alpha1.Healthy, "")
	c.expectOnRoute("compress()", true)
}

func TestARouteThatIsDeletedDuringItsTrialComesBackAsItServed(t *testing.T) {
	c := asking(t, withIngress, fmt.Sprintf(withFilter, "compress()"))
	c.apply(fmt.Sprintf(withFilter, model.Misspelt))
	c.Delete(ingress.Kind, "shop")
	c.Settle()
	c.expect("v1 4 at 100.0%")
	c.expectOnRoute("compress()", true)
	c.expectOnRoute("misspelt", false)
}

func TestAnAnnotationThatIsCopiedFromTheRolloutIsTriedToo(t *testing.T) {
	const key = "zalando.org/skipper-filter"
	c := asking(t, withIngress)
	c.Options.SyncAnnotations = []string{key}
	c.edit(func(r *v1alpha1.Rollout) { r.Annotations = map[string]string{key: "compress()"} })
	c.edit(func(r *v1alpha1.Rollout) { r.Annotations[key] = model.Misspelt })
	c.expectPhase(v1alpha1.Degraded, "invalid spec: metadata.annotations["+key+"]")
	c.expectOnRoute("compress()", true)
	c.expectOnRoute("misspelt", false)
}

func TestTheOldKindOfRouteStaysWhileTheNewOneIsRefused(t *testing.T) {
	c := asking(t, withIngress)
	c.apply("ingress: null", "routegroup: {hosts: [shop.example.org], backendPort: 8080, routes: [{filters: ['"+model.Misspelt+"']}]}")
	c.Run(time.Hour)
	c.expectPhase(v1alpha1.Degraded, "spec.routegroup.routes[0]")
	c.expect("v1 4 at 100.0%")
	if c.Get(routegroup.Kind, "shop") != nil || c.Get(ingress.Kind, "shop") == nil {
		t.Fatal("the refused RouteGroup has been written, or the Ingress has gone")
	}

	c.edit(func(r *v1alpha1.Rollout) { r.Spec.RouteGroup.Routes = nil })
	c.Run(time.Hour)
	if c.expect("v1 4 at 100.0%"); c.Get(ingress.Kind, "shop") != nil {
		t.Error("the Ingress stays")
	}
}

func TestNoRouteNamesAPortBeforeTheEndpointsHaveIt(t *testing.T) {
	for name, edits := range map[string][2]string{
		"a container's port": {"", "template: {spec: {containers: [{name: app, image: v2, ports: [{name: web, containerPort: 8080}]}]}}"},
		"a Service's port":   {"service: {ports: [{name: http, port: 80, targetPort: 8080}]}", "service: {ports: [{name: web, port: 80, targetPort: 8080}]}"},
	} {
		t.Run(name, func(t *testing.T) {
			c := running(t, withIngress, "ingress: {backendPort: http}", edits[0], steps(toHalf))
			stable := c.replicaSet("v1").Name
			c.HoldEndpoints = true
			c.apply(edits[1], "ingress: {backendPort: web}")
			c.expectPhase(v1alpha1.Progressing, "waiting for the endpoints of "+stable)
			c.expectOnRoute(`"name":"http"`, true)

			c.HoldEndpoints = false
			c.Settle()
			c.expectOnRoute(`"name":"web"`, true)
			for _, port := range c.Get(kinds.Service, stable).(*corev1.Service).Spec.Ports {
				if port.TargetPort.IntVal != 8080 || (port.Name == "web") != (port.Port == 65535) {
					t.Errorf("stable has the port %+v", port)
				}
			}
		})
	}
}

func TestAnExternalIngressIsToldOfAPortOnceTheEndpointsHaveIt(t *testing.T) {
	c := running(t, "externalIngress: {backendPort: 80}", "service: {ports: [{port: 80, targetPort: 8080}]}")
	c.HoldEndpoints = true
	c.apply("externalIngress: {backendPort: 81}", "service: {ports: [{port: 81, targetPort: 8080}]}")
	before := c.Rollout().Status.Traffic[0].ServicePort
	c.HoldEndpoints = false
	if c.Settle(); before.IntVal != 80 || c.Rollout().Status.Traffic[0].ServicePort.IntVal != 81 {
		t.Errorf("got %v, then %v", before, c.Rollout().Status.Traffic[0].ServicePort)
	}
}

func lagging(c cluster) cluster {
	c.ListingDelay = func() time.Duration { return 8 * time.Second }
	return c
}

func TestARevisionGetsNothingUntilSkipperShowsItsEndpoints(t *testing.T) {
	for name, list := range map[string]string{
		"weight":     toHalf,
		"route":      `{setHeaderRoute: {name: a, match: [{headerName: A, headerValue: {exact: b}}]}}, {pause: {}}`,
		"experiment": `{experiment: {templates: [{name: a, specRef: canary, weight: 50}]}}`,
	} {
		t.Run(name, func(t *testing.T) {
			c := lagging(asking(t, withIngress, steps(list)))
			c.Options.ClusterDomains = []string{"example.org"}
			named := func() (others int) {
				for _, service := range c.Routes().Named {
					if service != c.replicaSet("v1").Name {
						others++
					}
				}
				return others
			}
			c.release("v2")
			c.Run(7 * time.Second)
			if c.expectPhase(v1alpha1.Progressing, "waiting for every Skipper to show the endpoints"); named() > 0 {
				t.Fatalf("the routes name %v", c.Routes().Named)
			}
			c.Run(time.Second)
			if c.expectPhase(v1alpha1.Paused, ""); named() == 0 {
				t.Fatal("no route names the new revision")
			}
		})
	}
}

func TestTheWayBackWaitsForNoSkipper(t *testing.T) {
	t.Run("abort", func(t *testing.T) {
		c := asking(t, withIngress, steps("{setWeight: 100}, {pause: {}}", "dynamicStableScale: true"))
		c.release("v2")
		c.Run(time.Hour)
		c.expect("v2 4 at 100.0%")
		c.HoldRouter = true
		c.abort()
		c.expect("v1 4 at 100.0%, v2 4")
	})
	t.Run("rollback", func(t *testing.T) {
		c := asking(t, withIngress, steps("{setWeight: 50}"), "rollbackWindow: {revisions: 1}")
		c.release("v2")
		c.Run(time.Hour)
		c.HoldRouter = true
		c.release("v1")
		c.expect("v1 4 at 100.0%, v2 4")
	})
	t.Run("failover", func(t *testing.T) {
		c := asking(t, withIngress, steps(toHalf))
		c.HoldRouter = true
		c.release("v2")
		c.expect("v1 4 at 100.0%, v2 2")
		c.setReady("v1", 0)
		c.expect("v1 4, v2 4 at 100.0%")
	})
}

func TestARevisionThatSkipperKnowsIsNotAskedAboutAgain(t *testing.T) {
	c := asking(t, withIngress, steps(toHalf))
	c.release("v2")
	c.abort()
	c.HoldRouter = true
	c.edit(func(r *v1alpha1.Rollout) { r.Status.Abort = false })
	c.expect("v1 4 at 50.0%, v2 2 at 50.0%")
}

func TestAFirstRouteWaitsForItsPortToo(t *testing.T) {
	c := cluster{model.New(shop(t, withIngress), spec.Options{}), t}
	c.Verifies, c.HoldRouter = true, true
	c.Settle()
	c.Verifies, c.HoldRouter, c.HoldEndpoints = false, false, true
	c.apply("service: {ports: [{port: 81, targetPort: 8080}]}", "ingress: {backendPort: 81}")
	if c.Get(ingress.Kind, "shop") != nil {
		t.Fatal("the route names a port that the endpoints lack")
	}
	c.HoldEndpoints = false
	c.Settle()
	c.expect("v1 4 at 100.0%")
}

func TestARouteThatIsGoneComesBackWithoutAnUntriedEdit(t *testing.T) {
	c := asking(t, withIngress)
	c.Delete(ingress.Kind, "shop")
	c.apply(fmt.Sprintf(withFilter, model.Misspelt))
	c.expect("v1 4 at 100.0%")
	c.expectOnRoute("misspelt", false)
}

func TestTheTrialLabelIsRefused(t *testing.T) {
	c := asking(t, withIngress)
	c.apply("ingress: {metadata: {labels: {ballast.dev/trial: x}}}")
	c.expectPhase(v1alpha1.Degraded, "labels[ballast.dev/trial]")
	c.expect("v1 4 at 100.0%")
}

func TestAPreviewKeepsItsHostWhenStateIsLost(t *testing.T) {
	for loss, lose := range losses {
		c := asking(t, withIngress, "strategy: {blueGreen: {autoPromotionEnabled: false}}")
		c.Options.ClusterDomains = []string{"example.org"}
		c.release("v2")
		lose(c.Cluster)
		c.HoldRouter = true
		if c.Settle(); !slices.Contains(c.Routes().Named, c.replicaSet("v2").Name) {
			t.Errorf("%s: the preview's host has been deleted", loss)
		}
	}
}

func TestAnAbortGoesOnWhileNoTrialCanBeWritten(t *testing.T) {
	c := asking(t, withIngress, steps("{setWeight: 100}, {pause: {}}", "dynamicStableScale: true"))
	c.release("v2")
	c.Run(time.Hour)
	c.Refuses = func(kind *k8s.Kind, creates bool) bool { return kind == ingress.Kind && creates }
	c.apply(fmt.Sprintf(withFilter, "compress()"))
	c.expectPhase(v1alpha1.Progressing, "--skipper-trial-domain")
	c.abort()
	c.Run(time.Hour)
	c.expect("v1 4 at 100.0%")
}

func TestALeftoverWithADamagedRecordIsReportedAndStopsNothing(t *testing.T) {
	c := asking(t, withIngress, steps(toHalf))
	c.release("v2")
	c.apply("ingress: null", "routegroup: {hosts: [shop.example.org], backendPort: 8080}")
	damaged := c.Get(ingress.Kind, "shop").DeepCopyObject().(k8s.Object)
	damaged.GetAnnotations()["ballast.dev/route-spec"] = "{"
	c.Put(ingress.Kind, damaged)
	c.Settle()
	c.expectPhase(v1alpha1.Paused, "Ingress shop has no readable annotation")

	c.abort()
	if backends := c.Get(routegroup.Kind, "shop").(*rgv1.RouteGroup).Spec.DefaultBackends; len(backends) != 1 || backends[0].BackendName != c.replicaSet("v1").Name {
		t.Errorf("after the abort, the RouteGroup leads to %v", backends)
	}
}

func TestAPortThatComesBackLeadsWhereItDid(t *testing.T) {
	const template = "template: {spec: {containers: [{name: app, image: %s, ports: [{name: http, containerPort: 9090}]}]}}"
	c := asking(t, withIngress, steps(toHalf), fmt.Sprintf(template, "v1"), "service: {ports: [{name: web, port: 8080, targetPort: 9090}]}")
	c.apply(fmt.Sprintf(template, "v2"), "service: null", "ingress: {backendPort: 9090}")
	c.apply("service: {ports: [{name: web, port: 81, targetPort: 9090}]}", "ingress: {backendPort: web}")
	c.expectOnRoute(`"name":"web"`, true)
	for _, port := range c.Get(kinds.Service, c.replicaSet("v1").Name).(*corev1.Service).Spec.Ports {
		if port.TargetPort.IntVal != 9090 {
			t.Errorf("stable has the port %+v", port)
		}
	}
}

func TestAPortThatCameWithALaterTemplateIsNotWhereStableListens(t *testing.T) {
	const template = "template: {spec: {containers: [{name: app, image: %s, ports: [{containerPort: %d}]}]}}"
	const listed = "service: {ports: [{name: web, port: 80, targetPort: %d}, {name: plain, port: 81, targetPort: %[1]d}]}"
	c := asking(t, withIngress, steps(toHalf), fmt.Sprintf(template, "v1", 9090), "service: {ports: [{name: web, port: 80, targetPort: 9090}]}", "ingress: {backendPort: 80}")
	c.apply(fmt.Sprintf(template, "v2", 8080), fmt.Sprintf(listed, 8080))
	c.apply("ingress: {backendPort: 81}")
	ports := c.Get(kinds.Service, c.replicaSet("v1").Name).(*corev1.Service).Spec.Ports
	if got := ports[spec.IndexOfPort(ports, intstr.FromInt32(81))].TargetPort.IntVal; got != 9090 {
		t.Errorf("stable is reached at %d", got)
	}
}

func TestAPortStaysWhenItsTrialIsCalledOff(t *testing.T) {
	c := running(t, withIngress, "service: {ports: [{port: 8080}]}")
	c.HoldEndpoints = true
	c.apply("service: {ports: [{port: 81, targetPort: 8080}]}", "ingress: {backendPort: 81}")
	c.apply("service: {ports: [{port: 8080, targetPort: 8080}]}", "ingress: {backendPort: 8080}")
	c.expectPhase(v1alpha1.Healthy, "")
	if ports := c.Get(kinds.Service, c.replicaSet("v1").Name).(*corev1.Service).Spec.Ports; len(ports) != 2 {
		t.Errorf("got %+v", ports)
	}
}
