package e2e

import (
	"strings"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

// takeOverDeployment returns a Rollout under load that has replaced the pods of the Deployment shop.
func takeOverDeployment(e *env) *rollout {
	example := strings.Replace(e.example("workload-ref.yaml"), "seconds: 10", "seconds: 20", 1)
	r := e.applyRollout(example)
	r.waitForHealthy()
	e.waitForDeployment(0)
	r.startLoadOf(r.expose("shop", "v1"))
	return r
}

func (r *rollout) deleteWith(policy metav1.DeletionPropagation) {
	r.Helper()
	r.must(r.objects("rollouts").Delete(r.ctx, r.name, metav1.DeleteOptions{PropagationPolicy: &policy}))
}

func TestAForegroundDeletionKeepsThePodsUntilTheWorkloadIsBack(t *testing.T) {
	e := newEnv(t)
	r := takeOverDeployment(e)
	held := e.Kubelet.Hold(e.namespace, map[string]string{"app": "shop"})
	r.deleteWith(metav1.DeletePropagationForeground)
	e.eventually(func() error {
		finalizers := r.get().Finalizers
		return unless(len(finalizers) == 1, "the garbage collector has not had its turn: %v", finalizers)
	})
	r.waitForMessage("deleting: waiting for the Deployment shop")
	r.consistently(2*time.Second, func() error { return r.hasSizes(sizes{"v1": 4}) })

	held.Release()
	e.waitForNames("rollouts")
	e.waitForDeployment(4)
	r.waitForSizes(sizes{})
	e.waitForNames("services", "shop")
}

func TestAnOrphaningDeletionLeavesTheChildrenWithNoOwner(t *testing.T) {
	e := newEnv(t)
	r := takeOverDeployment(e)
	r.deleteWith(metav1.DeletePropagationOrphan)
	e.waitForNames("rollouts")
	e.waitForDeployment(4)
	r.consistently(2*time.Second, func() error {
		set := r.replicaSet("v1")
		return unless(*set.Spec.Replicas == 4 && len(set.OwnerReferences) == 0, "it has %d pods and the owners %v", *set.Spec.Replicas, set.OwnerReferences)
	})
}

func TestABackgroundDeletionWhoseFinalizerIsRemovedLeavesNoChild(t *testing.T) {
	e := newEnv(t)
	r := e.applyRollout(e.example("workload-ref.yaml"))
	r.waitForHealthy()
	e.waitForDeployment(0)
	e.Kubelet.Hold(e.namespace, map[string]string{"app": "shop"})
	r.deleteWith(metav1.DeletePropagationBackground)
	r.waitFor("the hand-back", func(s v1alpha1.RolloutStatus) bool { return strings.HasPrefix(s.Message, "deleting") })
	e.patch("rollouts", r.name, "metadata: {finalizers: null}")
	r.waitForSizes(sizes{})
}
