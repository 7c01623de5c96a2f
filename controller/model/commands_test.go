package model

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ballast-rollouts/ballast/core"
	"github.com/ballast-rollouts/ballast/core/snapshot"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic"
)

// send leaves a command in status as the verbs do, whether or not it makes sense there.
func (s *simulation) send(verb v1alpha1.Verb) {
	status := s.Rollout().Status
	if status.Command != nil && status.Command.Time != nil {
		return
	}
	command := &v1alpha1.Command{ID: fmt.Sprint(s.serial), Verb: verb, User: "alice", Position: status.CurrentPodHash}
	switch verb {
	case v1alpha1.VerbRollback:
		targets := []string{status.PreviousStableRS, status.PreviousStableRS, status.StableRS}
		if sets := s.ReplicaSets(); len(sets) > 0 {
			targets = append(targets, pick(s.rand, sets...).Labels[v1alpha1.HashLabel])
		}
		command.Position, command.To = "", pick(s.rand, targets...)
	case v1alpha1.VerbPassFreeze:
		command.Reason = pick(s.rand, "a fix", "a fix", "a fix", "")
	case v1alpha1.VerbPromote:
		command.Position, command.Expires = status.Position(), &metav1.Time{Time: s.Now.Add(2 * time.Second)}
	}
	s.withdraw()
	s.edit(fmt.Sprint("send ", verb, " ", command.To), func(r *v1alpha1.Rollout) { r.Status.Command = command })
}

func (s *simulation) withdraw() {
	if command := s.Rollout().Status.Command; command != nil && command.Time == nil {
		s.withdrawn = append(s.withdrawn, command.ID)
		s.edit("withdraw the command", func(r *v1alpha1.Rollout) { r.Status.Command = nil })
	}
}

// checkCommand expects each status write to take a command up, to refuse it with nothing done, or to act on it.
func (p *promises) checkCommand(old, updated *v1alpha1.RolloutStatus) {
	logged := func(id string) int {
		return slices.IndexFunc(updated.Commands, func(c v1alpha1.Command) bool { return c.ID == id })
	}
	for _, id := range p.withdrawn {
		require(logged(id) < 0 && (updated.Command == nil || updated.Command.ID != id), "P11: a withdrawn command is carried out")
	}
	c := old.Command
	switch {
	case c == nil || reflect.DeepEqual(old, updated): // the write was of the finalizer
	case c.Time != nil:
		require(updated.Command == nil && logged(c.ID) >= 0 && updated.Commands[logged(c.ID)].Refusal == "", "P11: the command %s is lost after it was taken up", c.Verb)
	case updated.Command == nil:
		require(logged(c.ID) >= 0, "P11: the command %s gets no answer", c.Verb)
		refusal := updated.Commands[logged(c.ID)].Refusal
		mayBeHeld := !c.Verb.GoesBack()
		require(refusal != "" && (mayBeHeld || !isHeld(&v1alpha1.RolloutStatus{Message: refusal}) || updated.StableRS == ""), "P11: %s is refused: %q", c.Verb, refusal)
	case c.Verb == v1alpha1.VerbRollback:
		to := cmp.Or(c.To, updated.Command.To)
		stable := old.StableRS
		if lostItsOldPods(p.seen, updated) {
			stable = updated.StableRS
		}
		require(c.To != "" || stable == "" || to == stable || to == old.PreviousStableRS, "P11: a plain rollback goes to %s", to)
		require(updated.StableRS == to && updated.Abort == (updated.CurrentPodHash != to), "P11: the rollback to %s leaves %s stable", to, updated.StableRS)
	case c.Verb == v1alpha1.VerbPromote:
		require(!p.c.Now.After(c.Expires.Time), "P11: a promote is taken up after it has expired")
		require(!isHeld(updated) || strings.HasPrefix(updated.Message, "paused by spec.paused"), "P11: a promote lies in wait behind: %s", updated.Message)
	}
}

// checkRollbackLasts lets only a template, a retry, an edit of spec.traffic or another rollback end one, or the end of the old pods that it led to.
func (p *promises) checkRollbackLasts(old, updated *v1alpha1.RolloutStatus) {
	if old.RolledBackFrom == "" || old.CurrentPodHash != updated.CurrentPodHash || !old.Abort || old.AbortedAt == nil || old.Command != nil || lostItsOldPods(p.seen, updated) {
		return
	}
	require(updated.Abort && updated.RolledBackFrom == old.RolledBackFrom && updated.StableRS == old.StableRS, "P10: the rollback to %s has ended by itself", old.StableRS)
}

// checkCommandComesFirst lets no release get further in the decision that takes up its abort or rollback.
func (p *promises) checkCommandComesFirst(seen *snapshot.Snapshot, decision *core.Decision) {
	stored, plan := &seen.Rollout.Status, decision.Moves.Plan()
	if c := stored.Command; c == nil || c.Time != nil || !c.Verb.GoesBack() || stored.StableRS == "" || stored.StableRS == stored.CurrentPodHash {
		return
	}
	require(decision.Status.StableRS != stored.CurrentPodHash || stored.Command.To == stored.CurrentPodHash || stored.PreviousStableRS == stored.CurrentPodHash,
		"P11: %s becomes stable while its %s waits", stored.CurrentPodHash, stored.Command.Verb)
	if plan != nil && decision.Moves.Cause() != "failover" && stored.PausedWeight == nil && decision.Status.CurrentPodHash == stored.CurrentPodHash && !seen.Route.Leftover && !p.excused() {
		for _, backend := range plan.Backends {
			require(backend.Hash != stored.CurrentPodHash || stored.RolledBackFrom != "" || backend.Weight <= max(p.c.Weights()[backend.Hash], traffic.FromPercent(entryOf(stored, backend.Hash).Weight)),
				"P11: %s rises to %s while its %s waits", backend.Hash, backend.Weight, stored.Command.Verb)
		}
	}
}

// checkWayBack expects the decision after an abort or a rollback to give stable everything, if its pods are ready and it has a Service of its own.
func (p *promises) checkWayBack(seen *snapshot.Snapshot, decision *core.Decision) {
	stored, named, plan := &seen.Rollout.Status, &seen.Rollout.Spec, decision.Moves.Plan()
	back := (stored.Abort && decision.Status.Abort) || (stored.RolledBackFrom != "" && decision.Status.RolledBackFrom != "")
	if decision.Status.Command != nil && decision.Status.CurrentPodHash != stored.CurrentPodHash {
		return // a new template has ended the stored one, and the next decision acts on the one that is being taken
	}
	if !back || plan == nil || (named.Ingress == nil && named.RouteGroup == nil) || p.autoscaled || seen.Route.Leftover || seen.Route.Split == nil || seen.RestartPending() {
		return
	}
	for _, recorded := range stored.Traffic {
		if traffic.FromPercent(recorded.Weight) != seen.Route.Split["shop-"+recorded.PodTemplateHash] {
			return // status has to show the last move first
		}
	}
	for _, set := range seen.ReplicaSets {
		if ready, _ := p.seenReady(stored.StableRS); set.Name == "shop-"+stored.StableRS && ready >= *named.Replicas && set.Status.ObservedGeneration >= set.Generation && ready > 0 {
			require(plan.Split()[set.Name] == traffic.Full, "P11: %s has its pods, and gets only %s", set.Name, plan.Split()[set.Name])
		}
	}
}

// checkRecords expects no entry of the releases to change once it has ended, and no name in spec.traffic to move on to a new image.
func (p *promises) checkRecords(old, updated *v1alpha1.RolloutStatus) {
	for i, entry := range updated.Releases {
		require(entry.EndedAt != nil || i == len(updated.Releases)-1, "P10: the release of %s never ends", entry.PodTemplateHash)
		if i < len(old.Releases) && len(updated.Releases) < 50 && old.Releases[i].EndedAt != nil {
			require(reflect.DeepEqual(entry, old.Releases[i]), "P10: the ended release of %s changes", old.Releases[i].PodTemplateHash)
		}
	}
	if old.TrafficNames == nil || updated.TrafficNames == nil || old.StableRS == "" { // a first revision has nothing to take requests from
		return
	}
	for name, hash := range updated.TrafficNames.Revisions {
		was, mayMove := old.TrafficNames.Revisions[name], name == "latest" && (old.TrafficNames.Hash != updated.TrafficNames.Hash || hash == old.StableRS)
		require(was == "" || was == hash || mayMove, "P9: %s in spec.traffic moves from %s to %s", name, was, hash)
	}
}
