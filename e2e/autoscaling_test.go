package e2e

import (
	"fmt"
	"strings"
	"testing"
	"time"

	autoscalingv2 "k8s.io/api/autoscaling/v2"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/e2e/sandbox"
)

const (
	// cpuOnTarget is the use, in cores, that the examples' autoscalers aim at.
	cpuOnTarget = 0.05
	quickReset  = "autoscaler: {prescaling: {resetDelaySeconds: 2}}"
)

// simulateWork makes each revision's pods share the work of its weight. All requests would keep so many pods of a version on target.
func (r *rollout) simulateWork(podsNeeded sizes) {
	sharedMetrics.Set(r.namespace, "cpu", func(query sandbox.MetricQuery) float64 {
		version := query.Pod.Labels[v1alpha1.VersionLabel]
		return cpuOnTarget * float64(podsNeeded[version]) * weightsOf(r.latestStatus())[version] / 100 / float64(max(1, query.ReadyPods))
	})
}

func (r *rollout) waitForAutoscaler(name, what string, test func(*autoscalingv2.HorizontalPodAutoscaler) bool) {
	r.Helper()
	r.eventually(func() error {
		autoscaler, err := r.Client.AutoscalingV2().HorizontalPodAutoscalers(r.namespace).Get(r.ctx, name, metav1.GetOptions{})
		if err != nil {
			return err
		}
		return unless(test(autoscaler), "want %s, but the autoscaler has the minimum %d and %v", what, *autoscaler.Spec.MinReplicas, autoscaler.Status)
	})
}

func (r *rollout) waitForMinimum(version string, pods int32) {
	r.Helper()
	r.waitForAutoscaler(r.replicaSet(version).Name, fmt.Sprint("the minimum ", pods), func(a *autoscalingv2.HorizontalPodAutoscaler) bool {
		return *a.Spec.MinReplicas == pods
	})
}

func (r *rollout) waitForReadyPods(version string, least, most int32) {
	r.Helper()
	r.waitFor(fmt.Sprintf("%d to %d pods of %s", least, most, version), func(s v1alpha1.RolloutStatus) bool {
		revision := revisionOf(s, version)
		return revision.ReadyReplicas >= least && revision.Replicas <= most
	})
}

func TestOutsideAutoscalerDoesNotRunAway(t *testing.T) {
	t.Parallel()
	for name, metric := range map[string]string{
		"Utilization":  `{type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 50}}}`,
		"Value":        `{type: External, external: {metric: {name: queue}, target: {type: Value, value: 100}}}`,
		"AverageValue": `{type: External, external: {metric: {name: queue}, target: {type: AverageValue, averageValue: 10}}}`,
	} {
		t.Run(name, func(t *testing.T) {
			e := newEnv(t)
			r := e.rolloutFromExample("outside-autoscaler.yaml", quick, replicas(10))
			e.patch("horizontalpodautoscalers", "shop", "spec: {metrics: ["+metric+"]}")
			r.simulateWork(sizes{"v1": 10, "v2": 10})
			sharedMetrics.Set(e.namespace, "queue", func(sandbox.MetricQuery) float64 { return 100 })
			r.waitForAutoscaler("shop", "a reading", func(a *autoscalingv2.HorizontalPodAutoscaler) bool { return a.Status.DesiredReplicas == 10 })

			r.setImage("v2")
			for _, step := range []int{1, 3} {
				r.waitForPause(step)
				e.consistently(4*time.Second, func() error {
					pods := *r.get().Spec.Replicas
					return unless(pods >= 9 && pods <= 12, "the autoscaler asks for %d pods", pods)
				})
				r.promote()
			}
			r.waitForStable("v2")

			// It does scale when there is a reason.
			r.simulateWork(sizes{"v2": 15})
			sharedMetrics.Set(e.namespace, "queue", func(sandbox.MetricQuery) float64 { return 150 })
			r.eventually(func() error { return unless(*r.get().Spec.Replicas >= 14, "the autoscaler does not scale the Rollout") })
			e.delete("horizontalpodautoscalers", "shop")
		})
	}
}

func TestPrescalingAsksForWhatTheWeightNeeds(t *testing.T) {
	t.Parallel()
	for most, want := range map[int]int32{30: 12, 10: 10} {
		t.Run(fmt.Sprint("at most ", most), func(t *testing.T) {
			e := newEnv(t)
			sharedMetrics.Set(e.namespace, "cpu", func(sandbox.MetricQuery) float64 { return cpuOnTarget })
			r := e.rolloutFromExample("autoscaler.yaml", quick, quickReset, fmt.Sprintf("autoscaler: {minReplicas: 10, maxReplicas: %d}", most), split("v1: 100"))
			r.startLoad()
			r.setImage("v2")
			r.change(split("v1: 90", "v2: 10"))
			r.waitForWeights(shares{"v1": 90, "v2": 10})
			for _, version := range []string{"v1", "v2"} {
				r.waitForAutoscaler(r.replicaSet(version).Name, "the end of prescaling", func(a *autoscalingv2.HorizontalPodAutoscaler) bool {
					return a.Annotations["ballast.dev/prescaling"] == ""
				})
			}

			held := e.Kubelet.Hold(e.namespace, ofVersion("v1"))
			for _, again := range []string{"v1: 100", "v1: 1", "stable: 100"} {
				r.change(split(again))
				r.waitFor("the request to be seen", func(s v1alpha1.RolloutStatus) bool { return revisionOf(s, "v1").DesiredWeight == 100 })
				r.waitForMinimum("v1", want)
			}
			held.Release()
			r.waitForWeights(shares{"v1": 100})
			r.waitForMinimum("v1", 10)
			if largest := r.largestSize("v1"); largest != want {
				t.Errorf("v1 grew to %d pods, not %d", largest, want)
			}
		})
	}
}

func TestCostlierCanaryGetsMorePods(t *testing.T) {
	r := newEnv(t).rolloutFromExample("autoscaler.yaml", quick)
	r.simulateWork(sizes{"v1": 10, "v2": 15})
	r.startLoad()
	r.setImage("v2")
	r.waitForPause(1)
	r.waitForReadyPods("v2", 11, 13)
	r.expectShares(shares{"v1": 20, "v2": 80})

	r.promote()
	r.waitForStable("v2")
	r.waitForReadyPods("v2", 14, 17)
	r.waitForNames("horizontalpodautoscalers", r.replicaSet("v2").Name)
}

func TestWeightReturnsOnlyAfterTheRevisionHasGrown(t *testing.T) {
	e := newEnv(t)
	r := e.rolloutFromExample("autoscaler.yaml", quick, quickReset, replicas(20), steps(weight(100), hold))
	r.simulateWork(sizes{"v1": 20, "v2": 20})
	r.startLoad()
	r.setImage("v2")
	r.waitForPause(1)
	r.waitForMinimum("v2", 3)
	r.waitForSizes(sizes{"v1": 3, "v2": 20})

	held := e.Kubelet.Hold(e.namespace, ofVersion("v1"))
	r.abort()
	r.waitForMinimum("v1", 20)
	e.eventually(func() error { // the size follows the minimum, by a write of its own
		return unless(*r.replicaSet("v1").Spec.Replicas == 20, "v1 has not been raised to its minimum")
	})
	e.consistently(5*time.Second, func() error {
		v1 := revisionOf(r.get().Status, "v1")
		return unless(v1.Weight <= 15 && *r.replicaSet("v1").Spec.Replicas == 20, "with 3 ready pods, v1 has %+v", v1)
	})
	held.Release()
	r.waitForWeights(shares{"v1": 100})
	r.waitForMinimum("v1", 3)
	r.waitForSizes(sizes{"v1": 20})
}

func TestAutoscalerMetricsNameTheirRevision(t *testing.T) {
	e := newEnv(t)
	r := e.rollout(`autoscaler:
  maxReplicas: 5
  metadata: {annotations: {example.com/weight: $(REVISION_WEIGHT)}}
  behavior: {scaleDown: {selectPolicy: Disabled}}
  metrics: [{type: External, external: {metric: {name: requests, selector: {matchLabels: {backend: $(REVISION_NAME)}}}, target: {type: AverageValue, averageValue: 10}}}]`)
	name := r.replicaSet("v1").Name
	sharedMetrics.Set(e.namespace, "requests", func(query sandbox.MetricQuery) float64 {
		return map[string]float64{"backend=" + name: 40}[query.Selector]
	})
	r.waitForSizes(sizes{"v1": 4})
	r.waitForAutoscaler(name, "its weight and behavior", func(a *autoscalingv2.HorizontalPodAutoscaler) bool {
		return a.Annotations["example.com/weight"] == "100" && *a.Spec.Behavior.ScaleDown.SelectPolicy == autoscalingv2.DisabledPolicySelect
	})
}

func TestKubectlTellsTheTruthWithAnAutoscaler(t *testing.T) {
	e := newEnv(t)
	r := e.rollout(replicas(1), "autoscaler: {minReplicas: 3, maxReplicas: 3}")
	e.eventually(func() error {
		row := e.kubectl("get", "bro", "shop", "--no-headers")
		return unless(strings.Fields(row)[1] == "3", "want 3 as DESIRED, got %s", row)
	})
	if err := e.tryPatch("rollouts", "shop", "spec: {replicas: 5}", "scale"); err == nil || !strings.Contains(err.Error(), "autoscaler.minReplicas") {
		t.Errorf("scaling gave %v", err)
	}
	// A manifest may bring another number along with a release, and may drop the field.
	r.change(replicas(2), image("v2"))
	r.change("replicas: null")
}
