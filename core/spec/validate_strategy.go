package spec

import (
	"fmt"
	"math"
	"net/url"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

func (v *specCheck) strategySettings() {
	services := UserServices(v.spec)
	for _, service := range services {
		v.name(service.Name, service.Path)
	}
	if len(services) == 2 && services[0].Name == services[1].Name {
		v.add(field.Invalid(services[1].Path, services[1].Name, "use two different Services"))
	}
	switch s := v.spec.Strategy; {
	case s.Canary != nil:
		v.canary(s.Canary)
	case s.BlueGreen != nil:
		v.blueGreen(s.BlueGreen)
	case s.Batches != nil:
		v.batches(s.Batches)
	}
}

func (v *specCheck) canary(canary *v1alpha1.CanaryStrategy) {
	unrouted := !v.rules.weighted()
	v.scaleDown(canaryPath)
	v.podCount(canary.MaxSurge, canaryPath.Child("maxSurge"), false)
	v.podCount(canary.MaxUnavailable, canaryPath.Child("maxUnavailable"), true)
	v.roleMetadata(canary.CanaryMetadata, canaryPath.Child("canaryMetadata"))
	v.roleMetadata(canary.StableMetadata, canaryPath.Child("stableMetadata"))
	v.forbid(unrouted && canary.DynamicStableScale, canaryPath.Child("dynamicStableScale"), needsRouter)
	v.forbid(unrouted && canary.MinPodsPerReplicaSet != nil, canaryPath.Child("minPodsPerReplicaSet"), needsRouter)
	v.forbid(canary.PingPong != nil && (canary.StableService != "" || canary.CanaryService != ""),
		canaryPath.Child("pingPong"), "it replaces stableService and canaryService: remove those")
	if isZero(canary.MaxSurge) {
		v.forbid(unrouted && isZero(canary.MaxUnavailable), canaryPath.Child("maxUnavailable"), "with maxSurge 0 no pod could be replaced: raise one of them")
		v.forbid(!unrouted && canary.DynamicStableScale, canaryPath.Child("maxSurge"), "new pods must be ready before weight leaves the old: use at least 1")
	}

	var weight traffic.Weight
	noPods := false
	for i, step := range canary.Steps {
		path := canaryPath.Child("steps").Index(i)
		switch {
		case step.SetWeight != nil:
			weight = v.weight(*step.SetWeight, path.Child("setWeight"))
			v.needs.Weights = append(v.needs.Weights, k8s.Field[traffic.Weight]{Value: weight, Path: path.Child("setWeight")})
		case step.Pause != nil && step.Pause.Duration != nil:
			if _, err := parsePause(*step.Pause.Duration); err != nil {
				v.add(field.Invalid(path.Child("pause", "duration"), step.Pause.Duration.String(), err.Error()))
			}
		case step.SetCanaryScale != nil:
			scale := step.SetCanaryScale
			v.forbid(unrouted, path.Child("setCanaryScale"), needsRouter)
			noPods = (scale.Replicas != nil && *scale.Replicas == 0) ||
				(scale.Weight != nil && v.weight(*scale.Weight, path.Child("setCanaryScale", "weight")) == 0)
		case step.SetHeaderRoute != nil:
			v.needs.Headers = append(v.needs.Headers, k8s.Field[traffic.HeaderRoute]{Value: *step.SetHeaderRoute, Path: path.Child("setHeaderRoute")})
		case step.SetMirrorRoute != nil:
			v.needs.Mirrors = append(v.needs.Mirrors, k8s.Field[traffic.MirrorRoute]{Value: *step.SetMirrorRoute, Path: path.Child("setMirrorRoute")})
		case step.Experiment != nil:
			v.experiment(step.Experiment, weight, path.Child("experiment"))
		case canaryStep(canary, i).Kind == UnknownStep:
			v.add(field.Required(path, "this version of Ballast knows no action in this step: use setWeight, pause, setCanaryScale, setHeaderRoute, setMirrorRoute, analysis or experiment"))
		}
		if noPods && weight > 0 && (step.SetWeight != nil || step.SetCanaryScale != nil) {
			v.add(field.Forbidden(path, "the canary would have weight and no pods: size it with setCanaryScale first, or set its weight to 0"))
		}
	}
}

// weight refuses what would have to be rounded.
func (v *specCheck) weight(value float64, path *field.Path) traffic.Weight {
	canary := v.spec.Strategy.Canary
	total := maxTrafficWeight(canary)
	if value < 0 || value > total {
		v.add(field.Invalid(path, value, fmt.Sprintf("use 0 to %.0f", total)))
		return 0
	}
	weight := StepWeight(canary, value)
	if math.Abs(value/total*float64(traffic.Full)-float64(weight)) > 1e-6 {
		v.add(field.Invalid(path, value, fmt.Sprintf("use a multiple of %v", total/float64(traffic.Full))))
	}
	return weight
}

func (v *specCheck) experiment(experiment *v1alpha1.Experiment, canaryWeight traffic.Weight, path *field.Path) {
	if _, err := time.ParseDuration(experiment.Duration); err != nil && experiment.Duration != "" {
		v.add(field.Invalid(path.Child("duration"), experiment.Duration, "use the units ms, s, m and h (1h30m)"))
	}
	total := canaryWeight
	var weighted []*field.Path
	for i, template := range experiment.Templates {
		at := path.Child("templates").Index(i)
		v.add(validateMetadata(&template.Metadata, at.Child("metadata"))...)
		if template.Weight == nil {
			continue
		}
		weight := v.weight(*template.Weight, at.Child("weight"))
		v.forbid(!v.rules.weighted(), at.Child("weight"), needsRouter)
		v.needs.Weights = append(v.needs.Weights, k8s.Field[traffic.Weight]{Value: weight, Path: at.Child("weight")})
		if total += weight; total > traffic.Full {
			v.add(field.Invalid(at.Child("weight"), *template.Weight, fmt.Sprintf("with the canary's and the other templates' that is %s: lower it", total)))
		}
		if weight > 0 {
			weighted = append(weighted, at.Child("weight"))
		}
	}
	v.needs.Experiments = append(v.needs.Experiments, weighted)
}

func (v *specCheck) blueGreen(blueGreen *v1alpha1.BlueGreenStrategy) {
	v.podCount(blueGreen.MaxUnavailable, blueGreenPath.Child("maxUnavailable"), true)
	v.roleMetadata(blueGreen.ActiveMetadata, blueGreenPath.Child("activeMetadata"))
	v.roleMetadata(blueGreen.PreviewMetadata, blueGreenPath.Child("previewMetadata"))
	if v.rules.Routing == ByActiveService && blueGreen.ActiveService == "" {
		v.add(field.Required(blueGreenPath.Child("activeService"), "name the Service to switch, or add ingress, routegroup or externalIngress"))
	}
}

func (v *specCheck) batches(plan *v1alpha1.BatchesStrategy) {
	v.scaleDown(batchesPath)
	v.forbid(plan.RolloutStrategy == v1alpha1.DecreaseFirst && v.rules.weighted(), batchesPath.Child("rolloutStrategy"),
		"with a router, pods go only after their weight has: use IncreaseFirst")
	v.hooks(plan.RolloutWebhooks, batchesPath.Child("rolloutWebhooks"))
	for i, batch := range plan.RolloutBatches {
		path := batchesPath.Child("rolloutBatches").Index(i)
		if batch.Replicas == nil && i < len(plan.RolloutBatches)-1 {
			v.add(field.Required(path.Child("replicas"), "only the last batch may leave it out"))
		}
		v.podCount(batch.Replicas, path.Child("replicas"), true)
		v.podCount(batch.MaxUnavailable, path.Child("maxUnavailable"), true)
		v.hooks(batch.BatchRolloutWebhooks, path.Child("batchRolloutWebhooks"))
	}
}

func (v *specCheck) hooks(hooks []v1alpha1.Webhook, path *field.Path) {
	for i, hook := range hooks {
		// The value is left out of the error because a URL may hold a token.
		if address, err := url.Parse(hook.URL); err != nil || address.Host == "" {
			v.add(field.Invalid(path.Index(i).Child("url"), field.OmitValueType{}, "use an http or https URL with a host"))
		}
		for j, status := range hook.ExpectedStatus {
			if status < 100 || status > 999 {
				v.add(field.Invalid(path.Index(i).Child("expectedStatus").Index(j), status, "no server answers so: use an HTTP status code, such as 204"))
			}
		}
	}
}

func (v *specCheck) scaleDown(path *field.Path) {
	if limits := v.rules.ScaleDown; !v.rules.weighted() {
		v.forbid(limits.ScaleDownDelaySeconds != nil, path.Child("scaleDownDelaySeconds"), needsRouter)
		v.forbid(limits.AbortScaleDownDelaySeconds != nil, path.Child("abortScaleDownDelaySeconds"), needsRouter)
		v.forbid(limits.ScaleDownDelayRevisionLimit != nil, path.Child("scaleDownDelayRevisionLimit"), needsRouter)
	}
}

func (v *specCheck) podCount(value *intstr.IntOrString, path *field.Path, atMostAll bool) {
	if value == nil {
		return
	}
	count, err := intstr.GetScaledValueFromIntOrPercent(value, 100, true)
	if err != nil || count < 0 || count > math.MaxInt32 || (atMostAll && value.Type == intstr.String && count > 100) {
		v.add(field.Invalid(path, value.String(), "use a number of pods (2) or a percentage (25%)"))
	}
}

func isZero(value *intstr.IntOrString) bool {
	return value != nil && scaled(*value, 100, true) == 0
}

func (v *specCheck) roleMetadata(metadata *traffic.Metadata, path *field.Path) {
	v.add(validateMetadata(metadata, path)...)
	if metadata == nil {
		return
	}
	selector, err := metav1.LabelSelectorAsSelector(v.spec.Selector)
	if err != nil {
		return // validateSelector says so
	}
	requirements, _ := selector.Requirements()
	for _, requirement := range requirements {
		if changed, set := metadata.Labels[requirement.Key()]; set && !requirement.Matches(labels.Set(metadata.Labels)) {
			v.add(field.Invalid(path.Child("labels").Key(requirement.Key()), changed, "the pods would leave spec.selector: use another label"))
		}
	}
}
