package convert

import (
	"cmp"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/ballast-rollouts/ballast/cmd/ballast/internal/manifest"
)

// canary is the conversion of one of Flagger's Canaries.
type canary struct {
	*source
	rollout                  fields
	target, service, ingress string
	provider                 string
	// routed says that the Rollout has a router, and byNginx that this is not Skipper.
	routed, byNginx bool
}

func fromFlagger(s *source) {
	f := &canary{source: s, rollout: s.begin("Rollout"), target: s.text("spec.targetRef.name"), ingress: s.text("spec.ingressRef.name")}
	f.provider, f.service = s.text("spec.provider"), cmp.Or(s.text("spec.service.name"), f.target)
	if kind := s.text("spec.targetRef.kind"); kind != "Deployment" && kind != "" {
		s.fail("spec.targetRef.kind", fmt.Errorf("only a Deployment can become a Rollout, not a %s: leave this Canary out", kind))
		return
	}
	// An autoscaler in the input is pointed at the Rollout along with all others.
	for _, path := range []string{"targetRef.apiVersion", "ingressRef.apiVersion", "ingressRef.kind", "autoscalerRef.apiVersion", "autoscalerRef.kind"} {
		s.text("spec." + path)
	}
	if name := s.text("spec.autoscalerRef.name"); name != "" &&
		s.find("autoscaling", "HorizontalPodAutoscaler", s.document.GetNamespace(), name) == nil && s.find("keda.sh", "ScaledObject", s.document.GetNamespace(), name) == nil {
		s.note("spec.autoscalerRef", "%s is not in the input; convert both together, or point its scaleTargetRef at the Rollout when you delete the Canary", name)
	}

	deployment := s.workload(f.rollout, "spec.targetRef", f.target)
	if spec := f.rollout.spec(); spec["replicas"] == int64(0) {
		delete(spec, "replicas")
		s.note("spec.targetRef", "Flagger keeps Deployment %s at 0 replicas; set the Rollout's to those of %[1]s-primary", f.target)
	}
	s.move("spec", f.rollout, "spec", "progressDeadlineSeconds")
	f.rollout.put("spec.progressDeadlineAbort", true)
	if take[bool](s, "spec.suspend") {
		f.rollout.put("spec.paused", true)
	}

	port := corev1.ServicePort{
		Name: cmp.Or(s.text("spec.service.portName"), "http"), Port: take[int32](s, "spec.service.port"),
		TargetPort: take[intstr.IntOrString](s, "spec.service.targetPort"), AppProtocol: take[*string](s, "spec.service.appProtocol"),
	}
	port.TargetPort = cmp.Or(port.TargetPort, intstr.FromInt32(port.Port))
	f.route(port, deployment)
	f.analysis()
	s.emit(f.rollout)
}

func (f *canary) route(port corev1.ServicePort, deployment *manifest.Document) {
	if f.staysOnNginx() {
		f.nginx(port)
		return
	}
	if route := f.oldRoute(); route != nil {
		f.routed = true
		f.rollout.put("spec.service.ports", []corev1.ServicePort{port})
		if f.provider != "" && f.provider != "skipper" {
			f.note("spec.provider", "the Rollout's Ingress is for Skipper; %s ignores its weights", f.provider)
		}
		if f.NoTakeOver {
			f.note("spec.service", "there will be no Service %s; if anything inside the cluster calls it, set spec.service.stableName to that", f.service)
		}
		route.service += "-primary"
		f.takeOver(f.rollout, route, "Service "+f.service+" goes with the Canary; "+newStableName, deployment)
		if f.rollout.spec()["autoscaler"] != nil {
			f.move("spec.autoscalerRef.primaryScalerReplicas", f.rollout, "spec.autoscaler", "minReplicas", "maxReplicas")
		}
		return
	}
	f.noTakeOver("delete the Canary with --cascade=orphan and revertOnDeletion off, apply the Rollout, and delete " + f.target + "-primary last")
	f.note("spec.provider", "the Rollout has no router, so weights are shares of its pods; add ingress, routegroup or trafficRouting")
	f.serviceForCallers(port)
}

// serviceForCallers replaces the one that Flagger makes. Without a router it is the only way in.
func (f *canary) serviceForCallers(port corev1.ServicePort) {
	selector, _ := f.rollout.spec()["selector"].(map[string]any)
	if selector["matchLabels"] == nil {
		f.note("spec.service", "Service %s is deleted with the Canary; declare it yourself", f.service)
		return
	}
	f.emitService(f.service, selector["matchLabels"], port)
	f.note("spec.service", "became Service %s; apply it once the Rollout is healthy", f.service)
}

func (f *canary) emitService(name string, selector any, port corev1.ServicePort) {
	service := fields{"apiVersion": "v1", "kind": "Service", "spec": fields{"ports": []corev1.ServicePort{port}}}
	service.put("spec.selector", selector)
	service.put("metadata.name", name)
	service.put("metadata.namespace", f.document.GetNamespace())
	f.emit(service)
}

// oldRoute folds the Canary's Ingress into the Rollout, or returns nil.
func (f *canary) oldRoute() *oldRoute {
	if f.ingress == "" {
		return nil
	}
	document := f.find("networking.k8s.io", "Ingress", f.document.GetNamespace(), f.ingress)
	if document == nil {
		f.note("spec.ingressRef", "Ingress %s is not in the input; convert both together", f.ingress)
		return nil
	}
	if f.provider == "skipper" && !slices.Contains(f.SkipperClasses, classOf(document)) {
		f.SkipperClasses = append(f.SkipperClasses, classOf(document))
	}
	route := f.adoptRoutes(f.rollout, f.service, []*manifest.Document{document})
	if route != nil {
		route.others = slices.DeleteFunc(slices.Clone(f.input.routes.get(f.service, f.document.GetNamespace())), func(other *manifest.Document) bool { return other == document })
	}
	return route
}
