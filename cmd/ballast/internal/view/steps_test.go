package view

import (
	"testing"

	"github.com/ballast-rollouts/ballast/core/spec"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

func TestAnUnknownStepIsNotShownAsAKnownOne(t *testing.T) {
	for name, strategy := range map[string]v1alpha1.Strategy{
		"canary":     {Canary: &v1alpha1.CanaryStrategy{Steps: make([]v1alpha1.CanaryStep, 2)}},
		"blue-green": {BlueGreen: &v1alpha1.BlueGreenStrategy{}},
		"batches":    {Batches: &v1alpha1.BatchesStrategy{}},
	} {
		rollout := &v1alpha1.Rollout{Spec: v1alpha1.RolloutSpec{Strategy: strategy}}
		if got := describe(rollout, 1, spec.Step{}); got != unknownStep {
			t.Errorf("%s: got %q", name, got)
		}
	}
}
