package convert

import "strings"

func argoRollout(spec part) {
	spec.dropHollow("rollbackWindow")
	if ref := spec.child("workloadRef"); ref.values != nil {
		spec.dropHollow("template", "selector")
		ref.dropHollow("scaleDown", "apiVersion")
	}
	blueGreen, canary := spec.child("strategy.blueGreen"), spec.child("strategy.canary")
	argoAnalysis(blueGreen, "prePromotionAnalysis")
	argoAnalysis(blueGreen, "postPromotionAnalysis")
	argoAnalysis(canary, "analysis")
	argoSteps(canary)
	canary.child("trafficRouting.nginx.additionalIngressAnnotations").dropInert("Argo writes over it", "canary", "canary-weight")
	if canary.values["trafficRouting"] == nil {
		canary.dropInert("it does nothing without trafficRouting",
			"abortScaleDownDelaySeconds", "dynamicStableScale", "minPodsPerReplicaSet", "scaleDownDelayRevisionLimit", "scaleDownDelaySeconds")
	}
}

func argoSteps(canary part) {
	background := canary.child("analysis")
	start, _ := background.values["startingStep"].(int64)
	switch steps := int64(len(canary.list("steps"))); {
	case start > 0 && steps == 0:
		background.dropInert("without steps the analysis starts at once", "startingStep")
	case start > steps:
		canary.dropInert("its startingStep is past the last step, so it never starts", "analysis")
	}

	steps := []any{}
	for i, step := range canary.list("steps") {
		if analysis := step.child("analysis"); analysis.values != nil {
			argoArguments(analysis, analysis.list("templates"))
		}
		if canary.child("trafficRouting.alb").values != nil {
			argoWildcards(step.child("setHeaderRoute"))
		}
		argoScale(step.child("setCanaryScale"))
		argoExperiment(step.child("experiment"))
		if steps = append(steps, argoActions(step)...); int64(i+1) == start {
			background.values["startingStep"] = int64(len(steps))
		}
	}
	if len(canary.list("steps")) > 0 {
		canary.values["steps"] = steps
	}
}

// argoActions makes a step of each action. Argo lets sizes and routes share a step with one other action.
func argoActions(step part) (steps []any) {
	if step.values["plugin"] != nil {
		step.weaken(step.path, "Ballast has no plugin steps, so the release goes on without it; an analysis step with a job can do its work")
		if delete(step.values, "plugin"); len(step.values) == 0 {
			return nil
		}
	}
	for _, name := range []string{"setCanaryScale", "setHeaderRoute", "setMirrorRoute"} {
		if action := step.values[name]; action != nil && len(step.values) > 1 {
			steps = append(steps, map[string]any{name: action})
			delete(step.values, name)
			step.note(step.path+"."+name, "became a step of its own")
		}
	}
	return append(steps, step.values)
}

// argoWildcards says as a prefix what an ALB makes of an exact value that ends in *.
func argoWildcards(route part) {
	for _, match := range route.list("match") {
		test := match.child("headerValue")
		if prefix, ends := strings.CutSuffix(test.word("exact"), "*"); ends && prefix != "" {
			delete(test.values, "exact")
			test.values["prefix"] = prefix
			test.note(test.path+".exact", "became a prefix, which is what it means to an ALB")
		}
	}
}

// argoScale keeps the one size that Argo would use.
func argoScale(scale part) {
	if scale.values["matchTrafficWeight"] == true {
		scale.dropInert("matchTrafficWeight wins", "replicas", "weight")
	} else if scale.values["replicas"] != nil {
		scale.dropInert("replicas wins", "weight")
	}
}

func argoExperiment(experiment part) {
	experiment.dropHollow("duration")
	analyses := experiment.list("analyses")
	if len(analyses) == 0 {
		experiment.dropInert("the experiment has no analyses", "dryRun", "analysisRunMetadata")
	}
	for _, analysis := range analyses {
		argoArguments(analysis, []part{analysis})
	}
	for _, template := range experiment.list("templates") {
		if name := template.child("service").word("name"); name != "" && len(analyses) > 0 {
			delete(template.values, "service")
			template.weaken(template.path+".service", "there will be no Service %s for the analyses to measure; give them {{templates.%s.service.name}}", name, template.word("name"))
		}
	}
}
