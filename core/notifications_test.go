package core_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

// expectTold compares what has been told since the last call with text such as "Started v2, Waiting v2".
func (c cluster) expectTold(want string) {
	c.t.Helper()
	var told []string
	for _, n := range c.Notifications {
		told = append(told, strings.TrimSpace(fmt.Sprint(n.Type, " ", strings.Join(n.Images, " "), " ", n.User)))
	}
	if got := strings.Join(told, ", "); got != want {
		c.t.Fatalf("got  %s\nwant %s\nstatus: %s", got, want, c.Rollout().Status.Message)
	}
	c.Notifications = nil
}

func TestWhatIsToldAfterAPause(t *testing.T) {
	const wrong = "selector: {matchLabels: {app: typo}}"
	verbs := func(list ...v1alpha1.Verb) func(cluster) {
		return func(c cluster) {
			for _, verb := range list {
				c.must(verb)
			}
		}
	}
	edits := func(list ...string) func(cluster) {
		return func(c cluster) {
			for _, edit := range list {
				c.apply(edit)
			}
		}
	}
	for name, test := range map[string]struct {
		happens func(cluster)
		want    string
	}{
		"nothing":                        {verbs(), ""},
		"promotes":                       {verbs(v1alpha1.VerbPromote, v1alpha1.VerbPromote), "Waiting v2, Promoted v2 oncall"},
		"a full promotion":               {verbs(v1alpha1.VerbPromoteFull), "Promoted v2 oncall"},
		"an abort and a retry":           {verbs(v1alpha1.VerbAbort, v1alpha1.VerbRetry), "Aborted v2 oncall, Started v2 oncall, Waiting v2"},
		"a rollback":                     {verbs(v1alpha1.VerbRollback), "RolledBack v1 oncall"},
		"a rollback after the promotion": {verbs(v1alpha1.VerbPromoteFull, v1alpha1.VerbRollback), "Promoted v2 oncall, RolledBack v1 oncall"},
		"an abort under an invalid spec": {func(c cluster) { c.apply(wrong); c.abort() }, "Aborted v2"},
		"another template":               {func(c cluster) { c.release("v3") }, "Started v3, Waiting v3"},
		"stable's template":              {func(c cluster) { c.release("v1") }, "Aborted v2"},
		"that after an abort":            {func(c cluster) { c.abort(); c.release("v1") }, "Aborted v2"},
		"a spec that is wrong a while":   {edits(wrong, "selector: {matchLabels: {app: shop}}"), ""},
		"a pause by hand":                {edits("paused: true", "paused: false"), ""},
		"scaling":                        {edits("replicas: 20"), ""},
		"new receivers":                  {edits("notifications: [{type: slack, secretName: missing}]"), ""},
		"new steps":                      {edits(steps("{setWeight: 30}, {pause: {}}")), "Waiting v2"},
		"a failover":                     {func(c cluster) { c.setReady("v2", 0); c.setReady("v2", 2) }, ""},
		"weights by hand": {edits(
			"traffic: [{revision: 1, weight: 70}, {revision: 2, weight: 30}]", "traffic: [{revision: 1, weight: 10}, {revision: 2, weight: 90}]", "traffic: [{revision: 2, weight: 100}]",
		), "Waiting v2, Promoted v2"},
		"an upgrade": {func(c cluster) {
			c.edit(func(r *v1alpha1.Rollout) { r.Status.LastWaitedAt, r.Status.Releases = "", nil })
		}, ""},
		"a restore, which starts the steps again": {func(c cluster) { c.Restore() }, "Waiting v2"},
		"a lost status under an invalid spec": {func(c cluster) {
			c.apply(wrong)
			c.LoseStatus()
			c.Settle()
			c.apply("selector: {matchLabels: {app: shop}}")
		}, "Waiting v2"},
		"a restore after an abort":    {func(c cluster) { c.abort(); c.Restore() }, "Aborted v2"},
		"a restore after a promotion": {func(c cluster) { c.must(v1alpha1.VerbPromoteFull); c.Restore() }, "Promoted v2 oncall"},
		"a restore after a rollback":  {func(c cluster) { c.must(v1alpha1.VerbRollback); c.Restore() }, "RolledBack v1 oncall"},
	} {
		t.Run(name, func(t *testing.T) {
			c := running(t, withIngress, "replicas: 10", steps(twoPauses))
			c.expectTold("")
			c.release("v2")
			c.expectTold("Started v2, Waiting v2")
			test.happens(c)
			c.Run(time.Hour)
			c.expectTold(test.want)
		})
	}
}

func TestOnlyAWaitThatAPersonMustEndIsTold(t *testing.T) {
	for strategy, want := range map[string]string{
		steps(""): "Started v2, Promoted v2",
		steps("{setWeight: 20}, {pause: {duration: 5m}}"):                                           "Started v2, Promoted v2",
		"strategy: {blueGreen: {autoPromotionSeconds: 30}}":                                         "Started v2, Promoted v2",
		"strategy: {blueGreen: {autoPromotionEnabled: false}}":                                      "Started v2, Waiting v2",
		"strategy: {batches: {numBatches: 2, batchPartition: 0}}":                                   "Started v2, Waiting v2",
		"{guard: {}, " + steps("{setWeight: 20}, {pause: {duration: 10m}}, {setWeight: 100}") + "}": "Started v2, Waiting v2",
	} {
		t.Run(strategy, func(t *testing.T) {
			c := running(t, withIngress)
			c.Verifies = true
			c.apply(strategy)
			c.release("v2")
			c.Run(time.Hour)
			c.expectTold(want)
		})
	}
}

func TestTheFirstReleaseOfATakeOverIsTold(t *testing.T) {
	c := takingOver(t, steps(twoPauses))
	c.must(v1alpha1.VerbPromoteFull)
	c.Run(time.Hour)
	c.expectTold("Started v1, Waiting v1, Promoted v1 oncall")
}

func TestAnAbortIsToldWithItsWeightsAndEvidence(t *testing.T) {
	c := guarded(t, steps(twoPauses))
	c.RequestsPerSecond = 100
	c.release("bad")
	c.Run(time.Hour)
	n := c.Notifications[len(c.Notifications)-1]
	c.expectTold("Started bad, Aborted bad")
	if n.By != v1alpha1.ByGuard || !strings.Contains(n.Message, "more errors") || len(n.Weights) != 2 || n.Weights[1].Revision != n.Revision || n.Weights[1].Weight != 20 {
		t.Errorf("got %s", k8s.JSON(n))
	}
	if g := n.Guard; g == nil || g.Verdict != v1alpha1.GuardFailed || g.Canary.Errors == 0 || g.Stable.Requests == 0 {
		t.Errorf("got the evidence %+v", g)
	}
}

func TestAPersonsAbortIsToldWithTheWeightsThatItEnds(t *testing.T) {
	for _, verb := range []v1alpha1.Verb{v1alpha1.VerbAbort, v1alpha1.VerbRollback} {
		c := running(t, withIngress, steps(twoPauses))
		c.release("v2")
		c.must(verb)
		if n := c.Notifications[len(c.Notifications)-1]; n.Reason != "why not" || len(n.Weights) != 2 || n.Weights[0].Weight != 80 || n.Weights[1].Weight != 20 {
			t.Errorf("%s: got %s", verb, k8s.JSON(n))
		}
	}
}

func TestAnEditOfTheReceiversChangesNoChild(t *testing.T) {
	c := running(t, withIngress, steps(twoPauses))
	c.release("v2")
	position, replicaSet := c.Rollout().Status.Position(), c.replicaSet("v2")
	c.apply("notifications: [{type: slack, secretName: missing}]")
	if now := c.Rollout().Status.Position(); now != position || c.replicaSet("v2") != replicaSet {
		t.Errorf("the release went from %s to %s, or its ReplicaSet was written", position, now)
	}
}
