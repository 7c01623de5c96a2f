package core_test

import (
	"testing"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/ballast-rollouts/ballast/controller/model"
	"github.com/ballast-rollouts/ballast/core/kinds"
	"github.com/ballast-rollouts/ballast/core/names"
	"github.com/ballast-rollouts/ballast/core/spec"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic"
	"github.com/ballast-rollouts/ballast/traffic/ingress"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

func TestAServiceThatTheSpecDropsIsGivenBack(t *testing.T) {
	c := running(t, withIngress, steps("{setWeight: 50}, {pause: {}}", "stableService: stable"))
	selects := func() string {
		return c.Get(kinds.Service, "stable").(*corev1.Service).Spec.Selector[v1alpha1.HashLabel]
	}
	c.release("v2")
	c.edit(func(r *v1alpha1.Rollout) { r.Spec.Strategy.Canary.StableService = "" })
	if got, want := selects(), c.Rollout().Status.StableRS; got != want {
		t.Errorf("beside a canary it selects %q, want %q", got, want)
	}
	c.promote()
	c.Run(time.Hour)
	if r := c.Rollout(); selects() != "" || len(c.Get(kinds.Service, "stable").GetAnnotations()) > 0 || len(r.Finalizers) > 0 || len(r.Status.SteeredServices) > 0 {
		t.Errorf("it selects %q, and the Rollout has the finalizers %v and steers %v", selects(), r.Finalizers, r.Status.SteeredServices)
	}
}

func TestADroppedServiceIsGivenBackAfterStatusIsLost(t *testing.T) {
	c := running(t, withIngress, steps("{setWeight: 50}, {pause: {}}", "stableService: stable"))
	c.release("v2")
	c.edit(func(r *v1alpha1.Rollout) { r.Spec.Strategy.Canary.StableService = "" })
	c.LoseStatus()
	c.Settle()
	c.promote()
	c.Run(time.Hour)
	if hash := c.Get(kinds.Service, "stable").(*corev1.Service).Spec.Selector[v1alpha1.HashLabel]; hash != "" {
		t.Errorf("it selects %s, v1 has %d pods", hash, len(c.pods("v1")))
	}
}

func TestAServiceThatWasNeverSteeredKeepsItsSelector(t *testing.T) {
	c := cluster{model.New(shop(t, steps("", "stableService: other")), spec.Options{}), t}
	c.Put(kinds.Service, &corev1.Service{ObjectMeta: metav1.ObjectMeta{Name: "other"}, Spec: corev1.ServiceSpec{Selector: map[string]string{"app": "other", v1alpha1.HashLabel: "argo123"}}})
	c.Run(time.Minute)
	c.expectPhase(v1alpha1.Degraded, "does not match")
	c.edit(func(r *v1alpha1.Rollout) { r.Spec.Strategy.Canary.StableService = "" })
	if got := c.Get(kinds.Service, "other").(*corev1.Service).Spec.Selector; got[v1alpha1.HashLabel] != "argo123" {
		t.Errorf("the selector is now %v", got)
	}
}

func withWorkload(t *testing.T, routing ...string) (cluster, func(func(*appsv1.Deployment))) {
	if routing == nil {
		routing = []string{steps("{setWeight: 50}, {pause: {}}", "stableService: stable"), withIngress}
	}
	r := shop(t, append(routing, "workloadRef: {apiVersion: apps/v1, kind: Deployment, name: old, scaleDown: onsuccess}")...)
	d := &appsv1.Deployment{ObjectMeta: metav1.ObjectMeta{Name: "old"}, Spec: appsv1.DeploymentSpec{Replicas: ptr.To[int32](4), Selector: r.Spec.Selector, Template: *r.Spec.Template}}
	r.Spec.Template = nil
	c := cluster{model.New(r, spec.Options{}), t}
	c.Put(kinds.Deployment, d)
	c.PutUserObjects(map[string]string{"app": "shop"})
	c.Run(time.Hour)
	c.expectPhase(v1alpha1.Healthy, "")
	return c, func(edit func(*appsv1.Deployment)) {
		d := c.Get(kinds.Deployment, "old").(*appsv1.Deployment).DeepCopy()
		edit(d)
		d.Generation++
		c.Put(kinds.Deployment, d)
	}
}

func TestADeletionUnderAWrongWorkloadRefHandsTheRightOneBack(t *testing.T) {
	c, _ := withWorkload(t)
	c.apply("workloadRef: {name: typo}")
	c.expectPhase(v1alpha1.Degraded, "typo")
	c.edit(func(r *v1alpha1.Rollout) { r.DeletionTimestamp = &metav1.Time{Time: c.Now} })
	if r, pods := c.Rollout(), *c.Get(kinds.Deployment, "old").(*appsv1.Deployment).Spec.Replicas; pods == 0 && (r == nil || len(r.Finalizers) == 0) {
		t.Errorf("the Rollout has gone, and the Deployment has %d pods", pods)
	}
}

func TestAHandBackWaitsForATemplateThatWorksAndThenForTheService(t *testing.T) {
	c, editDeployment := withWorkload(t)
	editDeployment(func(d *appsv1.Deployment) { d.Spec.Template.Spec.Containers[0].Image = "v2" })
	c.Settle()
	c.abort()
	c.edit(func(r *v1alpha1.Rollout) { r.DeletionTimestamp = &metav1.Time{Time: c.Now} })
	c.Run(time.Hour)
	c.expectPhase(v1alpha1.Progressing, "aborted")
	refused := 0
	c.Refuses = func(kind *k8s.Kind, _ bool) bool {
		if kind == kinds.Service {
			refused++
		}
		return kind == kinds.Service && refused == 1
	}
	editDeployment(func(d *appsv1.Deployment) {
		d.Spec.Template.Spec.Containers[0].Image, d.Spec.Replicas, d.Status.AvailableReplicas = "v1", ptr.To[int32](4), 4
	})
	c.Run(time.Hour)
	if hash := c.Get(kinds.Service, "stable").(*corev1.Service).Spec.Selector[v1alpha1.HashLabel]; hash != "" {
		t.Errorf("after %d tries the Service still selects %s; Rollout gone: %v", refused, hash, c.Rollout() == nil || len(c.Rollout().Finalizers) == 0)
	}
}

func TestAWorkloadIsScaledDownBesideASplitThatMakesNothingStable(t *testing.T) {
	r := shop(t, withIngress, "workloadRef: {apiVersion: apps/v1, kind: Deployment, name: old, scaleDown: onsuccess}")
	d := &appsv1.Deployment{ObjectMeta: metav1.ObjectMeta{Name: "old"}, Spec: appsv1.DeploymentSpec{Replicas: ptr.To[int32](4), Selector: r.Spec.Selector, Template: *r.Spec.Template}}
	r.Spec.Template = nil
	c := cluster{model.New(r, spec.Options{}), t}
	c.StartDelay = func() time.Duration { return time.Second }
	c.Put(kinds.Deployment, d)
	c.Settle()
	d = d.DeepCopy()
	d.Spec.Template.Spec.Containers[0].Image = "v2"
	c.Put(kinds.Deployment, d)
	c.apply("traffic: [{revision: 1, weight: 1}, {revision: 2, weight: 1}]")
	c.Run(time.Hour)
	c.expect("v1 2 at 50.0%, v2 2 at 50.0%")
	if pods := *c.Get(kinds.Deployment, "old").(*appsv1.Deployment).Spec.Replicas; pods != 0 {
		t.Errorf("the Deployment keeps %d pods", pods)
	}
}

func TestTheWorkloadIsASecondOwnerOnlyWhileItIsScaledDown(t *testing.T) {
	c, _ := withWorkload(t)
	expect := func(owners int, witness bool) {
		t.Helper()
		name := c.replicaSet("v1").Name
		for _, child := range []k8s.Object{c.Get(kinds.ReplicaSet, name), c.Get(kinds.Service, name), c.Get(ingress.Kind, "shop")} {
			if len(child.GetOwnerReferences()) != owners {
				t.Errorf("the %T has the owners %v", child, child.GetOwnerReferences())
			}
		}
		if got := c.Get(kinds.Service, names.Witness("shop")) != nil; got != witness {
			t.Errorf("there is a witness: %t", got)
		}
	}
	expect(2, true)
	c.Restore()
	c.Settle()
	expect(2, true)
	c.apply("workloadRef: {scaleDown: never}")
	expect(1, false)
}

func TestAHandBackLetsSubsetsSelectTheWorkloadsPods(t *testing.T) {
	const subsets = "trafficRouting: {istio: {virtualService: {name: shop}, destinationRule: {name: shop, stableSubsetName: old, canarySubsetName: new}}}"
	c, _ := withWorkload(t, steps("{setWeight: 50}, {pause: {}}", subsets))
	c.edit(func(r *v1alpha1.Rollout) { r.DeletionTimestamp = &metav1.Time{Time: c.Now} })
	c.Run(time.Hour)
	if routes := c.Routes(); len(c.Rollout().Finalizers) > 0 || routes.Subsets["old"]+routes.Subsets["new"] != "" || routes.Split["old"] != traffic.Full {
		t.Errorf("the route has %+v, and the Rollout the finalizers %v", routes.Observed, c.Rollout().Finalizers)
	}
}
