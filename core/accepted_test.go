package core_test

import (
	"strings"
	"testing"
	"time"

	"k8s.io/utils/ptr"

	"github.com/ballast-rollouts/ballast/controller/model"
	"github.com/ballast-rollouts/ballast/core/kinds"
	"github.com/ballast-rollouts/ballast/core/spec"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic/ingress"
)

const halfway = "v1 4 at 50.0%, v2 2 at 50.0%"

// wrongEdits maps the field that status names to a wrong edit. Validation finds some, and only the cluster shows others.
var wrongEdits = map[string]string{
	"spec.selector":             "selector: {matchLabels: {app: typo}}",
	"steps[0].setWeight":        steps("{setWeight: 0.001}"),
	"spec.ingress.backendPort":  "ingress: {backendPort: 9090}",
	"spec.ingress.hosts[0]":     "ingress: {hosts: ['not a host']}",
	"backendPort":               "template: {spec: {containers: [{name: app, image: v3, ports: [{containerPort: 9090}]}]}}",
	"spec.service.ports[1]":     "service: {ports: [{port: 8080}, {name: Admin_UI, port: 81}]}",
	"steps[1].analysis":         steps("{setWeight: 90}, {pause: null, analysis: {templates: [{templateName: gone}]}}"),
	"canary.stableService":      "strategy: {canary: {stableService: gone}}",
	"skipper-filter":            "ingress: {metadata: {annotations: {zalando.org/skipper-filter: 'compres()'}}}",
	"spec.routegroup.routes[0]": "{ingress: null, routegroup: {hosts: [shop.example.org], backendPort: 8080, routes: [{predicates: ['Heeder()']}]}}",
	"spec.traffic[0].revision":  "traffic: [{revision: 9, weight: 1}]",
}

// underWrongEdits runs a test once for each wrong edit, made while v2 is paused at 50%.
func underWrongEdits(t *testing.T, test func(c cluster, good v1alpha1.RolloutSpec)) {
	for field, edit := range wrongEdits {
		t.Run(field, func(t *testing.T) {
			c := running(t, withIngress, steps("{setWeight: 50}, {pause: {}}"))
			c.release("v2")
			good := c.Rollout().Spec
			c.apply(edit)
			c.Run(time.Hour)
			c.expect(halfway)
			c.expectPhase(v1alpha1.Degraded, field)
			test(c, good)
		})
	}
}

func TestMendingAWrongSpecResumesAtTheSameStep(t *testing.T) {
	underWrongEdits(t, func(c cluster, good v1alpha1.RolloutSpec) {
		attempt := c.Rollout().Status.Attempt
		c.edit(func(r *v1alpha1.Rollout) { r.Spec = good })
		c.expect(halfway)
		c.expectPhase(v1alpha1.Paused, "step 2/2")
		if got := c.Rollout().Status.Attempt; got != attempt {
			c.t.Errorf("attempt %d became %d", attempt, got)
		}
	})
}

func TestScalingGoesOnUnderAWrongSpec(t *testing.T) {
	underWrongEdits(t, func(c cluster, _ v1alpha1.RolloutSpec) {
		c.apply("replicas: 8")
		c.expect("v1 8 at 50.0%, v2 4 at 50.0%")
	})
}

func TestFailoverGoesOnUnderAWrongSpec(t *testing.T) {
	underWrongEdits(t, func(c cluster, _ v1alpha1.RolloutSpec) {
		c.setReady("v2", 0)
		c.expect("v1 4 at 100.0%, v2 2")
	})
}

func TestAnAbortWorksUnderAWrongSpec(t *testing.T) {
	underWrongEdits(t, func(c cluster, good v1alpha1.RolloutSpec) {
		c.abort()
		c.Run(time.Hour)
		c.expect("v1 4 at 100.0%")

		c.edit(func(r *v1alpha1.Rollout) { r.Spec, r.Status.Abort = good, false })
		c.expect(halfway)
	})
}

func TestAPromoteWaitsForAWrongSpecToBeMended(t *testing.T) {
	underWrongEdits(t, func(c cluster, good v1alpha1.RolloutSpec) {
		c.edit(func(r *v1alpha1.Rollout) { r.Status.PromoteFull = true })
		c.Run(time.Hour)
		c.expect(halfway)

		c.edit(func(r *v1alpha1.Rollout) { r.Spec = good })
		c.Run(time.Hour)
		c.expect("v2 4 at 100.0%")
	})
}

func TestStablesTemplateLeadsBackUnderAWrongSpec(t *testing.T) {
	underWrongEdits(t, func(c cluster, good v1alpha1.RolloutSpec) {
		c.edit(func(r *v1alpha1.Rollout) { r.Spec.Template = shop(c.t).Spec.Template })
		c.Run(time.Hour)
		c.expect("v1 4 at 100.0%")
	})
}

func TestGoingBackFromARenamedPortWithdrawsTheCanary(t *testing.T) {
	c := running(t, withIngress, "ingress: {backendPort: http}", steps("{setWeight: 50}, {pause: {}}"))
	c.apply("ingress: {backendPort: web}", "template: {spec: {containers: [{name: app, image: v2, ports: [{name: web, containerPort: 8080}]}]}}")
	c.expect(halfway)
	c.edit(func(r *v1alpha1.Rollout) { r.Spec.Template = shop(t).Spec.Template })
	c.Run(time.Hour)
	c.expect("v1 4 at 100.0%")
	c.expectPhase(v1alpha1.Degraded, "backendPort")
}

func TestTheGuardWatchesAHeldCanary(t *testing.T) {
	for name, hold := range map[string]string{"a wrong port": "ingress: {backendPort: 9090}", "a pause": "paused: true"} {
		t.Run(name, func(t *testing.T) {
			c := running(t, withIngress, steps("{setWeight: 50}, {pause: {}}"))
			c.Verifies = true
			c.apply("guard: {}")
			c.release("v2")
			c.apply(hold)
			c.edit(func(r *v1alpha1.Rollout) { r.Status.PromoteFull = true })
			c.RequestsPerSecond, c.Failing = 100, func(image string) bool { return image == "v2" }
			c.Run(time.Hour)
			c.expect("v1 4 at 100.0%")
		})
	}
}

func TestAnUnknownFilterReachesTheRouteOnceItIsAllowedAndThenStays(t *testing.T) {
	const key = "zalando.org/skipper-filter"
	c := running(t, withIngress, steps(""))
	expectFilter := func(want string) {
		t.Helper()
		c.Run(time.Hour)
		if got := c.Get(ingress.Kind, "shop").GetAnnotations()[key]; !strings.HasPrefix(got, want) {
			t.Errorf("the route has the filters %s, want %s first", got, want)
		}
	}
	c.apply("ingress: {metadata: {annotations: {" + key + ": 'ours()'}}}")
	expectFilter("comment(")
	c.Options.SkipperNames = []string{"ours"}
	expectFilter("ours()")

	c.Options.SkipperNames = nil
	c.release("v2")
	expectFilter("ours()")
	c.expect("v2 4 at 100.0%")
}

func TestAWrongSpecThatAddsAnAutoscalerShrinksNothing(t *testing.T) {
	c := running(t, withIngress, steps(""), "replicas: 20")
	c.edit(func(r *v1alpha1.Rollout) {
		r.Spec.Replicas = ptr.To[int32](1) // left out, and so defaulted
		overlay(t, r, "autoscaler: {minReplicas: 20, maxReplicas: 40}", "ingress: {hosts: ['not a host']}")
	})
	c.expect("v1 20 at 100.0%")
}

func TestACredentialSetStaysUnderAWrongSpec(t *testing.T) {
	r := shop(t, withIngress, steps(""), "configurationResources: [{platformCredentialsSet: {name: creds, tokens: {a: {privileges: [x]}}}}]")
	r.Labels = map[string]string{"application": "shop"}
	c := cluster{model.New(r, spec.Options{CredentialSets: true}), t}
	c.Run(time.Hour)
	c.expectPhase(v1alpha1.Healthy, "")
	c.apply("ingress: {hosts: ['not a host']}")
	if c.Get(kinds.CredentialSet, "creds") == nil {
		t.Error("the credential set has gone")
	}
}
