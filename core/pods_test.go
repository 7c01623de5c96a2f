package core_test

import (
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/ballast-rollouts/ballast/core/kinds"
)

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

// A webhook adds its sidecar to the pod, after Ballast has had its turn with the template. Only the user can help that.
func TestTheManualGivesTheRemedyForAnInjectedSidecar(t *testing.T) {
	manual, err := os.ReadFile("../docs/releases.md")
	if err != nil {
		t.Fatal(err)
	}
	if !regexp.MustCompile(`sidecar that a webhook injects gets no sleep[^.]*\.\s+Make it a\s+native sidecar`).Match(manual) {
		t.Error("docs/releases.md does not say that an injected sidecar gets no sleep, and what to do about it")
	}
}
