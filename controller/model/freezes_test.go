package model

import (
	"fmt"
	"slices"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/ballast-rollouts/ballast/core"
	"github.com/ballast-rollouts/ballast/core/kinds"
	"github.com/ballast-rollouts/ballast/core/snapshot"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

var freezeNames = []string{"one", "two"}

// A history is too short for more than windows of some seconds in every minute.
const (
	everyMinute  = "* * * * *"
	windowLength = 20 * time.Second
)

// changeFreezes makes, edits, restores, deletes or passes one.
func (s *simulation) changeFreezes() {
	name := pick(s.rand, freezeNames...)
	freeze := &v1alpha1.Freeze{ObjectMeta: metav1.ObjectMeta{Name: name, UID: types.UID(fmt.Sprint(s.serial))}}
	if old := s.Get(kinds.Freeze, name); old != nil && s.chance(0.5) {
		freeze.UID = old.GetUID()
	}
	soon := func() *metav1.Time { return &metav1.Time{Time: s.Now.Add(time.Duration(s.rand.IntN(20)) * tick)} }
	switch s.rand.IntN(12) {
	case 0, 1, 2, 3:
		s.say("the Freeze %s is deleted", name)
		s.Delete(kinds.Freeze, name)
		return
	case 4, 5:
		s.send(v1alpha1.VerbPassFreeze)
		return
	case 6:
		freeze.Spec.From = soon()
	case 7:
		freeze.Spec.Until = soon()
	case 8:
		freeze.Spec.Schedules = []v1alpha1.FreezeSchedule{{Cron: pick(s.rand, everyMinute, everyMinute, "on Fridays"), Duration: windowLength.String()}}
	case 9:
		freeze.Spec.Selector = &metav1.LabelSelector{MatchLabels: map[string]string{"team": "another"}}
	}
	s.say("the Freeze %s is %s", name, k8s.JSON(freeze.Spec))
	s.Put(kinds.Freeze, freeze)
}

func (s *simulation) thaw() {
	for _, name := range freezeNames {
		if s.Get(kinds.Freeze, name) != nil {
			s.Delete(kinds.Freeze, name)
		}
	}
}

func inForce(freeze *v1alpha1.Freeze, now time.Time) bool {
	spec := freeze.Spec
	between := (spec.From == nil || !now.Before(spec.From.Time)) && (spec.Until == nil || now.Before(spec.Until.Time))
	inWindow := spec.Schedules == nil || spec.Schedules[0].Cron != everyMinute || now.Sub(now.Truncate(time.Minute)) < windowLength
	return spec.Selector == nil && between && inWindow
}

// checkFreezes goes by the cache, whether or not the pass has looked there. It expects a release to be held, which checkHold then
// judges, unless a person has passed that very Freeze, and expects no hold without one.
func (p *promises) checkFreezes(seen *snapshot.Snapshot, decision *core.Decision) {
	stored, status := &seen.Rollout.Status, &decision.Status
	frozen := slices.ContainsFunc(p.c.byKind[kinds.Freeze], func(r *record) bool {
		freeze, _ := r.cached.(*v1alpha1.Freeze)
		return freeze != nil && inForce(freeze, p.c.Now) && (status.FreezePass == nil || !slices.Contains(status.FreezePass.Freezes, string(freeze.UID)))
	})
	if seen.Rollout.DeletionTimestamp != nil || decision.Moves.Revisions() == nil || status.Command != nil {
		return
	}
	require(frozen || status.Freeze == nil, "P6: held by %+v, which is not in force", status.Freeze)
	if !frozen || stored.StableRS == "" || lostItsOldPods(seen, status) {
		return
	}
	require(status.CurrentPodHash == stored.CurrentPodHash || status.CurrentPodHash == stored.StableRS || !hasChild(seen, stored.CurrentPodHash),
		"P9: the release of %s begins during a Freeze", status.CurrentPodHash)
	require(status.StableRS == stored.StableRS, "P9: %s becomes stable during a Freeze", status.StableRS)
	require(status.CurrentPodHash == status.StableRS || status.Abort || isHeld(status), "P9: a release goes on during a Freeze: %s", status.Message)
}

func hasChild(seen *snapshot.Snapshot, hash string) bool {
	return slices.ContainsFunc(seen.ReplicaSets, func(set *appsv1.ReplicaSet) bool { return set.Name == "shop-"+hash })
}
