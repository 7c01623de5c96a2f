package core_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/yaml"

	"github.com/ballast-rollouts/ballast/controller/model"
	"github.com/ballast-rollouts/ballast/core/event"
	"github.com/ballast-rollouts/ballast/core/kinds"
	"github.com/ballast-rollouts/ballast/core/spec"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

const quarterThenHalf = "{setWeight: 25}, {pause: {}}, {setWeight: 50}, {pause: {}}"

// freeze makes a new Freeze. The model's clock starts on 2030-01-01, a Tuesday, and a running Rollout is an hour old.
func (c cluster) freeze(name, spec string) {
	c.t.Helper()
	freeze := &v1alpha1.Freeze{ObjectMeta: metav1.ObjectMeta{Name: name, UID: types.UID(fmt.Sprint(name, len(c.Events)))}}
	if err := yaml.UnmarshalStrict([]byte(spec), &freeze.Spec); err != nil {
		c.t.Fatal(err)
	}
	c.Put(kinds.Freeze, freeze)
	c.Settle()
}

func (c cluster) expectRefusal(verb v1alpha1.Verb, want string) {
	c.t.Helper()
	if refusal := c.send(v1alpha1.Command{Verb: verb}); !strings.Contains(refusal, want) {
		c.t.Fatalf("%s is answered with %q, want %q in it", verb, refusal, want)
	}
}

func TestAFreezeKeepsANewTemplateOutUntilItEnds(t *testing.T) {
	c := running(t, withIngress, steps(quarterThenHalf))
	c.freeze("short", `{reason: lunch, until: "2030-01-01T02:00:00Z"}`)
	c.freeze("sale", `{reason: the sale, schedules: [{cron: "0 0 * * TUE", duration: 4h, timeZone: Europe/Berlin}]}`)
	c.expectPhase(v1alpha1.Healthy, "")
	c.release("v2")
	c.expectPhase(v1alpha1.Paused, "frozen by sale until 2030-01-01T03:00:00Z: the sale; the new template waits")
	c.Run(2*time.Hour - time.Second)
	c.expect("v1 4 at 100.0%")
	c.Run(time.Second)
	c.expect("v1 4 at 75.0%, v2 1 at 25.0%")
	if frozen := c.Rollout().Status.Freeze; frozen != nil {
		t.Errorf("status still has %+v", frozen)
	}
}

func TestAFreezeBeginsOnTimeInTheMiddleOfARelease(t *testing.T) {
	c := running(t, withIngress, steps("{setWeight: 25}, {pause: {duration: 1h}}"))
	c.freeze("later", `{from: "2030-01-01T01:30:00Z"}`)
	c.release("v2")
	c.Run(30 * time.Minute)
	c.expectPhase(v1alpha1.Paused, "frozen by later until further notice")
	c.Run(24 * time.Hour)
	c.expect("v1 4 at 75.0%, v2 1 at 25.0%")
}

func TestWhatGoesOnDuringAFreeze(t *testing.T) {
	for name, test := range map[string]struct {
		do   func(cluster)
		want string
	}{
		"scaling":           {func(c cluster) { c.apply("replicas: 8") }, "v2 8 at 75.0%, v3 2 at 25.0%"},
		"failover":          {func(c cluster) { c.setReady("v3", 0) }, "v2 4 at 100.0%, v3 1"},
		"abort":             {func(c cluster) { c.must(v1alpha1.VerbAbort) }, "v2 4 at 100.0%"},
		"stable's template": {func(c cluster) { c.release("v2") }, "v2 4 at 100.0%"},
		"rollback": {func(c cluster) {
			c.send(v1alpha1.Command{Verb: v1alpha1.VerbRollback, To: c.Rollout().Status.PreviousStableRS})
		}, "v1 4 at 100.0%"},
		"no promote":         {func(c cluster) { c.expectRefusal(v1alpha1.VerbPromote, "frozen by all") }, "v2 4 at 75.0%, v3 1 at 25.0%"},
		"no full promotion":  {func(c cluster) { c.expectRefusal(v1alpha1.VerbPromoteFull, "frozen by all") }, "v2 4 at 75.0%, v3 1 at 25.0%"},
		"no weight by hand":  {func(c cluster) { c.apply("traffic: [{revision: latest, weight: 100}]") }, "v2 4 at 75.0%, v3 1 at 25.0%"},
		"no earlier version": {func(c cluster) { c.release("v1") }, "v2 4 at 75.0%, v3 1 at 25.0%"},
		"no retry": {func(c cluster) {
			c.abort()
			c.expectRefusal(v1alpha1.VerbRetry, "frozen by all")
		}, "v2 4 at 100.0%"},
	} {
		t.Run(name, func(t *testing.T) {
			c := running(t, withIngress, steps(quarterThenHalf))
			c.release("v2")
			c.must(v1alpha1.VerbPromoteFull)
			c.Run(time.Hour)
			c.release("v3")
			c.freeze("all", "{}")
			test.do(c)
			c.Run(time.Hour)
			c.expect(test.want)
		})
	}
}

func TestAFreezeHoldsAWeightForAnEarlierRevision(t *testing.T) {
	c := running(t, withIngress)
	c.release("v2")
	c.Run(time.Hour)
	c.freeze("all", "{}")
	c.apply("traffic: [{revision: 1, weight: 50}, {revision: stable, weight: 50}]")
	c.Run(time.Hour)
	c.expect("v2 4 at 100.0%")
	c.must(v1alpha1.VerbPassFreeze)
	c.Run(time.Hour)
	c.expect("v1 2 at 50.0%, v2 4 at 50.0%")
}

func TestAPassIsForOneReleaseAndTheFreezesThatHeldIt(t *testing.T) {
	c := running(t, withIngress, steps(quarterThenHalf))
	c.freeze("sale", "{}")
	c.expectRefusal(v1alpha1.VerbPassFreeze, "no Freeze holds")
	c.release("v2")
	if refusal := c.send(v1alpha1.Command{Verb: v1alpha1.VerbPassFreeze, To: "other"}); !strings.Contains(refusal, "another template") {
		t.Fatalf("a pass for another template is answered with %q", refusal)
	}
	c.must(v1alpha1.VerbPassFreeze)
	c.expect("v1 4 at 75.0%, v2 1 at 25.0%")

	c.freeze("incident", "{}")
	c.expectRefusal(v1alpha1.VerbPromote, "frozen by incident")
	c.Delete(kinds.Freeze, "incident")
	c.must(v1alpha1.VerbPromoteFull)
	c.Run(time.Hour)
	c.expectPhase(v1alpha1.Healthy, "")

	status := c.Rollout().Status
	want := v1alpha1.Origin{By: v1alpha1.ByPerson, User: "oncall", Reason: "why not"}
	if got := status.Releases[len(status.Releases)-1].PassedFreeze; got != want || status.FreezePass != nil {
		t.Errorf("the release has recorded %+v, and the pass is %+v", got, status.FreezePass)
	}
	if !slices.ContainsFunc(c.Events, func(e event.Event) bool { return e.Reason == "FreezePassed" && strings.Contains(e.Message, "why not") }) {
		t.Errorf("no event tells of the pass: %v", c.Events)
	}
	c.release("v3")
	c.expect("v2 4 at 100.0%")
}

func TestAPassIsLostWithStatus(t *testing.T) {
	c := running(t, withIngress, steps(quarterThenHalf))
	c.freeze("sale", "{}")
	c.release("v2")
	c.must(v1alpha1.VerbPassFreeze)
	c.Restore()
	c.Run(time.Hour)
	c.expect("v1 4 at 75.0%, v2 1 at 25.0%")
	c.expectPhase(v1alpha1.Paused, "frozen by sale")
}

func TestAFixWaitsBehindAFreezeAfterAnAbort(t *testing.T) {
	c := running(t, withIngress, steps(quarterThenHalf))
	c.release("v2")
	c.freeze("sale", "{}")
	c.abort()
	c.expectPhase(v1alpha1.Degraded, "aborted")
	c.release("v3")
	c.expectPhase(v1alpha1.Paused, "the new template waits")
}

func TestWhomAFreezeSelects(t *testing.T) {
	const team, prod = "selector: {matchLabels: {team: %s}}", "namespaceSelector: {matchLabels: {stage: %s}}"
	for spec, want := range map[string]bool{
		fmt.Sprintf(team, "web"):                        true,
		fmt.Sprintf(team, "data"):                       false,
		fmt.Sprintf(prod, "prod"):                       true,
		fmt.Sprintf(prod, "test"):                       false,
		fmt.Sprintf(team+"\n"+prod, "web", "test"):      false,
		"selector: {matchLabels: {app: shop}}":          false, // that is the pods' label
		"schedules: [{cron: on Fridays, duration: 1h}]": true,
	} {
		c := running(t, withIngress, steps(quarterThenHalf))
		c.Put(kinds.Namespace, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: "default", Labels: map[string]string{"stage": "prod"}}})
		c.edit(func(r *v1alpha1.Rollout) { r.Labels = map[string]string{"team": "web"} })
		c.freeze("some", spec)
		if c.release("v2"); c.exposed() == want {
			t.Errorf("%q: held is %t: %s", spec, !want, c.Rollout().Status.Message)
		}
	}
}

func TestFreezesThatCannotBeReadHold(t *testing.T) {
	c := running(t, withIngress, steps(quarterThenHalf))
	c.FreezesProblem = errors.New("the controller may not list freezes")
	c.release("v2")
	c.expectPhase(v1alpha1.Paused, "may not list freezes")
	c.FreezesProblem = nil
	c.Run(time.Minute)
	c.expect("v1 4 at 75.0%, v2 1 at 25.0%")
}

func TestAFreezeThatNeedsTheNamespacesLabelsHoldsWithoutThemButOnlyAtItsTimes(t *testing.T) {
	const selects = "namespaceSelector: {matchLabels: {stage: prod}}"
	c := running(t, withIngress, steps(quarterThenHalf))
	c.NamespacesProblem = errors.New("the controller may not list namespaces")
	c.freeze("a-past-one", `{until: "2029-01-01T00:00:00Z", `+selects+"}")
	c.release("v2")
	c.expectPhase(v1alpha1.Paused, "promote to go on")

	c.freeze("b-sale", "{"+selects+"}")
	c.expectPhase(v1alpha1.Paused, "frozen by b-sale until further notice; mend this: spec.namespaceSelector: Invalid value: the controller may not list namespaces")
	c.must(v1alpha1.VerbPassFreeze)
	c.freeze("c-incident", "{}")
	c.expectRefusal(v1alpha1.VerbPromote, "frozen by c-incident")
}

func TestWeightsByHandComeBackAfterAFailoverDuringAFreeze(t *testing.T) {
	for _, dead := range []string{"v1", "v2"} {
		for _, stable := range []string{"v1", "v2"} {
			t.Run(dead+" fails, and stable is "+stable, func(t *testing.T) {
				c := running(t, withIngress, steps(quarterThenHalf))
				if c.release("v2"); stable == "v2" {
					c.must(v1alpha1.VerbPromoteFull)
				}
				c.apply("traffic: [{revision: 1, weight: 50}, {revision: 2, weight: 50}]")
				c.Run(time.Hour)
				c.freeze("all", "{}")
				c.setReady(dead, 0)
				c.Run(time.Hour)
				if weights := c.Weights(); len(weights) != 1 {
					t.Fatalf("there is no failover: %v", weights)
				}
				c.setReady(dead, 4)
				c.Run(time.Hour)
				c.expect(map[string]string{"v1": "v1 4 at 50.0%, v2 2 at 50.0%", "v2": "v1 2 at 50.0%, v2 4 at 50.0%"}[stable])
			})
		}
	}
}

func TestAFreezeThatBeginsDuringAFailoverDoesNotKeepIt(t *testing.T) {
	c := running(t, withIngress, steps(quarterThenHalf))
	c.release("v2")
	c.apply("traffic: [{revision: stable, weight: 75}, {revision: latest, weight: 25}]")
	c.setReady("v1", 0)
	c.freeze("all", "{}")
	c.setReady("v1", 4)
	c.Run(time.Hour)
	c.expect("v1 4 at 75.0%, v2 1 at 25.0%")
}

func TestAFreezeHoldsATakeOver(t *testing.T) {
	for _, strategy := range []string{steps(""), "strategy: {blueGreen: {}}"} {
		c := cluster{model.New(shop(t, withIngress, takeOver, strategy), spec.Options{}), t}
		c.Verifies = true
		c.PutOldPods(map[string]string{"app": "shop"}, 3)
		c.freeze("all", "{}")
		c.Run(time.Hour)
		c.expectOldPodsAt("100.0%")
		c.expectPhase(v1alpha1.Paused, "frozen by all")
		if reached := c.Endpoints("live"); len(reached) != 3 {
			t.Errorf("%s: the old Service leads to %v", strategy, reached)
		}
		c.must(v1alpha1.VerbPassFreeze)
		c.Run(time.Hour)
		c.expect("v1 4 at 100.0%")
	}
}
