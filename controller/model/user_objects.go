package model

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/yaml"

	"github.com/ballast-rollouts/ballast/core/kinds"
	"github.com/ballast-rollouts/ballast/core/spec"
	"github.com/ballast-rollouts/ballast/traffic"
	"github.com/ballast-rollouts/ballast/traffic/gatewayapi"
	"github.com/ballast-rollouts/ballast/traffic/ingress"
	"github.com/ballast-rollouts/ballast/traffic/istio"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
	"github.com/ballast-rollouts/ballast/traffic/smi"
)

// PutUserObjects stores the Services and route objects that the Rollout's strategy names, as their user would
// have written them, with all requests on the stable name. The Services select the pods that have some labels.
func (c *Cluster) PutUserObjects(selector map[string]string) {
	rollout := c.Rollout()
	services := spec.UserServices(&rollout.Spec)
	for _, service := range services {
		if c.Get(kinds.Service, service.Name) == nil {
			c.Put(kinds.Service, &corev1.Service{ObjectMeta: metav1.ObjectMeta{Name: service.Name}, Spec: corev1.ServiceSpec{Selector: selector}})
		}
	}
	canary := rollout.Spec.Strategy.Canary
	if canary == nil || canary.TrafficRouting == nil {
		return
	}
	var stable, other string
	if len(services) == 2 {
		stable, other = services[0].Name, services[1].Name
	}
	if settings := canary.TrafficRouting.SMI; settings != nil {
		c.putSpec(smi.Kinds[cmp.Or(settings.Version, "v1alpha2")], cmp.Or(settings.TrafficSplitName, rollout.Name),
			`{service: %q, backends: [{service: %q, weight: 100}, {service: %q, weight: 0}]}`, settings.RootService, stable, other)
	}
	if settings := canary.TrafficRouting.GatewayAPI; settings != nil {
		for _, route := range append(slices.Clip(settings.HTTPRoutes), traffic.HTTPRouteRef{Name: settings.HTTPRoute}) {
			c.putSpec(gatewayapi.Kind, route.Name,
				`{rules: [{backendRefs: [{name: %q, port: %d, weight: 100}, {name: %q, port: %[2]d, weight: 0}]}]}`, stable, c.firstPort(), other)
		}
	}
	if settings := canary.TrafficRouting.Istio; settings != nil {
		c.putIstio(settings, stable, other)
	}
	if settings := canary.TrafficRouting.Nginx; settings != nil {
		c.putIngresses(append(slices.Clip(settings.StableIngresses), settings.StableIngress), stable, networkingv1.ServiceBackendPort{Number: c.firstPort()})
	}
	if settings := canary.TrafficRouting.ALB; settings != nil {
		c.putIngresses(append(slices.Clip(settings.Ingresses), settings.Ingress), cmp.Or(settings.RootService, stable), networkingv1.ServiceBackendPort{Name: "use-annotation"})
	}
}

// putIngresses stores one with a single path for each name that is not empty.
func (c *Cluster) putIngresses(names []string, service string, port networkingv1.ServiceBackendPort) {
	for _, name := range slices.DeleteFunc(names, func(name string) bool { return name == "" }) {
		paths := []networkingv1.HTTPIngressPath{{Backend: networkingv1.IngressBackend{Service: &networkingv1.IngressServiceBackend{Name: service, Port: port}}}}
		rule := networkingv1.IngressRule{Host: name + ".example.com", IngressRuleValue: networkingv1.IngressRuleValue{HTTP: &networkingv1.HTTPIngressRuleValue{Paths: paths}}}
		c.Put(ingress.Kind, &networkingv1.Ingress{
			ObjectMeta: metav1.ObjectMeta{Name: name, Namespace: c.Rollout().Namespace}, Spec: networkingv1.IngressSpec{Rules: []networkingv1.IngressRule{rule}},
		})
	}
}

func (c *Cluster) putIstio(settings *traffic.IstioSpec, stable, canary string) {
	from, to := fmt.Sprintf("{host: %q}", stable), fmt.Sprintf("{host: %q}", canary)
	if rule := settings.DestinationRule; rule != nil {
		from, to = fmt.Sprintf("{host: app, subset: %q}", rule.StableSubsetName), fmt.Sprintf("{host: app, subset: %q}", rule.CanarySubsetName)
		var subsets []string
		for _, name := range append([]string{rule.StableSubsetName, rule.CanarySubsetName}, rule.AdditionalSubsetNames...) {
			subsets = append(subsets, fmt.Sprintf("{name: %q}", name))
		}
		c.putSpec(istio.DestinationRuleKind, rule.Name, "{host: app, subsets: [%s]}", strings.Join(subsets, ", "))
	}
	split := fmt.Sprintf("route: [{destination: %s, weight: 100}, {destination: %s, weight: 0}]", from, to)
	for _, ref := range append(slices.Clip(settings.VirtualServices), ptr.Deref(settings.VirtualService, traffic.VirtualServiceRef{})) {
		http, tls, tcp := []string{"{" + split + "}"}, []string{}, []string{}
		for _, name := range ref.Routes {
			http = append(http, fmt.Sprintf("{name: %q, %s}", name, split))
		}
		for _, route := range ref.TLSRoutes {
			tls = append(tls, fmt.Sprintf("{match: [%s], %s}", k8s.JSON(route), split))
		}
		for _, route := range ref.TCPRoutes {
			tcp = append(tcp, fmt.Sprintf("{match: [%s], %s}", k8s.JSON(route), split))
		}
		c.putSpec(istio.VirtualServiceKind, strings.TrimSuffix(ref.Name, "."+c.Rollout().Namespace),
			"{http: [%s], tls: [%s], tcp: [%s]}", strings.Join(http, ", "), strings.Join(tls, ", "), strings.Join(tcp, ", "))
	}
}

func (c *Cluster) firstPort() int32 {
	rolloutSpec := &c.Rollout().Spec
	if ports := spec.ServicePorts(rolloutSpec, spec.ContainerPorts(cmp.Or(rolloutSpec.Template, &corev1.PodTemplateSpec{}))); len(ports) > 0 {
		return ports[0].Port
	}
	return 80
}

// putSpec stores an object with a spec in YAML, unless the name is empty.
func (c *Cluster) putSpec(kind *k8s.Kind, name, format string, args ...any) {
	if name == "" {
		return
	}
	object := &unstructured.Unstructured{}
	text := fmt.Sprintf("{kind: %s, metadata: {name: %q, namespace: %q}, spec: %s}", kind.Name, name, c.Rollout().Namespace, fmt.Sprintf(format, args...))
	if err := yaml.Unmarshal([]byte(text), object); err != nil {
		panic(err)
	}
	c.Put(kind, object)
}

// PutOldPods adds the Deployment old, whose pods have no preStop sleep, and its Service live, with port 80.
func (c *Cluster) PutOldPods(podLabels map[string]string, replicas int32) {
	c.Put(kinds.Deployment, &appsv1.Deployment{ObjectMeta: metav1.ObjectMeta{Name: "old"}, Spec: appsv1.DeploymentSpec{Replicas: &replicas, Template: corev1.PodTemplateSpec{
		ObjectMeta: metav1.ObjectMeta{Labels: labels.Merge(podLabels, labels.Set{appsv1.DefaultDeploymentUniqueLabelKey: "old"})},
		Spec:       corev1.PodSpec{Containers: []corev1.Container{{Name: "app", Image: "old", Ports: []corev1.ContainerPort{{ContainerPort: 7000}}}}},
	}}})
	c.Put(kinds.Service, &corev1.Service{ObjectMeta: metav1.ObjectMeta{Name: "live"}, Spec: corev1.ServiceSpec{
		Selector: podLabels, Ports: []corev1.ServicePort{{Port: 80, TargetPort: intstr.FromInt32(7000)}},
	}})
	c.syncReplicaSets()
	c.syncPods()
	c.syncEndpoints()
}
