package pass

import (
	"slices"

	"github.com/ballast-rollouts/ballast/core/kinds"
	"github.com/ballast-rollouts/ballast/core/snapshot"
	"github.com/ballast-rollouts/ballast/traffic/ingress"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
	"github.com/ballast-rollouts/ballast/traffic/routegroup"
)

// collectDependents lists the children whose owners a decision may have to change. The witness is only among those, since it is no revision's Service.
func (p Pass) collectDependents(s *snapshot.Snapshot) error {
	if !s.NeedsDependents() {
		return nil
	}
	s.Services = slices.DeleteFunc(slices.Clone(s.Services), s.IsWitness)
	needed := []*k8s.Kind{kinds.ReplicaSet, kinds.Service, kinds.Autoscaler, ingress.Kind, routegroup.Kind}
	if p.Options.ConfigMaps {
		needed = append(needed, kinds.ConfigMap)
	}
	if p.Options.CredentialSets {
		needed = append(needed, kinds.CredentialSet)
	}
	for _, kind := range needed {
		objects, err := p.Cluster.LabelledIfAny(kind, s.Rollout)
		if err != nil {
			return err
		}
		for _, object := range snapshot.Children(s.Rollout, objects) {
			s.Dependents = append(s.Dependents, snapshot.Dependent{Kind: kind, Object: object})
		}
	}
	return nil
}
