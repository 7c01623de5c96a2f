package core_test

import (
	"slices"
	"testing"
	"time"

	"github.com/ballast-rollouts/ballast/core/kinds"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

const followsAPI = "follows: [{name: api}]"

func version(name string) string {
	return "template: {metadata: {labels: {app: shop, " + v1alpha1.VersionLabel + ": " + name + "}}}"
}

// pair is two clusters. The follower's has a copy of the leader's Rollout, under the name api.
type pair struct{ leader, follower cluster }

func newPair(t *testing.T, leader string, follower ...string) pair {
	t.Helper()
	p := pair{running(t, withIngress, version("v1"), leader), running(t, append(follower, version("v1"), followsAPI)...)}
	p.sync()
	return p
}

// sync lets the follower see the leader as it is now, and runs it for longer than any drain.
func (p pair) sync() {
	p.follower.put("api", p.leader)
	p.follower.Run(time.Minute)
}

func (c cluster) put(name string, other cluster) {
	rollout := other.Rollout().DeepCopy()
	rollout.Name = name
	c.Put(kinds.Rollout, rollout)
}

func (c cluster) ship(name string) {
	c.edit(func(r *v1alpha1.Rollout) {
		r.Spec.Template.Spec.Containers[0].Image, r.Spec.Template.Labels[v1alpha1.VersionLabel] = name, name
	})
}

func (p pair) leaderDoes(do func(cluster)) {
	do(p.leader)
	p.sync()
}

func (p pair) shipBoth(name string) {
	p.follower.ship(name)
	p.leaderDoes(func(c cluster) { c.ship(name) })
}

func TestAFollowerKeepsStepWithItsLeader(t *testing.T) {
	p := newPair(t, steps(quarterThenHalf+", {setWeight: 100}, {pause: {}}"), withIngress)
	p.follower.ship("v2")
	p.follower.Run(time.Hour)
	p.follower.expect("v1 4 at 100.0%")
	p.follower.expectPhase(v1alpha1.Paused, "api has no release of version v2")

	p.leaderDoes(func(c cluster) { c.ship("v2") })
	p.follower.expect("v1 4 at 75.0%, v2 1 at 25.0%")
	p.follower.expectRefusal(v1alpha1.VerbPromoteFull, "api gives version v2 25.0%")
	p.leaderDoes(cluster.promote)
	p.follower.expect("v1 4 at 50.0%, v2 2 at 50.0%")
	p.leaderDoes(func(c cluster) { c.setReady("v2", 0) })
	p.follower.expect("v1 4 at 100.0%")
	p.leaderDoes(func(c cluster) { c.setReady("v2", 2) })
	p.leaderDoes(cluster.promote)
	p.follower.expect("v1 4, v2 4 at 100.0%")
	p.follower.expectPhase(v1alpha1.Paused, "has yet to make it stable")
	p.leaderDoes(cluster.promote)
	p.follower.expect("v2 4 at 100.0%")
	p.follower.expectPhase(v1alpha1.Healthy, "")
}

func TestHowAFollowerWaitsBehindALeaderAt25(t *testing.T) {
	for name, test := range map[string]struct {
		spec []string
		want string
	}{
		"its own lower step":  {[]string{withIngress, steps("{setWeight: 10}, {pause: {}}")}, "v1 4 at 90.0%, v2 1 at 10.0%"},
		"a higher step":       {[]string{withIngress, steps("{setWeight: 50}")}, "v1 4 at 75.0%, v2 1 at 25.0%"},
		"blue-green":          {[]string{withIngress, "strategy: {blueGreen: {}}"}, "v1 4 at 100.0%, v2 4"},
		"batches":             {[]string{withIngress, "strategy: {batches: {numBatches: 2}}"}, "v1 3 at 75.0%, v2 1 at 25.0%"},
		"an experiment above": {[]string{withIngress, steps("{setWeight: 20}, " + experimentStep)}, "v1 4 at 80.0%, v2 1 at 20.0%"},
		"an experiment below": {[]string{withIngress, steps(experimentStep)}, "v1 4 at 90.0%, v2 1 at 10.0%"},
		"no router":           {nil, "v1 3, v2 1"},
	} {
		t.Run(name, func(t *testing.T) {
			p := newPair(t, steps(quarterThenHalf), test.spec...)
			p.shipBoth("v2")
			p.follower.Run(time.Hour)
			p.follower.expect(test.want)
		})
	}
}

func TestAWeightByHandIsNoWayAhead(t *testing.T) {
	p := newPair(t, steps(quarterThenHalf), withIngress)
	p.shipBoth("v2")
	p.follower.apply("traffic: [{revision: latest, weight: 100}]")
	p.follower.expect("v1 4 at 75.0%, v2 1 at 25.0%")
}

func TestAHeaderRouteWaitsUntilRequestsReachTheLeadersVersion(t *testing.T) {
	p := newPair(t, steps("{pause: {}}, "+headerStep+", {pause: {}}"), withIngress, steps(headerStep+", {pause: {}}"))
	if p.shipBoth("v2"); p.follower.exposed() {
		t.Errorf("ahead of the leader, the routes are %+v", p.follower.Routes())
	}
	if p.leaderDoes(cluster.promote); !p.follower.exposed() {
		t.Errorf("it has no route beside the leader's: %s", p.follower.Rollout().Status.Message)
	}
}

func TestAFollowersPauseCountsOnlyAtItsWeight(t *testing.T) {
	p := newPair(t, steps(quarterThenHalf), withIngress, steps("{setWeight: 25}, {pause: {duration: 1h}}, {setWeight: 10}, {pause: {}}"))
	p.shipBoth("v2")
	p.leaderDoes(func(c cluster) { c.setReady("v2", 0) })
	p.follower.Run(2 * time.Hour)
	p.leaderDoes(func(c cluster) { c.setReady("v2", 1) })
	p.follower.expect("v1 4 at 75.0%, v2 1 at 25.0%")
}

func TestAFollowerAbortsWithItsLeader(t *testing.T) {
	for name, withdraw := range map[string]func(cluster){
		"abort": cluster.abort,
		"rollback": func(c cluster) {
			c.must(v1alpha1.VerbPromoteFull)
			c.must(v1alpha1.VerbRollback)
		},
	} {
		t.Run(name, func(t *testing.T) {
			p := newPair(t, steps(quarterThenHalf), withIngress, steps(quarterThenHalf))
			p.shipBoth("v2")
			p.leaderDoes(withdraw)
			p.follower.expect("v1 4 at 100.0%")
			p.follower.expectPhase(v1alpha1.Degraded, "aborted: api has withdrawn version v2")
			if by := p.follower.Rollout().Status.Origin.By; by != v1alpha1.ByLeader {
				t.Errorf("the cause is %s", by)
			}
			p.follower.expectRefusal(v1alpha1.VerbRetry, "retry that first")
			p.leaderDoes(func(c cluster) { c.must(v1alpha1.VerbRetry) })
			p.follower.must(v1alpha1.VerbRetry)
			p.follower.expect("v1 4 at 75.0%, v2 1 at 25.0%")
		})
	}
}

func TestAFollowerThatBeginsAfterTheAbortRecordsItsRelease(t *testing.T) {
	p := newPair(t, steps(quarterThenHalf), withIngress)
	p.leader.ship("v2")
	p.leaderDoes(cluster.abort)
	p.follower.ship("v2")
	if releases := p.follower.Rollout().Status.Releases; releases[len(releases)-1].Outcome != v1alpha1.Aborted || p.follower.exposed() {
		t.Errorf("the releases are %+v", releases)
	}
}

func TestALateFollowerGoesByTheWayThatItsLeaderHasCome(t *testing.T) {
	for want, history := range map[string][]string{
		"v2 4 at 100.0%": {"v2", "v3", "v4"},
		"v1 4 at 100.0%": {"v2", "v3", "v1"},
	} {
		p := newPair(t, "", withIngress)
		for _, name := range history {
			p.leader.ship(name)
			p.leader.Run(time.Hour)
		}
		p.sync()
		p.follower.ship("v2")
		p.follower.Run(time.Hour)
		p.follower.expect(want)
	}
}

func TestAReleaseThatKeepsItsVersionFollowsOneThatDoesToo(t *testing.T) {
	p := newPair(t, steps(quarterThenHalf), withIngress, steps("{setWeight: 50}, {pause: {}}"))
	p.follower.release("v2")
	p.follower.expectPhase(v1alpha1.Paused, "keeps the version v1")
	p.leaderDoes(func(c cluster) { c.release("v2") })
	p.follower.expect("v1 4 at 75.0%, v2 1 at 25.0%")
}

func TestTheSlowestLeaderCounts(t *testing.T) {
	p := newPair(t, "", withIngress)
	slow := running(t, withIngress, version("v1"), steps(quarterThenHalf))
	slow.ship("v2")
	p.follower.put("search", slow)
	p.follower.apply("follows: [{name: api}, {name: search}]")
	p.shipBoth("v2")
	p.follower.expect("v1 4 at 75.0%, v2 1 at 25.0%")
}

func TestAMissingLeaderOrACycleHoldsTheReleaseWhereItIs(t *testing.T) {
	for want, harm := range map[string]func(pair){
		"there is no Rollout api": func(p pair) { p.follower.Delete(kinds.Rollout, "api") },
		"shop follows api, which follows search, which follows shop": func(p pair) {
			for name, leader := range map[string]string{"api": "search", "search": "shop"} {
				rollout := p.leader.Rollout().DeepCopy()
				rollout.Name, rollout.Spec.Follows = name, []v1alpha1.Leader{{Name: leader}}
				p.follower.Put(kinds.Rollout, rollout)
			}
		},
	} {
		p := newPair(t, steps(quarterThenHalf), withIngress)
		harm(p)
		p.follower.Settle()
		p.follower.expectPhase(v1alpha1.Healthy, want)
		p.shipBoth("v2")
		harm(p)
		p.follower.Run(time.Hour)
		p.follower.expect("v1 4 at 75.0%, v2 1 at 25.0%")
		p.follower.expectPhase(v1alpha1.Degraded, want)
		p.follower.apply("follows: null")
		p.follower.Run(time.Hour)
		p.follower.expect("v2 4 at 100.0%")
	}
}

func TestAFollowerNeedsAVersionAndAnotherName(t *testing.T) {
	c := running(t, withIngress)
	c.apply(followsAPI)
	c.expectPhase(v1alpha1.Degraded, "labels[app.kubernetes.io/version]: Required")
	c.apply(version("v1"), "follows: [{name: shop}]")
	c.expectPhase(v1alpha1.Degraded, "cannot follow itself")
}

func TestNobodyIsCalledForAFollowerThatWaitsForItsLeader(t *testing.T) {
	p := newPair(t, steps(quarterThenHalf), withIngress)
	p.shipBoth("v2")
	p.leaderDoes(cluster.abort)
	var told []v1alpha1.ReleaseEvent
	for _, notification := range p.follower.Notifications {
		told = append(told, notification.Type)
	}
	if want := []v1alpha1.ReleaseEvent{v1alpha1.ReleaseStarted, v1alpha1.ReleaseAborted}; !slices.Equal(told, want) {
		t.Errorf("told of %v, want %v", told, want)
	}
}

func TestAnotherTemplateDoesNotFreeAWeightByHand(t *testing.T) {
	p := newPair(t, steps(quarterThenHalf+", {setWeight: 100}, {pause: {}}"), withIngress)
	p.shipBoth("v2")
	p.follower.apply("traffic: [{revision: v2, weight: 100}]")
	p.follower.ship("v3")
	p.follower.Run(time.Hour)
	p.follower.expect("v1 4 at 75.0%, v2 1 at 25.0%")
	p.follower.expectPhase(v1alpha1.Paused, "api gives version v2 25.0%")

	p.leaderDoes(cluster.promote)
	p.leaderDoes(cluster.promote)
	p.follower.expectPhase(v1alpha1.Paused, "has yet to make it stable")
	p.leaderDoes(cluster.promote)
	if got, want := p.follower.Rollout().Status.StableRS, p.follower.replicaSet("v2").Labels[v1alpha1.HashLabel]; got != want {
		t.Errorf("%s is stable, want %s", got, want)
	}
}

func TestAReleaseThatKeepsItsVersionIsNotFreedWhenTheLeadersVanishes(t *testing.T) {
	for name, vanish := range map[string]func(pair){
		"undo":            func(p pair) { p.leaderDoes(func(c cluster) { c.release("v1") }) },
		"another version": func(p pair) { p.leaderDoes(func(c cluster) { c.ship("v3") }) },
		"lost status": func(p pair) {
			restored := p.leader.Rollout().DeepCopy()
			restored.Name, restored.Status = "api", v1alpha1.RolloutStatus{}
			p.follower.Put(kinds.Rollout, restored)
		},
	} {
		t.Run(name, func(t *testing.T) {
			p := newPair(t, steps(quarterThenHalf), withIngress)
			p.leaderDoes(func(c cluster) { c.release("v2") })
			p.follower.release("v2")
			p.leader.Run(time.Hour)
			vanish(p)
			p.follower.Run(2 * time.Hour)
			p.follower.expect("v1 4 at 100.0%")
			p.follower.expectPhase(v1alpha1.Paused, "waiting for its leader")

			p.sync()
			if name != "lost status" { // a release that begins later has nothing to do with that one
				p.follower.release("v4")
				p.follower.Run(time.Hour)
				p.follower.expect("v4 4 at 100.0%")
			}
		})
	}
}

func TestAnActiveServiceIsNotSwitchedByHandBeforeTheLeaderHasAll(t *testing.T) {
	p := newPair(t, steps("{setWeight: 75}, {pause: {}}"), "strategy: {blueGreen: {activeService: stable}}")
	p.shipBoth("v2")
	p.follower.apply("traffic: [{revision: latest, weight: 100}]")
	p.follower.Run(time.Hour)
	if weight := p.follower.Weights()[p.follower.Rollout().Status.CurrentPodHash]; weight > 0 {
		t.Errorf("v2 has %s", weight)
	}
	p.leaderDoes(cluster.promote)
	p.follower.Run(time.Hour)
	p.follower.expect("v2 4 at 100.0%")
}

func TestAGuardedFollowerIsMeasuredAtItsLeadersWeight(t *testing.T) {
	for name, follower := range map[string]struct {
		spec     string
		requests int64
	}{
		"no steps":       {"guard: {}", 100},
		"a step of 100%": {"{guard: {}, " + steps("{setWeight: 100}") + "}", 100},
		"no data":        {"guard: {onNoData: Continue, noDataSeconds: 20}", 0},
	} {
		p := newPair(t, steps(quarterThenHalf), withIngress, follower.spec)
		p.follower.Verifies, p.follower.RequestsPerSecond = true, follower.requests
		p.shipBoth("v2")
		p.leaderDoes(cluster.promote)
		p.follower.Run(10 * time.Minute)
		p.follower.expectPhase(v1alpha1.Paused, "api gives version v2 50.0%")
		p.leaderDoes(cluster.promote)
		p.follower.expectPhase(v1alpha1.Healthy, "")
		var weights []float64
		for _, entry := range p.follower.Rollout().Status.History[1:] {
			weights = append(weights, entry.Weights[1].After)
		}
		if !slices.Equal(weights, []float64{10, 25, 50, 100}) {
			t.Errorf("%s: v2 has had the weights %v", name, weights)
		}
	}
}

func TestAnExperimentThatItsLeaderHasStoppedGetsNothingWhenThatIsDeleted(t *testing.T) {
	p := newPair(t, steps(quarterThenHalf), withIngress, steps(experimentStep))
	p.shipBoth("v2")
	p.follower.expect("v1 4 at 90.0%, v2 1 at 10.0%")
	p.leaderDoes(func(c cluster) { c.setReady("v2", 0) })
	p.follower.Delete(kinds.Rollout, "api")
	p.follower.Run(time.Minute)
	p.follower.expect("v1 4 at 100.0%, v2 1")
}
