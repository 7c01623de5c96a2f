package e2e

import (
	"strings"
	"testing"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/e2e/sandbox"
)

func TestAFollowerNeverGetsAheadAndAbortsWithItsLeader(t *testing.T) {
	e := newEnv(t)
	leaderDocument, followerDocument, _ := strings.Cut(e.example("follows.yaml"), "---\n")
	follower := e.applyRollout(followerDocument, quick)
	follower.waitForMessage("there is no Rollout api")
	leader := e.applyRollout(leaderDocument, quick)
	leader.waitForHealthy()
	follower.waitForHealthy()
	leader.startLoad()
	follower.startLoad()

	follower.setImage("v2")
	follower.waitForMessage("api has no release of version v2")
	leader.setImage("v2")
	follower.waitForShares(sandbox.Load{}, shares{"v1": 80, "v2": 20})
	e.startVerb("promote shop --full").expect(1, "cannot get ahead")
	leader.waitForPause(1)
	e.cli("abort api")
	follower.waitForMessage("aborted: api has withdrawn version v2")
	follower.waitForShares(sandbox.Load{}, shares{"v1": 100})
	e.cli("history shop", "by its leader")

	e.startVerb("retry shop").expect(1, "retry that first")
	e.cli("retry api")
	e.cli("retry shop")
	leader.waitForPause(1)
	e.cli("promote api")
	follower.waitForWeights(shares{"v1": 50, "v2": 50})
	leader.waitForPause(3)
	leader.change("follows: [{name: shop}]")
	follower.waitForMessage("shop follows api, which follows shop")
	leader.change("follows: null")
	leader.waitForMessage("promote to go on")
	e.cli("promote api")
	follower.waitForStable("v2")

	// In the order in which the API server stored them, no status of the follower is ahead of the highest that the leader has had.
	var reached float64
	for _, change := range e.changes() {
		rollout, ok := change.object.(*v1alpha1.Rollout)
		if !ok {
			continue
		}
		if v2 := revisionOf(rollout.Status, "v2"); rollout.Name == leader.name {
			reached = max(reached, v2.Weight)
		} else if max(v2.Weight, v2.DesiredWeight) > reached {
			t.Errorf("the follower has %+v while the leader has reached %v%%", v2, reached)
		}
	}
	if reached != 100 {
		t.Errorf("the recorded leader has reached %v%%", reached)
	}
}
