package e2e

import (
	"fmt"
	"strings"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/e2e/sandbox"
)

// ownFreezes confines the Freezes in some documents to the test's namespace, and gives them its name as a prefix.
func (e *env) ownFreezes(documents string) string {
	return strings.NewReplacer(
		"stage: production", "kubernetes.io/metadata.name: "+e.namespace,
		"kind: Freeze\nmetadata: {name: ", "kind: Freeze\nmetadata: {name: "+e.namespace+"-",
	).Replace(documents)
}

func (e *env) freeze(name, fields string) {
	e.Helper()
	e.apply(e.ownFreezes(fmt.Sprintf("apiVersion: ballast.dev/v1alpha1\nkind: Freeze\nmetadata: {name: %s}\nspec: {namespaceSelector: {matchLabels: {stage: production}}, %s}", name, fields)))
}

func (e *env) thaw(name string) {
	e.Helper()
	e.must(e.ballast.Freezes().Delete(e.ctx, e.namespace+"-"+name, metav1.DeleteOptions{}))
}

func (e *env) waitForFreeze(name string, test func(v1alpha1.FreezeStatus) bool) {
	e.Helper()
	e.eventually(func() error {
		freeze, err := e.ballast.Freezes().Get(e.ctx, e.namespace+"-"+name, metav1.GetOptions{})
		e.must(err)
		return unless(freeze.Status.ObservedGeneration == freeze.Generation && test(freeze.Status), "the Freeze has %+v", freeze.Status)
	})
}

func isActive(status v1alpha1.FreezeStatus) bool { return status.Active }

func TestAFreezeHoldsAReleaseAndLeavesTheWayBackOpen(t *testing.T) {
	e := newEnv(t)
	r := e.rollout(onRouteGroup, steps(weight(20), hold))
	r.startLoad()
	r.setImage("v2")
	r.waitForPause(1)

	e.freeze("incident", "reason: the database")
	r.waitForMessage("incident until further notice: the database")
	r.startVerb("promote shop").expect(1, "frozen by")
	r.promote()
	r.change(replicas(6))
	r.waitForSizes(sizes{"v1": 6, "v2": 2})
	r.expectShares(shares{"v1": 80, "v2": 20})
	r.cli("abort shop")
	r.waitForShares(sandbox.Load{}, shares{"v1": 100})
	r.expectNever("more than its weight", func(s v1alpha1.RolloutStatus) bool { return weightsOf(s)["v2"] > 20 })

	// A schedule that does not parse holds, and the end of a Freeze needs no event.
	e.freeze("incident", "schedules: [{cron: Fridays, duration: 1h}]")
	r.setImage("v3")
	r.waitForMessage(`spec.schedules[0].cron: Invalid value: "Fridays"`)
	e.waitForFreeze("incident", func(s v1alpha1.FreezeStatus) bool { return s.Active && strings.Contains(s.Problem, "Fridays") })
	status := r.startVerb("status shop --until paused")
	status.waitForOutput("the new template waits")
	until := time.Now().Add(3 * time.Second).Truncate(time.Second)
	e.freeze("incident", "until: "+until.Format(time.RFC3339))
	status.expect(0)
	if releases := r.waitForWeights(shares{"v1": 80, "v3": 20}).Releases; releases[len(releases)-1].StartedAt.Time.Before(until) {
		e.Errorf("the release began before %s: %+v", until, releases)
	}
	e.waitForFreeze("incident", func(s v1alpha1.FreezeStatus) bool { return !s.Active })
}

func TestAPersonPassesTheFreezesOfTheExampleForOneRelease(t *testing.T) {
	e, example := newEnvFor(t, "freeze.yaml")
	r := e.applyRollout(example, quick)
	r.waitForHealthy()
	e.waitForFreeze("weekend", func(s v1alpha1.FreezeStatus) bool { return s.Problem == "" && (s.Until == nil) != (s.Next == nil) })
	e.thaw("weekend") // or it might begin after the pass
	e.waitForFreeze("sale", isActive)
	if table := e.kubectl("get", "freeze", e.namespace+"-sale"); !strings.Contains(table, "2099-12-01T00:00:00Z") {
		e.Errorf("kubectl shows\n%s", table)
	}
	load := r.startLoad()

	r.cli("set image shop app=shop:v9", "the release waits for the Freeze "+e.namespace+"-sale until 2099-12-01T00:00:00Z: the big sale")
	r.setImage("v2")
	r.waitForMessage("sale until 2099-12-01T00:00:00Z: the big sale")
	r.startVerb("pass-freeze shop").expect(1, "needs a reason")
	r.startVerb("pass-freeze shop --reason prices --revision v1").expect(1, "is not that of v1")
	if sets := r.replicaSets(); len(sets) > 1 || load.answeredBy("v2") > 0 {
		e.Fatalf("%d revisions during the Freeze", len(sets))
	}
	r.cli("pass-freeze shop --reason prices --revision shop:v2", "has passed the Freeze")
	r.waitForPause(1)
	r.cli("promote shop")
	r.waitForStable("v2")
	r.cli("history shop", "let through a Freeze by admin: prices")
	r.waitForEvent("(cause: person, user: admin, reason: prices)")

	r.setImage("v3")
	r.waitForMessage("the new template waits")
	r.cli("rollback shop")
	r.waitForShares(sandbox.Load{}, shares{"v1": 100})
	e.kubectl("label", "rollouts.ballast.dev", "shop", "team-")
	r.waitForWeights(shares{"v1": 80, "v3": 20})
}

func TestAControllerForOneNamespaceObeysFreezesAsItsLabelsChange(t *testing.T) {
	e := newEnv(t)
	kubeconfig := e.installInNamespace()
	first := e.startControllerAs(kubeconfig, e.skippers)
	r := e.rollout(steps(weight(20), hold))
	e.apply(fmt.Sprintf("{apiVersion: ballast.dev/v1alpha1, kind: Freeze, metadata: {name: %[1]s}, spec: {namespaceSelector: {matchLabels: {frozen: %[1]s}}}}", e.namespace))
	r.setImage("v2")
	r.waitForPause(1)

	e.kubectl("label", "namespace", e.namespace, "frozen="+e.namespace)
	r.waitForMessage("frozen by " + e.namespace)
	first.Kill()
	r.setImage("v3")
	e.startControllerAs(kubeconfig, e.skippers)
	r.waitForMessage("the new template waits")
	if sets := r.replicaSets(); len(sets) != 2 {
		e.Errorf("%d revisions after the restart", len(sets))
	}
	e.kubectl("label", "namespace", e.namespace, "frozen-")
	r.waitForWeights(shares{"v1": 80, "v3": 20})
}
