// Package spec reads a Rollout's spec: whether it is valid, its steps, its routers and what it names.
package spec

import (
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

// Accepted is a spec that can be acted on.
type Accepted struct {
	*v1alpha1.RolloutSpec
	Rules
}

// Accept returns the spec to act on, or nil. invalid is what Validate has found. Where no Record can stand in for an invalid spec,
// it stops everything but an abort, which needs no template, step or analysis: a typo there must not keep a bad revision serving.
func Accept(rollout *v1alpha1.Rollout, options Options, invalid field.ErrorList) *Accepted {
	if len(invalid) > 0 {
		if rollout = forAbort(rollout); rollout == nil || len(validateSettings(rollout, options)) > 0 {
			return nil
		}
	}
	return &Accepted{&rollout.Spec, RulesOf(rollout, options)}
}

// forAbort returns an aborted Rollout without what the abort does not need, and nil for any other.
func forAbort(rollout *v1alpha1.Rollout) *v1alpha1.Rollout {
	status := &rollout.Status
	if !status.Abort || status.StableRS == "" || status.StableRS == status.CurrentPodHash || rollout.DecodeError != "" {
		return nil
	}
	rollout = rollout.DeepCopy()
	spec := &rollout.Spec
	spec.Template, spec.Selector = nil, nil
	if canary := spec.Strategy.Canary; canary != nil {
		canary.Steps, canary.Analysis = nil, nil
	}
	if blueGreen := spec.Strategy.BlueGreen; blueGreen != nil {
		blueGreen.PrePromotionAnalysis, blueGreen.PostPromotionAnalysis = nil, nil
	}
	return rollout
}

var (
	specPath          = field.NewPath("spec")
	canaryPath        = specPath.Child("strategy", "canary")
	blueGreenPath     = specPath.Child("strategy", "blueGreen")
	batchesPath       = specPath.Child("strategy", "batches")
	groupPortPath     = specPath.Child("routegroup", "backendPort")
	ingressPortPath   = specPath.Child("ingress", "backendPort")
	externalPortPath  = specPath.Child("externalIngress", "backendPort")
	servicePortsPath  = specPath.Child("service", "ports")
	configurationPath = specPath.Child("configurationResources")
)
