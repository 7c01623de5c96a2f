package pass

import (
	"errors"

	"github.com/ballast-rollouts/ballast/core/freeze"
	"github.com/ballast-rollouts/ballast/core/snapshot"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

// collectFreezes finds those that select the Rollout. What the controller may not read holds the release, rather than let it through.
func (p Pass) collectFreezes(s *snapshot.Snapshot) error {
	if !s.NeedsFreezes() {
		return nil
	}
	freezes, err := p.Cluster.Freezes()
	if errors.Is(err, k8s.ErrRead) {
		return err
	}
	if err != nil {
		s.Freezes = append(s.Freezes, freeze.Unreadable(err))
	}
	for _, rule := range freezes {
		if !rule.Selects(s.Rollout) {
			continue
		}
		if !rule.InEveryNamespace() {
			var namespace k8s.Object
			switch namespace, err = p.Cluster.Namespace(); {
			case errors.Is(err, k8s.ErrRead):
				return err
			case err != nil:
				rule = rule.WithoutNamespaces(err)
			case namespace != nil && !rule.SelectsNamespace(namespace):
				continue
			}
		}
		s.Freezes = append(s.Freezes, rule)
	}
	if err != nil {
		p.Background.WakeAt(p.Background.Now().Add(recheckDelay))
	}
	return nil
}
