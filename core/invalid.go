package core

import (
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

// Frozen reports whether the spec is too wrong for anything to be done. Then nothing need be collected.
func (c *RolloutContainer) Frozen() bool {
	return c.usableSpec() == nil
}

// usableSpec returns the spec to act on, or nil. An invalid spec stops everything but an abort,
// which needs no template, step or analysis: a typo there must not keep a bad revision serving.
func (c *RolloutContainer) usableSpec() *v1alpha1.RolloutSpec {
	if len(c.Invalid) == 0 {
		return &c.Rollout.Spec
	}
	status := &c.Rollout.Status
	if !status.Abort || status.StableRS == "" || status.StableRS == status.CurrentPodHash || c.Rollout.DecodeError != "" {
		return nil
	}
	rollout := c.Rollout.DeepCopy()
	spec := &rollout.Spec
	spec.Template, spec.Selector = nil, nil
	if canary := spec.Strategy.Canary; canary != nil {
		canary.Steps, canary.Analysis = nil, nil
	}
	if blueGreen := spec.Strategy.BlueGreen; blueGreen != nil {
		blueGreen.PrePromotionAnalysis, blueGreen.PostPromotionAnalysis = nil, nil
	}
	if len(validateSettings(rollout, c.Options)) > 0 {
		return nil
	}
	return spec
}

// portsFit stands in for the check of the ports against a template that usableSpec has left out.
func (p *pass) portsFit() bool {
	source := p.latest.source()
	return len(p.Invalid) == 0 || (source != nil && len(validatePorts(p.spec, &source.Template)) == 0)
}
