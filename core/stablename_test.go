package core_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ballast-rollouts/ballast/core/kinds"
	"github.com/ballast-rollouts/ballast/core/names"
	"github.com/ballast-rollouts/ballast/core/spec"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

const withStableName = `service: {stableName: inside, ports: [{port: 8080, targetPort: http}]}`

// expectCallers checks which image a Service selects, or with "" that there is no such Service.
func (c cluster) expectCallers(name, image string) {
	c.t.Helper()
	var got, want string
	if service, ok := c.Get(kinds.Service, name).(*corev1.Service); ok {
		got = service.Spec.Selector[v1alpha1.HashLabel]
	}
	if image != "" {
		want = c.replicaSet(image).Labels[v1alpha1.HashLabel]
	}
	if got != want {
		c.t.Fatalf("%s selects %q, not %q of %s\nstatus: %s", name, got, want, image, c.Rollout().Status.Message)
	}
}

func TestStableNameWaitsForAllPodsOfARollback(t *testing.T) {
	c := running(t, withIngress, withStableName, steps("{setWeight: 50}, {pause: {}}"))
	c.release("v2")
	c.expectCallers("inside", "v1")
	c.promote()
	c.Run(time.Hour)
	c.expectCallers("inside", "v2")

	c.holdPods()
	c.edit(func(r *v1alpha1.Rollout) {
		r.Status.Command = &v1alpha1.Command{ID: "1", Verb: v1alpha1.VerbRollback, To: r.Status.PreviousStableRS}
	})
	c.setReady("v1", 3)
	c.expectCallers("inside", "v2")
	c.setReady("v1", 4)
	c.expectCallers("inside", "v1")
}

func TestStableNameFailsOverToACanaryButNotToAPreview(t *testing.T) {
	for strategy, want := range map[string]string{steps("{setWeight: 50}, {pause: {}}"): "v2", "strategy: {blueGreen: {autoPromotionEnabled: false}}": "v1"} {
		c := running(t, withIngress, withStableName, strategy)
		c.release("v2")
		c.setReady("v1", 0)
		c.expectCallers("inside", want)
		c.setReady("v1", 4)
		c.expectCallers("inside", "v1")
	}
}

func TestAnEarlierStableNameLastsUntilTheReleaseHasEnded(t *testing.T) {
	c := running(t, withIngress, withStableName, steps("{setWeight: 50}, {pause: {}}"))
	c.release("v2")
	c.apply("service: {stableName: renamed}")
	c.abort()
	c.Run(time.Hour)
	c.expectCallers("inside", "v1")
	c.expectCallers("renamed", "v1")
	c.release("v1")
	c.Run(time.Hour)
	c.expectCallers("inside", "")

	c.edit(func(r *v1alpha1.Rollout) { r.Spec.Service = nil })
	c.expectCallers("renamed", "")
}

func TestATakenStableNameHoldsTheReleaseUntilItIsHandedOver(t *testing.T) {
	c := running(t, withIngress, withStableName)
	theirs := &corev1.Service{ObjectMeta: metav1.ObjectMeta{Name: "theirs"}, Spec: corev1.ServiceSpec{ClusterIP: "10.0.0.7", Selector: map[string]string{"app": "shop"}}}
	c.Put(kinds.Service, theirs)
	c.apply("service: {stableName: theirs}")
	c.Run(time.Hour)
	c.expectPhase(v1alpha1.Degraded, `spec.service.stableName: Invalid value: "theirs": this Service exists and belongs to something else`)
	c.expectCallers("theirs", "")
	c.expectCallers("inside", "v1")

	theirs = theirs.DeepCopy()
	theirs.Labels, theirs.Annotations = map[string]string{v1alpha1.RolloutLabel: "shop"}, map[string]string{names.StableNameAnnotation: "theirs"}
	c.Put(kinds.Service, theirs)
	c.Run(time.Hour)
	c.expectPhase(v1alpha1.Healthy, "")
	c.expectCallers("theirs", "v1")
	c.expectCallers("inside", "")

	c.Restore()
	c.Run(time.Hour)
	if service := c.Get(kinds.Service, "theirs").(*corev1.Service); !metav1.IsControlledBy(service, c.Rollout()) || service.Spec.ClusterIP != "10.0.0.7" {
		t.Errorf("after a restore it has the owners %v and the address %q", service.OwnerReferences, service.Spec.ClusterIP)
	}
}

func TestStableNameLeadsToTheOldPodsOfATakeOver(t *testing.T) {
	c := takingOver(t, withStableName, steps("{setWeight: 50}, {pause: {}}"))
	c.expectOldPodsAt("50.0%")
	if got := c.Endpoints("inside"); len(got) != 3 || !strings.HasPrefix(got[0], "old") {
		t.Errorf("the callers reach %v", got)
	}
	c.promote()
	c.Run(time.Hour)
	c.expectCallers("inside", "v1")
}

func TestStableNameLeavesAStableRevisionThatIsToHaveNoPods(t *testing.T) {
	for _, pieces := range [][]string{{steps("{setWeight: 100}, {pause: {}}")}, {withIngress, steps("{setWeight: 100}, {pause: {}}", "dynamicStableScale: true")}} {
		c := running(t, append(pieces, withStableName)...)
		c.release("v2")
		c.Run(time.Hour)
		c.expectCallers("inside", "v2")
		if len(c.pods("v1")) > 0 {
			t.Errorf("%s: stable keeps pods", pieces)
		}
		c.abort()
		c.Run(time.Hour)
		c.expectCallers("inside", "v1")
	}
}

func TestAStableNameThatCannotWorkIsRefused(t *testing.T) {
	for piece, want := range map[string]string{
		"service: {stableName: 1shop}":                "spec.service.stableName: Invalid value",
		"service: {stableName: shop-hand-back}":       "may need this name",
		"service: {stableName: shop-5d8f7b6c49}":      "may need this name",
		"service: {ports: null}":                      "spec.service.ports: Required value",
		"strategy: {canary: {stableService: inside}}": "the strategy names this Service",
	} {
		if problems := spec.Validate(shop(t, withStableName, piece), spec.Options{}); problems == nil || !strings.Contains(problems.ToAggregate().Error(), want) {
			t.Errorf("%s: got %v, want %q", piece, problems, want)
		}
	}
}

func TestTheOldPortOfAnEarlierStableNameFollowsTheNewRevision(t *testing.T) {
	const ports = "{ingress: {hosts: [shop.example.org], backendPort: %d}, service: {stableName: %s, ports: [{port: %[1]d, targetPort: %[3]d}]}}"
	c := running(t, fmt.Sprintf(ports, 80, "inside", 8080))
	c.apply(fmt.Sprintf(ports, 81, "renamed", 9090), "template: {spec: {containers: [{name: app, image: v2, ports: [{name: http, containerPort: 9090}]}]}}")
	c.expectCallers("inside", "v2")
	for _, port := range c.Get(kinds.Service, "inside").(*corev1.Service).Spec.Ports {
		if port.TargetPort.IntVal != 9090 {
			t.Errorf("port %d leads to %s", port.Port, port.TargetPort.String())
		}
	}
}

func TestStableNameLeavesARolledBackRevisionThatKeepsItsPodsAtZeroReplicas(t *testing.T) {
	c := running(t, withIngress, withStableName, steps("", "abortScaleDownDelaySeconds: 0"))
	c.release("v2")
	c.Run(time.Hour)
	c.holdPods()
	c.must(v1alpha1.VerbRollback)
	c.expectCallers("inside", "v2")
	c.apply("replicas: 0")
	c.expectCallers("inside", "v1")
}
