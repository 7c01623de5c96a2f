package convert

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

// argoRoute gives the Rollout the Skipper route in front of Argo's, unless it has a router of its own.
func argoRoute(spec part, rollout fields) {
	s, namespace := spec.source, spec.document.GetNamespace()
	strategy, stableField, previewField := spec.child("strategy.canary"), "stableService", "canaryService"
	if strategy.values == nil {
		strategy, stableField, previewField = spec.child("strategy.blueGreen"), "activeService", "previewService"
	}
	stable, preview := strategy.word(stableField), strategy.word(previewField)
	template, ref := spec.values["template"], spec.child("workloadRef")
	if borrowed := s.find("apps", ref.word("kind"), namespace, ref.word("name")); borrowed != nil {
		template = part{values: borrowed.Object}.child("spec").values["template"]
	}

	var route *oldRoute
	if strategy.values["trafficRouting"] == nil {
		others := slices.DeleteFunc(s.input.servicesOf(namespace, template), func(name string) bool { return name == stable || name == preview })
		route = s.routeThrough(rollout, append([]string{stable}, others...))
	}
	switch {
	case route == nil && stable+preview == "" && strategy.values["trafficRouting"] == nil:
		s.noTakeOver("apply the result, wait for ballast status, and delete Argo's Rollout")
		return
	case route == nil:
		s.noTakeOver("delete Argo's Rollout with --cascade=orphan before you apply the result, so that two controllers never steer one Service")
		return
	case s.NoTakeOver:
		s.takeOver(rollout, route, "")
		return
	}

	// Argo steers these until the second merge.
	delete(strategy.values, stableField)
	delete(strategy.values, previewField)
	if preview != "" && hasKey(strategy.values, "templateName") {
		strategy.weaken(strategy.path+"."+previewField, "Service %s stays Argo's, so an analysis that measures it would not see the new revision; "+
			"have it select by the argument podTemplateHashValue: Latest, or name a new Service here", preview)
	}
	if ref.word("scaleDown") == v1alpha1.ScaleDownProgressively {
		ref.values["scaleDown"] = v1alpha1.ScaleDownOnSuccess
		s.note(ref.path+".scaleDown", "became onsuccess, as takeOver needs")
	}
	callers := keptService(route.service)
	if steered := slices.DeleteFunc([]string{stable, preview}, func(name string) bool { return name == "" }); len(steered) > 0 {
		callers = "the Rollout does not name Argo's Service " + strings.Join(steered, " or ") + ", which the second merge deletes too; " + newStableName
		if route.service != cmp.Or(stable, preview) {
			callers += ". " + keptService(route.service)
		}
	}
	s.takeOver(rollout, route, callers)
}
