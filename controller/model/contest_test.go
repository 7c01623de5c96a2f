package model

import (
	"strings"
	"testing"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ballast-rollouts/ballast/core/kinds"
	"github.com/ballast-rollouts/ballast/core/spec"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic/ingress"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

// rivalled is a release that is paused at 20%, with a rival that undoes the writes of one kind.
type rivalled struct {
	t *testing.T
	*Cluster
	writes int
}

// withRival gives undo a copy of each object of a kind, now and after each write. It returns what is to be stored, or nil for nothing.
func withRival(t *testing.T, kind *k8s.Kind, undo func(k8s.Object) k8s.Object, pieces ...string) *rivalled {
	rollout := &v1alpha1.Rollout{ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: "shop"}}
	overlay(t, rollout, append([]string{scenarioSpec, withIngress,
		`strategy: {canary: {steps: [{setWeight: 20}, {pause: {}}, {setWeight: 50}, {pause: {}}]}}`}, pieces...))
	c := &rivalled{t: t, Cluster: New(rollout, spec.Options{})}
	c.Verifies = true
	c.Run(time.Hour)
	c.Edit(func(r *v1alpha1.Rollout) { r.Spec.Template.Spec.Containers[0].Image = "v2" })
	c.Run(time.Hour)
	spoil := func(object k8s.Object) { c.set(kind, object.GetName(), undo(object.DeepCopyObject().(k8s.Object))) }
	for _, object := range all[k8s.Object](c.Cluster, kind) {
		spoil(object)
	}
	c.afterWrite = func(written *k8s.Kind, _, after k8s.Object) {
		if c.writes++; written == kind && after != nil {
			spoil(after)
		}
	}
	return c
}

func (c *rivalled) expectCanaryWeight(percent float64) {
	c.t.Helper()
	c.Settle()
	if got := c.served.weightOf("shop-" + c.Rollout().Status.CurrentPodHash).Percent(); got != percent {
		c.t.Errorf("the canary has %v%%, want %v%% at once: %s", got, percent, c.Rollout().Status.Message)
	}
}

func changing[T k8s.Object](edit func(T)) func(k8s.Object) k8s.Object {
	return func(object k8s.Object) k8s.Object {
		edit(object.(T))
		return object
	}
}

func TestWritesThatKeepBeingUndoneBackOff(t *testing.T) {
	for want, test := range map[string]struct {
		kind *k8s.Kind
		undo func(k8s.Object) k8s.Object
		spec string
	}{
		"changing metadata.labels.team of the Ingress shop": {ingress.Kind, changing(func(i *networkingv1.Ingress) { i.Labels["team"] = "theirs" }),
			`ingress: {metadata: {labels: {team: ours}}}`},
		"changing spec.ports[0].appProtocol of the Service shop-": {kinds.Service, changing(func(s *corev1.Service) { s.Spec.Ports[0].AppProtocol = new("h2c") }), `{}`},
		"changing spec.minReadySeconds of the ReplicaSet":         {kinds.ReplicaSet, changing(func(s *appsv1.ReplicaSet) { s.Spec.MinReadySeconds = 1 }), `{}`},
		"resetting status.readyReplicas of the Rollout":           {kinds.Rollout, changing(func(r *v1alpha1.Rollout) { r.Status.ReadyReplicas = 99 }), `{}`},
		// The router writes the Ingresses that pin clients before the one that has the weights.
		"deleting the Ingress shop-": {ingress.Kind, func(object k8s.Object) k8s.Object {
			if object.GetName() != "shop" && strings.Contains(object.GetName(), "-pin-") {
				return nil
			}
			return object
		}, `stickiness: {enabled: true}`},
	} {
		t.Run(want, func(t *testing.T) {
			c := withRival(t, test.kind, test.undo, test.spec)
			c.Run(10 * time.Minute)
			if message := c.Rollout().Status.Message; !strings.Contains(message, "something keeps "+want) {
				t.Errorf("the message is %q", message)
			}
			// Two objects, each once in two minutes.
			c.writes = 0
			if c.Run(time.Hour); c.writes < 30 || c.writes > 60 {
				t.Errorf("%d writes in an hour, want 30 to 60", c.writes)
			}

			c.Edit(func(r *v1alpha1.Rollout) { r.Status.Abort = true })
			c.expectCanaryWeight(0)

			c.afterWrite = nil
			c.Run(10 * time.Minute)
			if message := c.Rollout().Status.Message; strings.Contains(message, "something keeps") || !c.Settle().IsZero() {
				t.Errorf("without the rival the controller does not come to rest: %q", message)
			}
		})
	}
}

func TestAContestedRouteStillMovesAndIsMendedAtOnce(t *testing.T) {
	c := withRival(t, ingress.Kind, changing(func(i *networkingv1.Ingress) { i.Labels["team"] = "theirs" }), `ingress: {metadata: {labels: {team: ours}}}`)
	c.Run(10 * time.Minute)

	c.Edit(func(r *v1alpha1.Rollout) { r.Status.PauseConditions = nil })
	c.expectCanaryWeight(50)

	edited := c.Get(ingress.Kind, "shop").DeepCopyObject().(*networkingv1.Ingress)
	edited.Annotations[ingress.DefaultWeightsKey] = `{"shop-` + c.Rollout().Status.StableRS + `": 100}`
	c.Put(ingress.Kind, edited)
	c.expectCanaryWeight(50)

	c.StartDelay = func() time.Duration { return time.Hour }
	for _, pod := range c.Pods() {
		if pod.Spec.Containers[0].Image == "v2" {
			c.Delete(kinds.Pod, pod.Name)
		}
	}
	c.expectCanaryWeight(0)
}

func TestEditsByHandAreMendedAtOnceAndCauseNoMessage(t *testing.T) {
	c := withRival(t, kinds.ConfigMap, nil)
	for range 10 {
		for range 2 {
			c.Delete(ingress.Kind, "shop")
			c.expectCanaryWeight(20)
		}
		if message := c.Rollout().Status.Message; strings.Contains(message, "something keeps") {
			t.Fatalf("the message is %q", message)
		}
		c.Run(time.Minute)
	}
}
