package convert

import (
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic"
)

const nginxPath = "spec.strategy.canary.trafficRouting.nginx"

// staysOnNginx goes by the Ingress's class where the Canary leaves its provider to Flagger's flag, and where that class is Skipper's.
func (f *canary) staysOnNginx() bool {
	var class string
	if document := f.find("networking.k8s.io", "Ingress", f.document.GetNamespace(), f.ingress); document != nil {
		class = classOf(document)
	}
	return f.ingress != "" && !f.isSkipperClass(class) && (f.provider == "nginx" || f.provider == "" && strings.Contains(class, "nginx"))
}

// nginx gives the Rollout a new stable Service. The Ingress's present one selects the primary's pods by a label that
// no revision has, and must serve until the Rollout's pods are ready.
func (f *canary) nginx(port corev1.ServicePort) {
	f.routed, f.byNginx = true, true
	stable, canary := f.service+"-stable", f.service+"-canary"
	f.rollout.put("spec.strategy.canary.stableService", stable)
	f.rollout.put("spec.strategy.canary.canaryService", canary)
	f.rollout.put(nginxPath+".stableIngress", f.ingress)
	f.emitService(stable, nil, port)
	f.emitService(canary, nil, port)
	f.note("spec.provider", "became trafficRouting.nginx. First delete the Canary with --cascade=orphan and revertOnDeletion off, "+
		"and its Ingress %s-canary. Then apply the Rollout with the Services %s and %s", f.ingress, stable, canary)
	f.note("spec.ingressRef", "once the Rollout's status asks for it, point Ingress %s at Service %s. Delete %s-primary last", f.ingress, stable, f.target)
	f.serviceForCallers(port)
}

// nginxMatch follows Flagger, which gives nginx one header and one cookie, of which a request needs either.
func (a *flaggerAnalysis) nginxMatch() (steps []v1alpha1.CanaryStep) {
	for _, match := range a.items("match") {
		delete(match.rest, "name")
		headers := take[map[string]headerTest](match, "headers")
		for _, name := range slices.Sorted(maps.Keys(headers)) {
			switch test := headers[name].inSkipper("", "nginx"); {
			case name == "cookie" && test.Exact != "":
				a.of.rollout.put(nginxPath+".additionalIngressAnnotations.canary-by-cookie", test.Exact)
			case steps == nil:
				route := &traffic.HeaderRoute{Name: "match", Match: []traffic.HeaderMatch{{HeaderName: name, HeaderValue: test}}}
				steps = append(steps, v1alpha1.CanaryStep{SetHeaderRoute: route})
			default:
				match.weaken("headers."+name, "nginx tests one header, so these requests will not try the new revision")
			}
		}
	}
	return steps
}
