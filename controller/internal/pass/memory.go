package pass

import (
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/ballast-rollouts/ballast/controller/internal/contest"
	"github.com/ballast-rollouts/ballast/core"
	"github.com/ballast-rollouts/ballast/core/spec"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic"
)

// Memory is what one pass leaves for the next. Losing it only repeats work.
type Memory struct {
	// validated is the last generation that passed validation, and digests are its own.
	validated int64
	digests   spec.Digests
	// routesInDoubt lasts from a write to the routes until Skipper has been seen to serve them.
	routesInDoubt bool
	pods          podProblems
	routes        revisionRoutes
	refused       refusals
	// writes are the recent ones, and split is the one that the routers were last given.
	writes contest.Ledger
	split  traffic.Split
	// unanswered is a decision whose status may have been stored although the write failed.
	unanswered *core.Decision
}

// NewMemory returns the memory for a Rollout that this controller has not seen yet. The last one may have written its routes.
func NewMemory(rollout *v1alpha1.Rollout) *Memory {
	return &Memory{routesInDoubt: rollout.Status.Phase != v1alpha1.Healthy}
}

func (m *Memory) validate(rollout *v1alpha1.Rollout, options spec.Options) (invalid field.ErrorList) {
	if m.validated != rollout.Generation {
		m.validated, m.digests = 0, spec.Digests{}
		if invalid = spec.Validate(rollout, options); len(invalid) == 0 {
			m.validated, m.digests = rollout.Generation, spec.DigestsOf(&rollout.Spec)
		}
	}
	return invalid
}
