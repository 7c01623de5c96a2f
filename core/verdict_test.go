package core_test

import (
	"maps"
	"strings"
	"testing"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ballast-rollouts/ballast/controller/model"
	"github.com/ballast-rollouts/ballast/core/kinds"
	"github.com/ballast-rollouts/ballast/core/names"
	"github.com/ballast-rollouts/ballast/core/spec"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic/ingress"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

var losses = map[string]func(*model.Cluster){"status": (*model.Cluster).LoseStatus, "status, UIDs and owners": (*model.Cluster).Restore}

func forEachLoss(t *testing.T, test func(c cluster, lose func())) {
	for name, router := range map[string]string{"Ingress": withIngress, "RouteGroup": "routegroup: {hosts: [shop.example.org], backendPort: 8080}"} {
		for loss, lose := range losses {
			t.Run(name+" loses "+loss, func(t *testing.T) {
				c := running(t, router, steps("{setWeight: 25}, {pause: {}}, {setWeight: 50}, {pause: {}}"))
				test(c, func() { lose(c.Cluster); c.Run(time.Hour) })
			})
		}
	}
}

func TestAnAbortOutlivesStatus(t *testing.T) {
	forEachLoss(t, func(c cluster, lose func()) {
		c.release("v2")
		c.abort()
		lose()
		c.expect("v1 4 at 100.0%")
		c.expectPhase(v1alpha1.Degraded, "aborted: by request")

		c.edit(func(r *v1alpha1.Rollout) { r.Status.Abort = false })
		lose()
		c.expect("v1 4 at 75.0%, v2 1 at 25.0%")
	})
}

func TestAReleaseThatLosesStatusTakesItsStepsAgain(t *testing.T) {
	forEachLoss(t, func(c cluster, lose func()) {
		c.release("v2")
		c.promote()
		c.expect(halfway)
		lose()
		c.expect("v1 4 at 75.0%, v2 1 at 25.0%")
		c.expectPhase(v1alpha1.Paused, "step 2/4")
	})
}

func TestAStatusThatCannotBeWrittenAgainBeginsOneAttempt(t *testing.T) {
	c := running(t, withIngress, steps("{setWeight: 50}, {pause: {}}"))
	c.release("v2")
	attempt := c.Rollout().Status.Attempt
	c.LoseStatus()
	c.Refuses = func(kind *k8s.Kind, _ bool) bool { return kind == kinds.Rollout }
	for range 5 {
		c.Turn()
	}
	c.Refuses = nil
	c.Settle()
	if got := c.Rollout().Status.Attempt; got != attempt+1 {
		t.Errorf("attempt %d is followed by %d", attempt, got)
	}
}

func TestAFinishedReleaseOutlivesStatusWithItsPods(t *testing.T) {
	forEachLoss(t, func(c cluster, lose func()) {
		c.release("v2")
		c.promote()
		c.promote()
		pod := c.pods("v2")[0].Name
		lose()
		c.expect("v2 4 at 100.0%")
		c.expectPhase(v1alpha1.Healthy, "")
		if c.Get(kinds.Pod, pod) == nil {
			c.t.Errorf("%s was replaced", pod)
		}
	})
}

func TestAFirstRevisionThatLosesStatusIsNotReplacedWithoutSteps(t *testing.T) {
	forEachLoss(t, func(c cluster, lose func()) {
		c.Edit(func(r *v1alpha1.Rollout) { r.Spec.Template.Spec.Containers[0].Image = "v2" })
		lose()
		c.expect("v1 4 at 75.0%, v2 1 at 25.0%")
	})
}

func TestAdoptionTakesOnlyWhatWasTheRollouts(t *testing.T) {
	c := running(t, withIngress, steps(""))
	c.release("v2")
	c.Run(time.Hour)
	labelled := c.replicaSet("v2").DeepCopy()
	labelled.Name, labelled.OwnerReferences, labelled.Spec.Template.Spec.Containers[0].Image = "debug", nil, "debug"
	c.Put(kinds.ReplicaSet, labelled)
	c.Restore()
	c.Run(time.Hour)

	for _, object := range []metav1.Object{c.replicaSet("v1"), c.replicaSet("v2"), c.Get(kinds.Service, c.replicaSet("v2").Name), c.Get(ingress.Kind, "shop")} {
		if !metav1.IsControlledBy(object, c.Rollout()) {
			t.Errorf("%T %s has the owners %v", object, object.GetName(), object.GetOwnerReferences())
		}
	}
	if set := c.replicaSet("debug"); len(set.OwnerReferences) > 0 || *set.Spec.Replicas != 4 {
		t.Errorf("the user's ReplicaSet has %d pods and the owners %v", *set.Spec.Replicas, set.OwnerReferences)
	}
}

func TestStableIsMadeAgainAfterAnAbort(t *testing.T) {
	c := running(t, steps("{setWeight: 25}, {pause: {}}"))
	c.release("v2")
	c.abort()
	c.Run(time.Hour)
	c.Delete(kinds.ReplicaSet, c.replicaSet("v1").Name)
	c.Run(time.Hour)
	if stable, aborted := *c.replicaSet("v1").Spec.Replicas, *c.replicaSet("v2").Spec.Replicas; stable != 4 || aborted != 0 {
		t.Errorf("stable has %d pods, and the aborted revision %d", stable, aborted)
	}
	c.expectPhase(v1alpha1.Degraded, "aborted")
}

func TestDamagedRecordsAreWrittenAgain(t *testing.T) {
	c := running(t, withIngress, steps("{setWeight: 50}, {pause: {}}"))
	c.release("v2")
	records := []string{names.VerdictAnnotation, names.AcceptedSpecAnnotation}
	for _, set := range c.ReplicaSets() {
		damaged := set.DeepCopy()
		for _, key := range records {
			damaged.Annotations[key] = "{damaged"
		}
		c.Put(kinds.ReplicaSet, damaged)
	}
	c.Run(time.Hour)
	c.expect(halfway)
	for _, set := range []*appsv1.ReplicaSet{c.replicaSet("v1"), c.replicaSet("v2")} {
		for _, key := range records {
			if !strings.HasPrefix(set.Annotations[key], `{"`) {
				t.Errorf("%s has %s: %s", set.Name, key, set.Annotations[key])
			}
		}
	}
}

func TestAFirstRevisionStaysStableThroughARestoreWhilePaused(t *testing.T) {
	for name, strategy := range map[string][]string{
		"no router":  {steps("{setWeight: 25}, {pause: {}}")},
		"blue-green": {"strategy: {blueGreen: {activeService: stable, autoPromotionEnabled: false}}"},
		"smi":        {steps("{setWeight: 25}, {pause: {}}", "stableService: stable, canaryService: canary, trafficRouting: {smi: {}}")},
		"ingress":    {withIngress, steps("{setWeight: 25}, {pause: {}}")},
	} {
		t.Run(name, func(t *testing.T) {
			c := running(t, strategy...)
			v1 := c.Rollout().Status.StableRS
			c.apply("paused: true")
			c.release("v2")
			c.Restore()
			c.Run(time.Hour)
			if s := c.Rollout().Status; s.StableRS != v1 || len(c.pods("v2")) > 0 {
				t.Errorf("stable is %q, was %q; v1 has %d pods, v2 %d; %s", s.StableRS, v1, len(c.pods("v1")), len(c.pods("v2")), s.Message)
			}
		})
	}
}

func TestAFirstRevisionKeepsItsAcceptedSpecWithoutStatus(t *testing.T) {
	c := running(t, withIngress, steps(""))
	c.apply("ingress: {hosts: ['not a host']}")
	c.LoseStatus()
	c.apply("replicas: 8")
	c.expect("v1 8 at 100.0%")
}

func TestARestoredRevisionWhosePodsAreStartingStaysStable(t *testing.T) {
	for _, paused := range []bool{true, false} {
		c := running(t, steps("{setWeight: 25}, {pause: {}}"))
		v1 := c.Rollout().Status.StableRS
		c.Edit(func(r *v1alpha1.Rollout) { r.Spec.Paused, r.Spec.Template.Spec.Containers[0].Image = paused, "v2" })
		for _, pod := range c.pods("v1") {
			c.SetReady(pod, false)
		}
		c.Restore()
		c.Settle()
		c.setReady("v1", 4)
		c.Run(time.Hour)
		if s := c.Rollout().Status; s.StableRS != v1 {
			t.Errorf("paused %v: stable is %q, was %q; v1 has %d pods, v2 %d; %s", paused, s.StableRS, v1, len(c.pods("v1")), len(c.pods("v2")), s.Message)
		}
	}
}

func TestAnAbortOutlivesARestoreWithoutSkipper(t *testing.T) {
	for name, strategy := range map[string][]string{
		"no router":  {steps("{setWeight: 25}, {pause: {}}")},
		"blue-green": {"strategy: {blueGreen: {activeService: stable, autoPromotionEnabled: false}}"},
		"smi":        {steps("{setWeight: 25}, {pause: {}}", "stableService: stable, canaryService: canary, trafficRouting: {smi: {}}")},
	} {
		t.Run(name, func(t *testing.T) {
			c := running(t, strategy...)
			c.release("v2")
			c.abort()
			c.Run(time.Hour)
			c.Restore()
			c.Run(time.Hour)
			c.expectPhase(v1alpha1.Degraded, "aborted")
		})
	}
}

func TestAnAbortOutlivesItsReplicaSetUnderAWrongSpec(t *testing.T) {
	c := running(t, steps("{setWeight: 25}, {pause: {}}"))
	c.release("v2")
	c.abort()
	c.Run(time.Hour)
	c.apply("selector: {matchLabels: {app: typo}}")
	c.Delete(kinds.ReplicaSet, c.replicaSet("v2").Name)
	c.Run(time.Hour)
	c.apply("selector: {matchLabels: {app: shop}}")
	c.Run(time.Hour)
	if len(c.pods("v2")) > 0 {
		t.Errorf("the aborted v2 has %d pods: %s", len(c.pods("v2")), c.Rollout().Status.Message)
	}
}

func TestAServiceOfTheUsersWithTheLabelIsNotAdopted(t *testing.T) {
	c := running(t, withIngress, steps(""))
	c.Put(kinds.Service, &corev1.Service{ObjectMeta: metav1.ObjectMeta{Name: "shop-production", Labels: map[string]string{v1alpha1.RolloutLabel: "shop"}},
		Spec: corev1.ServiceSpec{Selector: map[string]string{"app": "shop"}}})
	c.Run(time.Hour)
	if s := c.Get(kinds.Service, "shop-production"); s == nil || len(s.GetOwnerReferences()) > 0 {
		t.Errorf("the user's Service is now %v", s)
	}
}

func TestARestoreMakesNoRevisionStableThatNeverWas(t *testing.T) {
	c := cluster{model.New(shop(t, withIngress, steps("{setWeight: 25}, {pause: {}}")), spec.Options{}), t}
	c.holdPods()
	c.Settle()
	c.release("v2")
	c.Run(time.Second)
	c.Restore()
	c.setReady("v2", 4)
	c.Run(time.Hour)
	c.expect("v2 4 at 100.0%")
}

func TestAVerdictThatStatusNeverHadIsTakenBack(t *testing.T) {
	c := running(t, steps(toHalf))
	c.release("v2")
	c.holdPods()
	c.setReady("v1", 0)
	c.Edit(func(r *v1alpha1.Rollout) { r.Status.StableRS = "" })
	c.Run(time.Minute)
	c.Restore()
	c.Settle()
	if s := c.Rollout().Status; s.StableRS == c.replicaSet("v1").Labels[v1alpha1.HashLabel] {
		t.Errorf("v1 is stable again: %s", s.Message)
	}
}

func TestAServingRevisionIsMadeAgainThoughItsServiceHasNoTemplate(t *testing.T) {
	for name, prepare := range map[string]func(cluster){
		"at rest":                    func(cluster) {},
		"in a release":               func(c cluster) { c.release("v2") },
		"beside a template held out": func(c cluster) { c.apply("paused: true"); c.release("v2") },
		"in a split by hand": func(c cluster) {
			c.release("v2")
			c.promote()
			c.release("v3")
			c.apply("traffic: [{revision: 1, weight: 1}, {revision: 2, weight: 1}, {revision: 3, weight: 2}]")
		},
	} {
		t.Run(name, func(t *testing.T) {
			c := running(t, withIngress, steps(toHalf))
			prepare(c)
			c.Run(time.Hour)
			lost, weights := c.replicaSet("v1"), c.Weights()
			if service := k8s.JSON(c.Get(kinds.Service, lost.Name)); strings.Contains(service, "image") {
				t.Errorf("the Service holds the template: %s", service)
			}
			c.Delete(kinds.ReplicaSet, lost.Name)
			c.Run(time.Hour)
			if again := c.replicaSet("v1"); again.Name != lost.Name || *again.Spec.Replicas != *lost.Spec.Replicas || !maps.Equal(c.Weights(), weights) {
				t.Errorf("%s has %d pods, and the weights are %v", again.Name, *again.Spec.Replicas, c.Weights())
			}
		})
	}
}

func TestAPlainReleasePutsNoTemplateInStatus(t *testing.T) {
	c := running(t, withIngress, steps(toHalf))
	if c.release("v2"); c.Rollout().Status.Sources != nil {
		t.Errorf("status has %v", c.Rollout().Status.Sources)
	}
}
