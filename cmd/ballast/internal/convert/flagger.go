package convert

import (
	"cmp"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/ballast-rollouts/ballast/traffic"
)

// canary is the conversion of one of Flagger's Canaries.
type canary struct {
	*source
	rollout                  fields
	target, service, ingress string
	routed                   bool // the Rollout has an Ingress
}

func fromFlagger(s *source) {
	f := &canary{source: s, rollout: s.begin("Rollout"), target: s.text("spec.targetRef.name"), ingress: s.text("spec.ingressRef.name")}
	f.service = cmp.Or(s.text("spec.service.name"), f.target)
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
		s.note("spec.autoscalerRef", "%s is not in the input; point its scaleTargetRef at the Rollout", name)
	}

	s.workload(f.rollout, "spec.targetRef", f.target)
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
	f.route(port)
	f.analysis()
	s.emit(f.rollout)
}

func (f *canary) route(port corev1.ServicePort) {
	provider := f.text("spec.provider")
	if ingress := f.ingressSpec(port); ingress != nil {
		f.routed = true
		f.rollout.put("spec.ingress", ingress)
		f.rollout.put("spec.service.ports", []corev1.ServicePort{port})
		if provider != "" && provider != "skipper" {
			f.note("spec.provider", "the Rollout's Ingress is for Skipper; %s ignores its weights", provider)
		}
		f.note("spec.service", "Service %s is deleted with the Canary; if anything calls it, declare it and name it in spec.strategy.canary.stableService", f.service)
		return
	}
	f.note("spec.provider", "the Rollout has no router, so weights are shares of its pods; add ingress, routegroup or trafficRouting")
	// Flagger makes the Service that callers use, and without a router it is the only way in.
	selector, _ := f.rollout.spec()["selector"].(map[string]any)
	if selector["matchLabels"] == nil {
		f.note("spec.service", "Service %s is deleted with the Canary; declare it yourself", f.service)
		return
	}
	service := fields{"apiVersion": "v1", "kind": "Service", "spec": fields{"selector": selector["matchLabels"], "ports": []corev1.ServicePort{port}}}
	service.put("metadata.name", f.service)
	service.put("metadata.namespace", f.document.GetNamespace())
	f.emit(service)
	f.note("spec.service", "became Service %s; apply it once the Rollout is healthy", f.service)
}

// ingressSpec folds the Canary's Ingress into the Rollout, if all of it is one path to the application.
func (f *canary) ingressSpec(port corev1.ServicePort) *traffic.IngressSpec {
	if f.ingress == "" {
		return nil
	}
	document := f.find("networking.k8s.io", "Ingress", f.document.GetNamespace(), f.ingress)
	if document == nil {
		f.note("spec.ingressRef", "Ingress %s is not in the input; convert both together", f.ingress)
		return nil
	}
	var old networkingv1.Ingress
	if err := recode(document.Object, &old); err != nil {
		f.open(document, "", nil).fail("", err)
		return nil
	}
	spec := &traffic.IngressSpec{
		BackendPort: intstr.FromInt32(port.Port), IngressClassName: old.Spec.IngressClassName,
		Metadata: traffic.Metadata{Labels: old.Labels, Annotations: userAnnotations(document)},
	}
	var paths []networkingv1.HTTPIngressPath
	for _, rule := range old.Spec.Rules {
		if rule.HTTP != nil {
			spec.Hosts, paths = append(spec.Hosts, rule.Host), append(paths, rule.HTTP.Paths...)
		}
	}
	if len(paths) == 0 || slices.Contains(spec.Hosts, "") || slices.ContainsFunc(paths, func(path networkingv1.HTTPIngressPath) bool {
		return path.Path != paths[0].Path || path.Backend.Service == nil || path.Backend.Service.Name != f.service
	}) {
		f.note("spec.ingressRef", "Ingress %s is more than one path of named hosts to Service %s, and is left as it is; describe its routes in spec.routegroup", f.ingress, f.service)
		return nil
	}
	spec.Hosts = slices.Compact(slices.Sorted(slices.Values(spec.Hosts)))

	ingress := f.consume(document)
	take[any](ingress, "spec.rules")
	take[any](ingress, "spec.ingressClassName")
	if paths[0].Path != "/" {
		spec.Path = paths[0].Path
	}
	if kind := paths[0].PathType; kind != nil && (*kind == networkingv1.PathTypeExact || *kind == networkingv1.PathTypePrefix && spec.Path != "") {
		ingress.note("spec.rules", "pathType %s became ImplementationSpecific, which Skipper reads as a regular expression", *kind)
	}
	return spec
}
