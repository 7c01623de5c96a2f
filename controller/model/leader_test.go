package model

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ballast-rollouts/ballast/core"
	"github.com/ballast-rollouts/ballast/core/kinds"
	"github.com/ballast-rollouts/ballast/core/snapshot"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic"
)

// The leader is only a status, which moves more wildly than a controller's would.
const leaderName = "api"

func (s *simulation) putLeader(stable, latest string, weight float64, aborted bool) *v1alpha1.Rollout {
	leader := &v1alpha1.Rollout{ObjectMeta: metav1.ObjectMeta{Name: leaderName}, Status: v1alpha1.RolloutStatus{
		StableRS: "stable", CurrentPodHash: "stable", Abort: aborted,
		Traffic: []v1alpha1.RevisionTraffic{{PodTemplateHash: "stable", Version: stable, Weight: 100 - weight, DesiredWeight: 100 - weight}},
	}}
	if latest != "" {
		leader.Status.CurrentPodHash = "latest"
		leader.Status.Traffic = append(leader.Status.Traffic, v1alpha1.RevisionTraffic{PodTemplateHash: "latest", Version: latest, Weight: weight, DesiredWeight: weight})
	}
	s.say("the leader has %s stable and %q at %v%%, aborted: %t", stable, latest, weight, aborted)
	s.Put(kinds.Rollout, leader)
	return leader
}

func (s *simulation) moveLeader() {
	version := s.Rollout().Spec.Template.Labels[v1alpha1.VersionLabel]
	switch s.rand.IntN(20) {
	case 0:
		s.say("the leader is deleted")
		s.Delete(kinds.Rollout, leaderName)
	case 1:
		s.putLeader("old", version, 0, true)
	case 2:
		s.putLeader("old", "another", 50, s.chance(0.5))
	case 3:
		s.putLeader("old", version, 50, false).Spec.Follows = []v1alpha1.Leader{{Name: "shop"}}
	case 4, 5, 6, 7:
		s.putLeader(version, "", 0, false)
	default:
		s.putLeader("old", version, pick[float64](s.rand, 0, 5, 20, 50, 50, 100, 100), false)
	}
}

// finishLeader makes the version that the Rollout releases stable there, after all that spec.traffic could name, and reports whether it was not.
func (s *simulation) finishLeader() bool {
	version := entryOf(&s.Rollout().Status, s.Rollout().Status.CurrentPodHash).Version
	if leader := get[*v1alpha1.Rollout](s.Cluster, kinds.Rollout, leaderName); leader != nil && len(leader.Status.Releases) > 0 && leader.Status.Traffic[0].Version == version {
		return false
	}
	status := &s.putLeader(version, "", 0, false).Status
	for _, set := range s.ReplicaSets() {
		if earlier := set.Spec.Template.Labels[v1alpha1.VersionLabel]; earlier != version && !hasReleased(status, earlier) {
			status.Releases = append(status.Releases, v1alpha1.Release{Version: earlier, Outcome: v1alpha1.Promoted})
		}
	}
	status.Releases = append(status.Releases, v1alpha1.Release{Version: version, Outcome: v1alpha1.Promoted})
	return true
}

func hasReleased(leader *v1alpha1.RolloutStatus, version string) bool {
	return slices.ContainsFunc(leader.Releases, func(release v1alpha1.Release) bool { return release.Version == version })
}

// checkFollows expects a release to ask for no more than the leader in the cache gives its version, to rise to no more, and to end as that does.
func (p *promises) checkFollows(seen *snapshot.Snapshot, decision *core.Decision) {
	stored, status, record := &seen.Rollout.Status, &decision.Status, p.c.record(kinds.Rollout, leaderName)
	if record == nil || record.cached == nil || seen.Rollout.DeletionTimestamp != nil || decision.Moves.Revisions() == nil ||
		stored.StableRS == "" || stored.StableRS == status.CurrentPodHash || status.Command != nil || lostItsOldPods(seen, status) {
		return
	}
	leader, own := &record.cached.(*v1alpha1.Rollout).Status, entryOf(status, status.CurrentPodHash)
	theirs := entryOf(leader, "latest")
	if theirs.Version != own.Version {
		if theirs = (v1alpha1.RevisionTraffic{}); own.Version == entryOf(leader, "stable").Version || hasReleased(leader, own.Version) || own.Version == entryOf(status, stored.StableRS).Version {
			return
		}
	} else {
		require(status.Abort || !leader.Abort, "P6: the leader has aborted %s, and the release goes on", own.Version)
	}
	require(status.StableRS != status.CurrentPodHash, "P6: %s is stable before it is at the leader", own.Version)
	require(own.DesiredWeight <= theirs.Weight, "P9: %s is to get %v%%, ahead of the leader's %v%%", own.Version, own.DesiredWeight, theirs.Weight)
	plan := decision.Moves.Plan()
	if plan == nil || p.excused() || decision.Moves.Cause() == "failover" {
		return
	}
	require(theirs.Weight > 0 || len(plan.Routes) == 0, "P9: a header route leads to %s, which no request reaches at the leader", own.Version)
	for _, backend := range plan.Backends {
		require(backend.Hash != status.CurrentPodHash || backend.Weight <= traffic.FromPercent(max(theirs.Weight, own.Weight)),
			"P9: %s rises to %s, ahead of the leader's %v%%", own.Version, backend.Weight, theirs.Weight)
	}
}
