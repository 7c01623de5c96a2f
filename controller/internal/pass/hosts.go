package pass

import (
	"slices"

	"github.com/ballast-rollouts/ballast/core/names"
	"github.com/ballast-rollouts/ballast/core/snapshot"
	"github.com/ballast-rollouts/ballast/core/spec"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic/rank"
)

// hostCandidates lists every host that a revision with pods could get.
func (p Pass) hostCandidates(s *snapshot.Snapshot) (hosts []string) {
	for _, domain := range p.Options.Domains(&s.Rollout.Spec) {
		for _, set := range s.ReplicaSets {
			if *set.Spec.Replicas == 0 && set.Status.Replicas == 0 {
				continue
			}
			revision := names.RevisionOf(set)
			for _, word := range []string{revision.Hash, revision.Version} {
				choice := p.Options.HostChoices(s.Rollout, word, domain)
				hosts = append(hosts, choice.Short, choice.Distinct)
			}
		}
	}
	return slices.DeleteFunc(hosts, func(host string) bool { return host == "" })
}

// collectFreeHosts finds the candidates that no Rollout names and no other object has, whatever its class or paths.
func (p Pass) collectFreeHosts(s *snapshot.Snapshot, own, candidates []string) error {
	if len(candidates) == 0 {
		return nil
	}
	objects, everywhere, err := p.Cluster.RoutesOn(candidates, isEdited(s.Rollout))
	if err != nil {
		return err
	}
	named := own
	for _, other := range p.Background.Neighbours(candidates) {
		named = slices.Concat(named, spec.Hosts(&other.Spec))
	}
	s.Route.FreeHosts = map[string]bool{}
	for _, host := range candidates {
		s.Route.FreeHosts[host] = !slices.Contains(named, host) && !isTaken(host, objects, s.Rollout)
	}
	party := partyOf(s.Rollout)
	s.Route.OwnsShortHosts = everywhere && !slices.ContainsFunc(p.Background.Neighbours(p.Options.ShortHosts(s.Rollout)), func(namesake *v1alpha1.Rollout) bool {
		return !party.Before(new(partyOf(namesake)))
	})
	return nil
}

// isTaken leaves a host that two Rollouts have given to revisions with the older object.
func isTaken(host string, objects []*rank.Object, rollout *v1alpha1.Rollout) bool {
	objects = slices.DeleteFunc(slices.Clone(objects), func(object *rank.Object) bool { return !slices.Contains(object.Hosts, host) })
	own := slices.IndexFunc(objects, func(object *rank.Object) bool { return belongsTo(object, rollout) })
	return slices.ContainsFunc(objects, func(other *rank.Object) bool {
		return !belongsTo(other, rollout) && (own < 0 || !other.OfRevision || other.Before(&objects[own].Party))
	})
}
