package e2e

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/e2e/sandbox"
)

// waitForRole waits until all of a version's pods have a value in the label role.
func (r *rollout) waitForRole(version, role string) {
	r.Helper()
	r.eventually(func() error {
		roles := map[string]int{}
		for _, pod := range r.pods(version) {
			roles[pod.Labels["role"]]++
		}
		return unless(len(roles) == 1 && roles[role] > 0, "want the role %s, but the pods of %s have %v", role, version, roles)
	})
}

func TestRoleLabelsSurviveFailuresAndRestartNoPod(t *testing.T) {
	e := newEnv(t)
	proxy := e.startFaultyController()
	r := e.rolloutFromExample("pod-roles.yaml", quick, replicas(50), "minReadySeconds: 1")
	r.setImage("v2")
	r.waitForPause(1)
	r.waitForRole("v2", "canary")
	r.waitForRole("v1", "base")
	canaries := r.pods("v2")
	apart := canaries[0].Spec.Affinity.PodAntiAffinity.PreferredDuringSchedulingIgnoredDuringExecution[0]
	if apart.Weight != 100 || apart.PodAffinityTerm.LabelSelector.MatchLabels[v1alpha1.HashLabel] != r.get().Status.StableRS {
		t.Errorf("a canary pod does not avoid the stable ones: %v", apart)
	}

	repair := proxy.FailWrites(0.5, func(request sandbox.APIRequest) bool { return request.Resource == "pods" })
	r.promote()
	r.waitFor("the promotion", func(s v1alpha1.RolloutStatus) bool { return s.StableRS == s.CurrentPodHash })
	for _, pod := range canaries[:5] {
		e.delete("pods", pod.Name)
	}
	e.must(e.controller.Restart())
	r.waitForRole("v2", "base")
	repair()
	r.waitForSizes(sizes{"v2": 50})
	r.waitForRole("v2", "base")

	pods := r.pods("v2")
	if slices.ContainsFunc(canaries[5:], func(pod corev1.Pod) bool { return !slices.Contains(podNames(pods), pod.Name) }) {
		t.Error("relabelling replaced a pod")
	}
	if slices.ContainsFunc(pods, func(pod corev1.Pod) bool { return pod.Annotations["example.com/alerts"] != "page" }) {
		t.Error("a pod lacks stableMetadata")
	}
}

func TestRequiredAntiAffinityIsOnlyForARelease(t *testing.T) {
	r := newEnv(t).rollout(canary("antiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {}}"), steps(weight(50), hold))
	r.setImage("v2")
	status := r.waitForPause(1)
	apart := r.pods("v2")[0].Spec.Affinity.PodAntiAffinity.RequiredDuringSchedulingIgnoredDuringExecution[0]
	if apart.TopologyKey != corev1.LabelHostname || apart.LabelSelector.MatchLabels[v1alpha1.HashLabel] != status.StableRS {
		t.Errorf("a canary pod does not avoid the stable ones: %v", apart)
	}
	r.promote()
	r.waitForStable("v2")
	r.eventually(func() error {
		return unless(r.replicaSet("v2").Spec.Template.Spec.Affinity == nil, "new stable pods would still avoid the old revision")
	})
}

// restart asks for a restart, and returns the wait for its end.
func (r *rollout) restart(versions ...string) (wait func()) {
	r.Helper()
	pods := func() (names []string) {
		for _, version := range versions {
			names = append(names, podNames(r.pods(version))...)
		}
		return names
	}
	old, at := pods(), metav1.Now().Rfc3339Copy()
	r.change(fmt.Sprintf("restartAt: %q", at.UTC().Format(time.RFC3339)))
	return func() {
		r.Helper()
		r.waitFor("the restart to end", func(s v1alpha1.RolloutStatus) bool { return at.Equal(s.RestartedAt) })
		if now := pods(); slices.ContainsFunc(now, func(name string) bool { return slices.Contains(old, name) }) {
			r.Errorf("the pods were %v and are %v", old, now)
		}
	}
}

func TestRestartKeepsEveryRevisionServing(t *testing.T) {
	e := newEnv(t)
	r := e.rolloutFromExample("restart.yaml", quick, "restartAt: null")
	r.startLoad()
	stop := r.expectPods(3, sizes{"v1": 1})
	r.restart("v1")()
	r.waitForSizes(sizes{"v1": 1})
	stop()

	r.change(replicas(2), image("v2"))
	r.waitForPause(1)
	r.waitForSizes(sizes{"v1": 2, "v2": 1})
	r.expectPods(math.MaxInt, sizes{"v1": 2, "v2": 1})
	r.restart("v1", "v2")()
	r.waitForSizes(sizes{"v1": 2, "v2": 1})
	r.waitForPause(1)
}

func TestRestartWaitsForTheDisruptionBudget(t *testing.T) {
	e := newEnv(t)
	r := e.rolloutFromExample("restart.yaml", quick, "restartAt: null")
	e.patch("poddisruptionbudgets", "shop", "spec: {maxUnavailable: 0}")
	r.startLoad()
	r.expectPods(3, sizes{"v1": 1})
	old := r.pods("v1")[0].Name
	waitForRestart := r.restart("v1")
	r.waitForMessage("disruption budget")
	if !slices.Contains(podNames(r.pods("v1")), old) {
		t.Error("the pod was removed against its budget")
	}
	e.patch("poddisruptionbudgets", "shop", "spec: {maxUnavailable: 1}")
	waitForRestart()
}

func (e *env) waitForDeployment(pods int32) {
	e.Helper()
	e.eventually(func() error {
		deployment, err := e.Client.AppsV1().Deployments(e.namespace).Get(e.ctx, "shop", metav1.GetOptions{})
		e.must(err)
		asked, available := *deployment.Spec.Replicas, deployment.Status.AvailableReplicas
		return unless(asked == pods && available == pods, "want %d pods, but the Deployment has %d of %d", pods, available, asked)
	})
}

func TestWorkloadRefTakesADeploymentOverAndGivesItBack(t *testing.T) {
	e := newEnv(t)
	example := strings.Replace(e.example("workload-ref.yaml"), "seconds: 10", "seconds: 20", 1)
	for _, object := range e.decode(example)[:2] {
		e.must(e.applyObject(object))
	}
	e.patch("deployments", "shop", "spec: {replicas: 4}")
	e.waitForDeployment(4)
	r := &rollout{env: e, name: "shop"}
	requests := r.expose("shop", "v1")
	r.startLoadOf(requests)

	held := e.Kubelet.Hold(e.namespace, map[string]string{v1alpha1.RolloutLabel: "shop"})
	e.applyRollout(example)
	_, err := held.ReleaseOne(e.ctx)
	e.must(err)
	e.waitForDeployment(3)
	held.Release()
	e.waitForDeployment(0)
	r.change(replicas(8))
	r.waitForSizes(sizes{"v1": 8})
	e.waitForDeployment(0)

	e.patch("deployments", "shop", `spec: {template: {metadata: {labels: {app.kubernetes.io/version: v2}}, spec: {containers: [
  {name: app, image: "shop:v2", ports: [{containerPort: 18080}], lifecycle: {preStop: {sleep: {seconds: 20}}}}]}}}`)
	r.waitForPause(1)
	r.promote()
	r.waitForStable("v2")

	e.patch("deployments", "shop", "spec: {replicas: 4}")
	e.waitForEvent("ScalingWorkload: Scaling the Deployment shop from 4 to 0")
	e.waitForDeployment(0)

	e.delete("rollouts", "shop")
	e.waitForNames("rollouts")
	e.waitForDeployment(8)
	r.waitForSizes(sizes{})
	r.waitForShares(requests, shares{"v2": 100})
}

func TestWorkloadRefReadsOtherKinds(t *testing.T) {
	const template = `{metadata: {labels: {app: shop, app.kubernetes.io/version: v1}},
  spec: {containers: [{name: app, image: "shop:v1", ports: [{containerPort: 18080}]}]}}`
	e := newEnv(t)
	e.apply(`{apiVersion: v1, kind: PodTemplate, metadata: {name: source}, template: ` + template + `}
---
{apiVersion: apps/v1, kind: ReplicaSet, metadata: {name: source}, spec: {selector: {matchLabels: {app: shop}}, template: ` + template + `}}`)
	for name, ref := range map[string]string{"cart": "kind: PodTemplate", "shop": "kind: ReplicaSet, scaleDown: onsuccess"} {
		r := e.applyRollout(e.manifest(name, "{template: null, selector: null, workloadRef: {name: source, "+ref+"}}"))
		r.waitForHealthy()
		r.expectShares(shares{"v1": 100})
	}
	e.eventually(func() error {
		source, err := e.Client.AppsV1().ReplicaSets(e.namespace).Get(e.ctx, "source", metav1.GetOptions{})
		e.must(err)
		return unless(*source.Spec.Replicas == 0, "the ReplicaSet keeps %d pods", *source.Spec.Replicas)
	})
}
