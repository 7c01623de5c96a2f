package core_test

import (
	"fmt"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ballast-rollouts/ballast/controller/model"
	"github.com/ballast-rollouts/ballast/core/kinds"
	"github.com/ballast-rollouts/ballast/core/names"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic"
	"github.com/ballast-rollouts/ballast/traffic/ingress"
)

const (
	withProtocol = `ingress: {metadata: {annotations: {zalando.org/skipper-backend-protocol: %s}}}`
	twoPorts     = "template: {spec: {containers: [{name: app, image: v1, ports: [{containerPort: 8080}, {containerPort: 8443}]}]}}"
)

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
	c.expect("v1 4 at 100.0%, v2 1")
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
	c := running(t, withIngress, twoPorts)
	c.Verifies, c.HoldRouter = true, true
	c.apply(fmt.Sprintf(withProtocol, "https"), "ingress: {backendPort: 8443}")
	c.expectProtocol("")
	c.HoldRouter = false
	c.Settle()
	c.expectProtocol("https")
	c.expectOnRoute("8443", true)
}

func TestARouteOfAnotherKindAndPortLeavesTheIngressItsProtocol(t *testing.T) {
	const secure = "routegroup: {hosts: [secure.example.org], backendPort: 8443, metadata: {annotations: {zalando.org/skipper-backend-protocol: https}}}"
	for name, ingressField := range map[string]string{"beside it": "", "in its place": "ingress: null"} {
		t.Run(name, func(t *testing.T) {
			c := asking(t, twoPorts, withIngress)
			c.apply(secure, ingressField)
			c.expectPhase(v1alpha1.Healthy, "")
			c.expectProtocol("")
		})
	}
}

func TestARefusedProtocolStaysOffTheRouteWithoutAnAcceptedSpec(t *testing.T) {
	c := asking(t, twoPorts, withIngress)
	set := c.replicaSet("v1").DeepCopy()
	delete(set.Annotations, names.AcceptedSpecAnnotation)
	c.Put(kinds.ReplicaSet, set)
	c.apply(fmt.Sprintf(withProtocol, "https"), "ingress: {backendPort: 8443}", fmt.Sprintf(withFilter, model.Misspelt))
	c.expectPhase(v1alpha1.Degraded, "refuses it")
	c.expectProtocol("")
}

func TestARevisionKeepsItsProtocolWithoutARecordOfItsPorts(t *testing.T) {
	c := running(t, withIngress, steps(toHalf))
	c.Edit(func(r *v1alpha1.Rollout) { overlay(t, r, fmt.Sprintf(withProtocol, "https")) })
	c.release("v2")
	set := c.replicaSet("v2").DeepCopy()
	set.Annotations[names.SettingsAnnotation] = `{"protocol": "https"}`
	c.Put(kinds.ReplicaSet, set)
	c.edit(func(r *v1alpha1.Rollout) { r.Status.PromoteFull = true })
	c.Run(time.Hour)
	c.expect("v2 4 at 100.0%")
	c.expectProtocol("https")
}

func TestARestartEndsWhileASplitWaitsForAnotherProtocol(t *testing.T) {
	c := running(t, withIngress, steps(toHalf, "dynamicStableScale: true", "maxSurge: 1"), "replicas: 2")
	c.Edit(func(r *v1alpha1.Rollout) { overlay(t, r, fmt.Sprintf(withProtocol, "https")) })
	c.release("v2")
	c.edit(func(r *v1alpha1.Rollout) { r.Spec.RestartAt = &metav1.Time{Time: c.Now} })
	c.Run(time.Hour)
	c.expectPhase(v1alpha1.Paused, "promote fully")
	if c.Rollout().Status.RestartedAt == nil {
		t.Error("the restart has not ended")
	}
}

func TestStableTakesAReplacedCanarysWeightWhileItsSuccessorWaitsForAnotherProtocol(t *testing.T) {
	c := running(t, withIngress, steps(toHalf, "dynamicStableScale: true", "maxSurge: 1"))
	c.release("v2")
	c.Run(time.Hour)
	c.Edit(func(r *v1alpha1.Rollout) { overlay(t, r, fmt.Sprintf(withProtocol, "https"), steps("{setWeight: 10}")) })
	c.release("v3")
	c.Run(time.Hour)
	c.expect("v1 4 at 100.0%, v3 1")
	c.expectPhase(v1alpha1.Paused, "promote fully")
}

func TestASplitByHandNamesTheProtocolBeforeTheRoomThatItKeepsFromOthers(t *testing.T) {
	c := running(t, withIngress, steps("", "dynamicStableScale: true", "maxSurge: 1"))
	c.release("v2")
	c.Run(time.Hour)
	c.Edit(func(r *v1alpha1.Rollout) {
		overlay(t, r, fmt.Sprintf(withProtocol, "https"), "traffic: [{revision: 1, weight: 5}, {revision: 2, weight: 5}, {revision: latest, weight: 90}]")
	})
	c.release("v3")
	c.Run(time.Hour)
	c.expectPhase(v1alpha1.Paused, "another backend protocol")
}

func TestARestartEndsWhileASplitByHandWaitsForAnotherProtocol(t *testing.T) {
	c := running(t, withIngress, steps("", "dynamicStableScale: true", "maxSurge: 1"))
	c.release("v2")
	c.Run(time.Hour)
	c.Edit(func(r *v1alpha1.Rollout) {
		overlay(t, r, fmt.Sprintf(withProtocol, "https"), "traffic: [{revision: 1, weight: 50}, {revision: 2, weight: 25}, {revision: latest, weight: 25}]")
	})
	c.release("v3")
	c.Run(time.Hour)
	c.edit(func(r *v1alpha1.Rollout) { r.Spec.RestartAt = &metav1.Time{Time: c.Now} })
	c.Run(time.Hour)
	if c.Rollout().Status.RestartedAt == nil {
		t.Errorf("the restart has not ended: %s", c.Rollout().Status.Message)
	}
}
