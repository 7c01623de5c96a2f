package pass

import (
	"slices"

	"github.com/ballast-rollouts/ballast/core/snapshot"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

// collectLeaders reads the Rollouts in spec.follows, and theirs in turn, so that a cycle shows.
func (p Pass) collectLeaders(s *snapshot.Snapshot) error {
	if len(s.Rollout.Spec.Follows) == 0 {
		return nil
	}
	s.Leaders = map[string]*v1alpha1.Rollout{}
	for queue := slices.Clone(s.Rollout.Spec.Follows); len(queue) > 0; queue = queue[1:] {
		name := queue[0].Name
		if _, read := s.Leaders[name]; read || name == s.Rollout.Name {
			continue
		}
		leader, err := p.Cluster.OtherRollout(name)
		if err != nil {
			return err
		}
		if s.Leaders[name] = leader; leader != nil {
			queue = append(queue, leader.Spec.Follows...)
		}
	}
	return nil
}
