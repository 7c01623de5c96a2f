package core_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/ballast-rollouts/ballast/controller/model"
	"github.com/ballast-rollouts/ballast/core/kinds"
	"github.com/ballast-rollouts/ballast/core/spec"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic/ingress"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

const takeOver = "takeOver: {serviceName: live, servicePort: 80}"

// takingOver returns a cluster in which a Rollout has just been applied beside three old pods with its labels.
func takingOver(t *testing.T, pieces ...string) cluster {
	c := cluster{model.New(shop(t, append([]string{withIngress, takeOver}, pieces...)...), spec.Options{}), t}
	c.Verifies = true
	c.PutOldPods(map[string]string{"app": "shop"}, 3)
	c.Run(time.Minute)
	return c
}

func (c cluster) expectOldPodsAt(want string) {
	c.t.Helper()
	if got := c.Weights()[v1alpha1.TakenOver].String(); got != want {
		c.t.Fatalf("the old pods have %s, want %s: %s", got, want, c.Rollout().Status.Message)
	}
}

func TestATakeOverIsAReleaseAgainstTheOldPods(t *testing.T) {
	c := takingOver(t, steps(twoPauses))
	c.expect("v1 1 at 20.0%")
	c.expectOldPodsAt("80.0%")
	if got := c.Endpoints("shop-" + v1alpha1.TakenOver); len(got) != 3 || !strings.HasPrefix(got[0], "old") {
		t.Errorf("stable's share goes to %v", got)
	}

	c.must(v1alpha1.VerbAbort)
	for _, happens := range []func(){func() {}, c.LoseStatus, c.Restore, func() { c.Delete(kinds.Service, "live") }} {
		happens()
		c.Run(time.Hour)
		c.expect("")
		c.expectOldPodsAt("100.0%")
	}
	c.must(v1alpha1.VerbRetry)
	c.must(v1alpha1.VerbPromoteFull)
	c.Run(time.Hour)
	c.expect("v1 4 at 100.0%")
	if c.expectPhase(v1alpha1.Healthy, "remove this field"); c.Get(kinds.Service, "shop-"+v1alpha1.TakenOver) != nil {
		t.Error("the Service for the old pods stays")
	}

	c.apply("takeOver: null")
	c.Run(time.Minute)
	if got := c.Get(ingress.Kind, "shop").GetAnnotations()["zalando.org/skipper-predicate"]; c.Rollout().Status.Message != "" || strings.Contains(got, "200") {
		t.Errorf("it ends with %q, and the predicate %q", c.Rollout().Status.Message, got)
	}
}

func TestARollbackReturnsToTheOldPodsWhileTheyRun(t *testing.T) {
	c := takingOver(t)
	c.Run(time.Hour)
	c.expect("v1 4 at 100.0%")
	if refusal := c.send(v1alpha1.Command{Verb: v1alpha1.VerbRollback, To: v1alpha1.TakenOver}); refusal != "" {
		t.Fatal(refusal)
	}
	c.expectOldPodsAt("100.0%")
}

func TestTheGuardWithdrawsATakeOver(t *testing.T) {
	c := takingOver(t, "guard: {}", "template: {spec: {containers: [{name: app, image: bad, ports: [{containerPort: 8080}]}]}}")
	c.RequestsPerSecond, c.Failing = 100, func(image string) bool { return image == "bad" }
	c.Run(time.Minute)
	c.expectPhase(v1alpha1.Degraded, "more errors")
	c.expectOldPodsAt("100.0%")
}

func TestAWrongTakeOverTakesNoRequestUntilItIsMended(t *testing.T) {
	for wrong, want := range map[string]string{
		"takeOver: {serviceName: typo, servicePort: 80}": "spec.takeOver.serviceName",
		"takeOver: {serviceName: live, servicePort: 81}": "spec.takeOver.servicePort",
	} {
		for mended, weight := range map[string]string{takeOver: "v1 1 at 20.0%", "takeOver: null": "v1 4 at 100.0%"} {
			c := takingOver(t, steps(twoPauses), wrong)
			if c.expectPhase(v1alpha1.Degraded, want); c.Routes().Split != nil || len(c.pods("v1")) > 0 {
				t.Errorf("%s: there is a route or a pod", wrong)
			}
			c.apply(mended)
			c.Run(time.Minute)
			c.expect(weight)
		}
	}
}

func TestATakeOverStartsNoPodThatTheOldRouteCouldReach(t *testing.T) {
	c := cluster{model.New(shop(t, withIngress, takeOver, "strategy: {blueGreen: {autoPromotionEnabled: false}}"), spec.Options{}), t}
	c.PutOldPods(map[string]string{"app": "shop"}, 3)
	c.Verifies, c.HoldRouter = true, true
	c.Run(time.Minute)
	c.expect("")
	c.HoldRouter = false
	c.Run(time.Minute)
	c.expect("v1 4")
}

func TestATakeOverLeavesARouteOfTheRolloutsNameAlone(t *testing.T) {
	c := cluster{model.New(shop(t, withIngress, takeOver, steps(twoPauses)), spec.Options{}), t}
	old := &networkingv1.Ingress{ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: "shop"}}
	c.Put(ingress.Kind, old)
	c.PutOldPods(map[string]string{"app": "shop"}, 3)
	c.Run(time.Minute)
	c.expectPhase(v1alpha1.Paused, "at 20.0%")
	if c.Get(ingress.Kind, "shop") != old {
		t.Error("the old Ingress was changed")
	}
	c.must(v1alpha1.VerbPromoteFull)
	c.Delete(ingress.Kind, "shop")
	c.apply("takeOver: null")
	c.release("v2")
	c.Run(time.Hour)
	if c.expectPhase(v1alpha1.Paused, "at 20.0%"); c.Get(ingress.Kind, "shop") != nil {
		t.Error("the route has moved to another object")
	}
}

func TestATakeOverIsPrescaledFromTheOldPods(t *testing.T) {
	c := takingOver(t, "replicas: 1", "autoscaler: {minReplicas: 1, maxReplicas: 20}", steps("{setWeight: 100}, {pause: {}}"))
	if got := fmt.Sprint(len(c.pods("v1")), " ", c.Weights()[c.hash("v1")]); got != "3 100.0%" {
		t.Errorf("got %s", got)
	}
}

func (c cluster) deleteOldPods() {
	c.Delete(kinds.Deployment, "old")
	c.Delete(kinds.Service, "live")
	for _, pod := range c.Pods() {
		if pod.GenerateName == "old" {
			c.Delete(kinds.Pod, pod.Name)
		}
	}
	c.apply("takeOver: null")
}

func TestTheRouteStaysAboveTheOldOneUntilThatHasGone(t *testing.T) {
	for _, predicate := range []string{"", "Weight(100)", "TrafficSegment(0.00, 1.00)"} {
		c := cluster{model.New(shop(t, withIngress, takeOver), spec.Options{}), t}
		old := &networkingv1.Ingress{ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: "old", Annotations: map[string]string{"zalando.org/skipper-predicate": predicate}}}
		old.Spec.Rules = []networkingv1.IngressRule{{Host: "shop.example.org"}}
		old.Spec.Rules[0].HTTP = &networkingv1.HTTPIngressRuleValue{Paths: []networkingv1.HTTPIngressPath{{
			PathType: ptr.To(networkingv1.PathTypeImplementationSpecific), Backend: networkingv1.IngressBackend{Service: &networkingv1.IngressServiceBackend{Name: "live"}},
		}}}
		c.Put(ingress.Kind, old)
		c.PutOldPods(map[string]string{"app": "shop"}, 3)
		raised := func() bool {
			c.Run(time.Hour)
			return strings.Contains(c.Get(ingress.Kind, "shop").GetAnnotations()["zalando.org/skipper-predicate"], "Weight(200)")
		}
		c.Run(time.Hour)
		if c.apply("takeOver: null"); !raised() {
			t.Errorf("the route with %q has its requests back", predicate)
		}
		if c.Delete(ingress.Kind, "old"); raised() {
			t.Errorf("after %q the route never comes down: %s", predicate, c.Rollout().Status.Message)
		}
	}
}

func TestATakeOverWithoutPodsLeavesTheOldOnesAllRequests(t *testing.T) {
	c := takingOver(t, "replicas: 0", steps(twoPauses))
	c.expectOldPodsAt("100.0%")
	c.apply("replicas: 4")
	c.Run(time.Minute)
	c.expect("v1 1 at 20.0%")
	c.apply("replicas: 0")
	c.Run(time.Minute)
	c.expectOldPodsAt("100.0%")
	c.expectPhase(v1alpha1.Paused, "until spec.replicas is above 0")
}

func TestAReplacedCanaryIsNeverTakenForAnOldPod(t *testing.T) {
	c := cluster{model.New(shop(t, withIngress, takeOver, steps(twoPauses), "template: {metadata: {labels: {tier: a}}}"), spec.Options{}), t}
	c.PutOldPods(map[string]string{"app": "shop", "tier": "a"}, 3)
	c.Run(time.Minute)
	c.apply("template: {metadata: {labels: {tier: b}}}")
	c.Run(3 * time.Second)
	if got := c.Endpoints("shop-" + v1alpha1.TakenOver); len(got) != 3 {
		t.Errorf("stable's share goes to %v", got)
	}
}

func TestOldPodsThatHaveGoneAreNoWayBack(t *testing.T) {
	for _, promoted := range []bool{true, false} {
		c := takingOver(t, steps(twoPauses))
		if promoted {
			c.must(v1alpha1.VerbPromoteFull)
		}
		c.deleteOldPods()
		c.Run(3 * time.Second)
		if c.send(v1alpha1.Command{Verb: v1alpha1.VerbRollback, To: v1alpha1.TakenOver}) == "" {
			t.Errorf("promoted %t: a rollback to no pod is accepted", promoted)
		}
		c.Run(time.Hour)
		c.release("v2")
		c.must(v1alpha1.VerbAbort)
		c.Run(time.Hour)
		c.expect("v1 4 at 100.0%")
	}
}

func TestStatusSaysWhatTheOldPodsAreNeededFor(t *testing.T) {
	c := takingOver(t, steps(twoPauses))
	c.expectPhase(v1alpha1.Paused, "an abort has only the 3 old ones")
	c.apply("replicas: 1")
	c.expectPhase(v1alpha1.Paused, "to take the requests of 3 old ones")
	c.must(v1alpha1.VerbPromoteFull)
	c.apply("traffic: [{revision: oldservice, weight: 50}, {revision: stable, weight: 50}]")
	c.Run(time.Minute)
	if c.expectOldPodsAt("50.0%"); strings.Contains(c.Rollout().Status.Message, "delete them") {
		t.Errorf("got %q", c.Rollout().Status.Message)
	}
}

func TestAPausedTakeOverStartsNoPreviewThatTheOldServiceWouldSelect(t *testing.T) {
	c := takingOver(t, "strategy: {blueGreen: {}}", "paused: true")
	if c.expectOldPodsAt("100.0%"); len(c.Endpoints("live")) != 3 {
		t.Errorf("the old Service leads to %v", c.Endpoints("live"))
	}
	c.apply("paused: false")
	c.Run(time.Hour)
	c.expect("v1 4 at 100.0%")
}

func TestTheOldPodsServiceKeepsAPortThatTheRouteHasLeft(t *testing.T) {
	c := takingOver(t, steps(twoPauses))
	c.apply("ingress: {backendPort: 9090}", "template: {spec: {containers: [{name: app, image: v2, ports: [{containerPort: 9090}]}]}}")
	c.Run(time.Hour)
	var got []string
	for _, port := range c.Get(kinds.Service, "shop-"+v1alpha1.TakenOver).(*corev1.Service).Spec.Ports {
		got = append(got, fmt.Sprint(port.Port, " to ", port.TargetPort.IntVal))
	}
	if want := "9090 to 7000, 8080 to 7000"; strings.Join(got, ", ") != want {
		t.Errorf("it has the ports %v, want %s", got, want)
	}
}

func TestATakeOverKeepsItsAcceptedSpecWhileTheLatestReplicaSetCannotBeMade(t *testing.T) {
	c := takingOver(t, steps(twoPauses))
	c.Refuses = func(kind *k8s.Kind, creates bool) bool { return kind == kinds.ReplicaSet && creates }
	c.release("v2")
	c.apply("selector: {matchLabels: {app: typo}}")
	c.must(v1alpha1.VerbAbort)
	c.Run(time.Hour)
	c.expect("")
}
