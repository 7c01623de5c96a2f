package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/e2e/sandbox"
)

func TestRollbackReturnsAllRequestsAndLeavesTheSpec(t *testing.T) {
	onBothRouteKinds(t, func(e *env, route string) {
		r := e.rollout(route, steps(weight(10), hold), canary("scaleDownDelaySeconds: 600"))
		r.startLoad()
		r.setImage("v2")
		r.waitForPause(1)
		r.cli("promote shop --full")
		r.waitForStable("v2")
		r.cli("pause shop")
		before := r.get()

		began := time.Now()
		r.cli("rollback shop --reason wrong-prices", "rolled back to revision 1 (v1)\n")
		if weights := weightsOf(r.get().Status); weights["v1"] != 100 {
			e.Fatalf("the verb has returned at %v", weights)
		}
		e.Logf("the route had all requests back after %s", time.Since(began).Round(time.Millisecond))
		r.waitForShares(sandbox.Load{}, shares{"v1": 100})
		r.waitForEvent("RolloutRolledBack: Rolled back to " + r.replicaSet("v1").Name + " (cause: person, user: admin, reason: wrong-prices)")
		r.cli("rollback shop", "is back on revision 1 (v1) already")
		r.startVerb("status shop").expect(1, "was rolled back by request of admin: wrong-prices")
		if after := r.get(); after.Generation != before.Generation || !after.Status.Abort {
			e.Fatalf("generation %d has become %d, with %s", before.Generation, after.Generation, summary(after.Status))
		}

		// GitOps applies the same template again, and later the reverted one.
		r.change("paused: null", image("v2"))
		r.waitForMessage("rolled back")
		pods := r.pods("v1")
		r.change(image("v1"))
		r.cli("status shop --timeout 2m")
		r.cli("rollback shop", "already")
		r.expectShares(shares{"v1": 100})
		if now := r.pods("v1"); now[0].UID != pods[0].UID {
			e.Error("the reverted template has restarted a pod")
		}
	})
}

func TestRollbackStartsANamedRevisionUnderAnInvalidSpec(t *testing.T) {
	e := newEnv(t)
	r := e.rollout(onRouteGroup)
	for _, version := range []string{"v2", "v3"} {
		r.setImage(version)
		r.waitForStable(version)
	}
	r.waitForSizes(sizes{"v3": 2})
	r.startLoad()
	r.change("selector: {matchLabels: {app: typo}}")

	held := e.Kubelet.Hold(e.namespace, ofVersion("v1"))
	r.cli("rollback shop --to-revision v1", "rolled back to revision 1 (v1); stable has 0.0% so far")
	r.expectShares(shares{"v3": 100})
	held.Release()
	r.waitForWeights(shares{"v1": 100})
	r.waitForShares(sandbox.Load{}, shares{"v1": 100})
}

func TestRollbackGoesOnUnderASpecThatOnlyTheAPIServerRefuses(t *testing.T) {
	e := newEnv(t)
	r := e.rollout("autoscaler: {minReplicas: 2, maxReplicas: 5}")
	r.setImage("v2")
	r.waitForStable("v2")
	r.waitForSizes(sizes{"v2": 2})
	r.startLoad()
	r.change("autoscaler: {metrics: [{type: Resource, resource: {name: cpu, target: {type: Utilization}}}]}")
	r.waitForMessage("must set either a target raw value or a target utilization")

	r.cli("rollback shop")
	r.waitForShares(sandbox.Load{}, shares{"v1": 100})
	r.waitForMinimum("v1", 2)
	r.change("autoscaler: {metrics: null}", image("v1"))
	r.waitForHealthy()
}

func TestTheGuardLetsASlowerStableRevisionReturn(t *testing.T) {
	e := newEnv(t)
	slow := podAnnotation(sandbox.AnnotationLatency, "300ms")
	r := e.rollout(slow, "guard: {minRequests: 30}", steps(weight(50)))
	r.startLoadOf(sandbox.Load{Rate: 20})
	r.change(image("v2"), "template: {metadata: {annotations: null}}")
	r.waitForStable("v2")
	r.cli("undo shop", "rollback skips its steps")
	r.cli("status shop --timeout 2m")
	if guard := r.waitForStable("v1").Guard; guard.Canary.MeanLatencyMillis < 300 {
		e.Errorf("the guard has not seen it to be slower: %+v", guard)
	}
}

func TestACommandThatIsNotDoneFailsAndNeverFires(t *testing.T) {
	e := newEnv(t)
	controller := e.startController()
	r := e.rollout(steps(weight(20), hold, weight(50), hold))
	r.startLoad()
	r.setImage("v2")
	r.waitForPause(1)

	r.change("selector: {matchLabels: {app: typo}}")
	r.startVerb("promote shop").expect(1, "nothing was done", "spec.selector")
	controller.Kill()
	for _, verb := range []string{"promote", "promote --full", "abort", "rollback"} {
		r.startVerb(verb+" shop --timeout 200ms").expect(1, "withdrawn")
	}
	interrupted := r.startVerb("promote shop --timeout 2m")
	r.waitFor("the command", func(s v1alpha1.RolloutStatus) bool { return s.Command != nil })
	e.must(interrupted.process.Process.Signal(os.Interrupt))
	interrupted.expect(1, "withdrawn")

	r.change("selector: {matchLabels: {app: shop}}")
	e.must(controller.Restart())
	if status := r.waitForPhase(v1alpha1.Paused); stepOf(status) != 1 || len(status.Commands) != 1 {
		e.Fatalf("after the commands %+v it has %s", status.Commands, summary(status))
	}

	// A command waits for a controller that comes back in time.
	controller.Kill()
	waiting := r.startVerb("promote shop --timeout 2m --reason tested")
	r.waitFor("the command", func(s v1alpha1.RolloutStatus) bool { return s.Command != nil })
	e.must(controller.Restart())
	waiting.expect(0, "promoted")
	if status := r.get().Status; stepOf(status) < 2 {
		e.Errorf("the verb has returned at %s", summary(status))
	}
	r.waitForEvent("past step 2/4 (cause: person, user: admin, reason: tested)")
}

func TestAWeightSetByHandHidesNothing(t *testing.T) {
	e := newEnv(t)
	r := e.rollout(steps(weight(10), hold), split("v1: 100"))
	r.startLoad()
	r.cli("set image shop app=shop:v2") // which keeps the version label
	r.startVerb("status shop --timeout 2m").expect(1, "spec.traffic holds", "v1 there still means")
	r.expectShares(shares{"v1": 100})

	r.cli("traffic shop 2 75 --reason load-test")
	r.startVerb("status shop --timeout 2m -o json").expect(1, `"outcome": "held"`, `"weight": 75`)
	r.waitForEvent("0.0% to 75.0% (cause: person, user: admin, reason: load-test)")
	r.cli("abort shop")
	r.cli("retry shop", "without spec.traffic")
	r.cli("status shop --until paused --timeout 2m")
	r.expectShares(shares{"v1": 90, "v2": 10})
}

func TestVerbsNeedOnlyTheirOwnRightsAndLeaveNoConflict(t *testing.T) {
	e := newEnv(t)
	manifest := filepath.Join(e.TempDir(), "shop.json")
	apply := func(version string) {
		e.must(os.WriteFile(manifest, []byte(e.manifest("shop", image(version), steps(weight(50), hold))), 0o600))
		e.kubectl("apply", "--server-side", "-f", manifest)
	}
	apply("v1")
	r := &rollout{env: e, name: "shop"}
	r.waitForHealthy()
	apply("v2")
	r.waitForPause(1)

	e.apply(`{apiVersion: v1, kind: ServiceAccount, metadata: {name: ci}}
---
{apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: ci}, rules: [
  {apiGroups: [ballast.dev], resources: [rollouts], verbs: [get, patch]}, {apiGroups: [apps], resources: [replicasets], verbs: [list]}]}
---
{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: ci},
  roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: ci}, subjects: [{kind: ServiceAccount, name: ci}]}`)
	kubeconfig, err := e.ServiceAccountKubeconfig(e.ctx, e.namespace, "ci")
	e.must(err)
	asCI := func(line string) error {
		output, err := exec.CommandContext(e.ctx, ballastProgram, append(strings.Fields(line), "--kubeconfig", kubeconfig, "-n", e.namespace)...).CombinedOutput()
		return unless(err == nil, "%s: %s", line, output)
	}
	e.eventually(func() error { return asCI("pause shop --reason looks-odd") }) // until the role is in force
	r.waitForMessage("spec.paused")
	e.must(asCI("pause shop --reason changes-nothing"))
	r.change("minReadySeconds: 1")
	r.waitForMessage("spec.paused")
	e.must(asCI("undo shop --reason reverted"))
	status := r.waitForWeights(shares{"v1": 100})

	var log []string
	for _, command := range status.Commands {
		log = append(log, fmt.Sprint(command.Verb, " ", strings.TrimPrefix(command.User, "system:serviceaccount:"+e.namespace+":"), " ", command.Reason))
	}
	if got := strings.Join(log, ", "); got != "pause ci looks-odd, undo ci reverted" {
		e.Errorf("the commands are %q", got)
	}
	r.change("paused: null")
	apply("v3")
}
