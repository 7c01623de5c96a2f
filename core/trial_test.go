package core_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/ballast-rollouts/ballast/controller/model"
	"github.com/ballast-rollouts/ballast/core/kinds"
	"github.com/ballast-rollouts/ballast/core/spec"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic"
	"github.com/ballast-rollouts/ballast/traffic/ingress"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
	"github.com/ballast-rollouts/ballast/traffic/routegroup"
)

const (
	toHalf       = "{setWeight: 50}, {pause: {}}"
	withFilter   = `ingress: {metadata: {annotations: {zalando.org/skipper-filter: '%s'}}}`
	withProtocol = `ingress: {metadata: {annotations: {zalando.org/skipper-backend-protocol: %s}}}`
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

func (c cluster) expectProtocol(want string) {
	c.t.Helper()
	if got := c.Get(ingress.Kind, "shop").GetAnnotations()[traffic.ProtocolAnnotation]; got != want {
		c.t.Fatalf("Skipper speaks %q, want %q", got, want)
	}
}

func TestAProtocolThatComesWithATemplateBelongsToItsRevision(t *testing.T) {
	c := running(t, withIngress, steps(toHalf, "dynamicStableScale: true", "maxSurge: 1"))
	c.Edit(func(r *v1alpha1.Rollout) { overlay(t, r, fmt.Sprintf(withProtocol, "https")) })
	c.release("v2")
	c.expectPhase(v1alpha1.Paused, "promote fully")
	c.expect("v1 4 at 100.0%, v2 2")
	c.expectProtocol("http")

	c.edit(func(r *v1alpha1.Rollout) { r.Status.PromoteFull = true })
	c.Run(time.Hour)
	c.expect("v2 4 at 100.0%")
	c.expectProtocol("https")

	c.apply("rollbackWindow: {revisions: 1}")
	c.release("v1")
	c.Run(time.Hour)
	c.expect("v1 4 at 100.0%")
	c.expectProtocol("http")
	c.expectPhase(v1alpha1.Healthy, "keeps http")
}

func TestAProtocolAloneReachesOnlyARevisionThatItCannotHarm(t *testing.T) {
	c := running(t, withIngress, steps("{setCanaryScale: {replicas: 1}}, {pause: {}}"))
	c.release("v2")
	c.apply(fmt.Sprintf(withProtocol, "https"))
	c.expectProtocol("http")
	c.promote()
	c.edit(func(r *v1alpha1.Rollout) { r.Status.PromoteFull = true })
	c.expectProtocol("https")
}

func TestAProtocolFollowsTheRouteToAnotherPortOfThePods(t *testing.T) {
	c := running(t, withIngress, "template: {spec: {containers: [{name: app, image: v1, ports: [{containerPort: 8080}, {containerPort: 8443}]}]}}")
	c.Verifies, c.HoldRouter = true, true
	c.apply(fmt.Sprintf(withProtocol, "https"), "ingress: {backendPort: 8443}")
	c.expectProtocol("")
	c.HoldRouter = false
	c.Settle()
	c.expectProtocol("https")
	c.expectOnRoute("8443", true)
}

func TestStatusSaysWhyAPodDoesNotStart(t *testing.T) {
	waiting := func(reason string) []corev1.ContainerStatus {
		return []corev1.ContainerStatus{{State: corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: reason, Message: "why"}}}}
	}
	for want, status := range map[string]corev1.PodStatus{
		"; ImagePullBackOff: why": {ContainerStatuses: waiting("ImagePullBackOff")},
		"; CrashLoopBackOff: why": {InitContainerStatuses: waiting("CrashLoopBackOff"), ContainerStatuses: waiting("PodInitializing")},
		"of 50.0%":                {ContainerStatuses: waiting("ContainerCreating")},
	} {
		c := running(t, withIngress, steps(toHalf))
		c.holdPods()
		c.release("v2")
		pod := *c.pods("v2")[1]
		pod.Status = status
		c.Put(kinds.Pod, &pod)
		if c.Run(5 * time.Second); !strings.HasSuffix(c.Rollout().Status.Message, want) {
			t.Errorf("got %q, want it to end in %q", c.Rollout().Status.Message, want)
		}
	}
}

func TestStatusNamesABudgetThatAnIdlePreviewSatisfies(t *testing.T) {
	two, shop := intstr.FromInt32(2), &metav1.LabelSelector{MatchLabels: map[string]string{"app": "shop"}}
	for name, test := range map[string]struct {
		budget policyv1.PodDisruptionBudgetSpec
		named  bool
	}{
		"minAvailable":        {policyv1.PodDisruptionBudgetSpec{MinAvailable: &two, Selector: shop}, true},
		"maxUnavailable":      {policyv1.PodDisruptionBudgetSpec{MaxUnavailable: &two, Selector: shop}, false},
		"another application": {policyv1.PodDisruptionBudgetSpec{MinAvailable: &two, Selector: &metav1.LabelSelector{MatchLabels: map[string]string{"app": "cart"}}}, false},
	} {
		c := running(t, withIngress, "strategy: {blueGreen: {autoPromotionEnabled: false}}")
		c.Put(kinds.DisruptionBudget, &policyv1.PodDisruptionBudget{ObjectMeta: metav1.ObjectMeta{Name: "floor"}, Spec: test.budget})
		c.release("v2")
		if message := c.Rollout().Status.Message; strings.Contains(message, "PodDisruptionBudget floor") != test.named {
			t.Errorf("%s: got %q", name, message)
		}
	}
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
