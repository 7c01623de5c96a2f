package pass

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"

	"github.com/ballast-rollouts/ballast/core/kinds"
	"github.com/ballast-rollouts/ballast/core/snapshot"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

const (
	firstPodLook = 5 * time.Second
	maxPodLook   = time.Minute
)

// podProblems is what the last look at the pods has found.
type podProblems struct {
	byHash map[string]string
	at     time.Time
}

// collectPodProblems lists the pods of a release that has waited for them, ever less often: after 5, 10, 20 and 40 s, and so on.
// Watching them would cost every healthy Rollout its pods' memory. This only explains, so a failure is left to the next look.
func (p Pass) collectPodProblems(s *snapshot.Snapshot) {
	since, known, now := s.Rollout.Status.WaitingForPodsSince, &p.Memory.pods, p.Background.Now()
	if since == nil {
		*known = podProblems{}
		return
	}
	due := func() time.Time {
		if known.at.Before(since.Time) {
			return since.Add(firstPodLook)
		}
		return known.at.Add(min(max(known.at.Sub(since.Time), firstPodLook), maxPodLook))
	}
	if !now.Before(due()) {
		if pods, err := p.Cluster.ListLabelled(kinds.Pod); err == nil {
			known.byHash = snapshot.PodProblems(k8s.Typed[*corev1.Pod](pods))
		}
		known.at = now
	}
	s.PodProblems = known.byHash
	p.Background.WakeAt(due())
}

// collectBudgets reads the namespace's disruption budgets while a new revision waits without weight. They only add a caution, so they may be unreadable.
func (p Pass) collectBudgets(s *snapshot.Snapshot) {
	status := &s.Rollout.Status
	if slices.ContainsFunc(status.Traffic, func(r v1alpha1.RevisionTraffic) bool {
		return r.PodTemplateHash == status.CurrentPodHash && r.ReadyReplicas > 0 && r.DesiredWeight == 0 && r.Drain == nil
	}) {
		budgets, _ := p.Cluster.Selected(kinds.DisruptionBudget, nil)
		s.Budgets = k8s.Typed[*policyv1.PodDisruptionBudget](budgets)
	}
}
