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
	for _, object := range freezes {
		rule := freeze.Parse(object)
		if !rule.Selects(s.Rollout) {
			continue
		}
		var namespace k8s.Object
		if !rule.InEveryNamespace() {
			if namespace, err = p.Cluster.Namespace(); err != nil {
				break
			}
		}
		if namespace == nil || rule.SelectsNamespace(namespace) {
			s.Freezes = append(s.Freezes, rule)
		}
	}
	if err == nil || errors.Is(err, k8s.ErrRead) {
		return err
	}
	s.Freezes = append(s.Freezes, freeze.Unreadable(err))
	p.Background.WakeAt(p.Background.Now().Add(recheckDelay))
	return nil
}
