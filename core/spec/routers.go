package spec

import (
	"cmp"
	"slices"

	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic"
	"github.com/ballast-rollouts/ballast/traffic/ingress"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
	"github.com/ballast-rollouts/ballast/traffic/routegroup"
)

// Routers returns the routers that a spec asks for, each with its field. Weights are read from the first that has any.
func Routers(rollout *v1alpha1.Rollout, options Options) []k8s.Field[traffic.Router] {
	var routers []k8s.Field[traffic.Router]
	add := func(router traffic.Router, path *field.Path) {
		routers = append(routers, k8s.Field[traffic.Router]{Value: router, Path: path})
	}
	if spec := rollout.Spec.RouteGroup; spec != nil {
		add(routegroup.New(spec, options.RouteGroup(rollout)), specPath.Child("routegroup"))
	}
	if spec := rollout.Spec.Ingress; spec != nil {
		add(ingress.New(spec, options.Ingress(rollout)), specPath.Child("ingress"))
	}
	if router, path, _ := trafficRouter(rollout, options); router != nil {
		add(router, path)
	}
	return routers
}

// Ingress returns the settings of a Rollout's Ingress router.
func (o Options) Ingress(rollout *v1alpha1.Rollout) ingress.Options {
	return ingress.Options{Name: rollout.Name, WeightsKey: o.BackendWeightsKey, PathMode: o.PathMode, SyncAnnotations: o.synced(rollout)}
}

// RouteGroup returns the settings of a Rollout's RouteGroup router.
func (o Options) RouteGroup(rollout *v1alpha1.Rollout) routegroup.Options {
	return routegroup.Options{Name: rollout.Name, SyncAnnotations: o.synced(rollout)}
}

// synced is nil unless the operator has annotations copied.
func (o Options) synced(rollout *v1alpha1.Rollout) map[string]string {
	if len(o.SyncAnnotations) == 0 {
		return nil
	}
	synced := map[string]string{}
	for key, value := range rollout.Annotations {
		if slices.Contains(o.SyncAnnotations, key) {
			synced[key] = value
		}
	}
	return synced
}

// UsesSkipper reports whether Ballast writes routes of its own for Skipper.
func UsesSkipper(spec *v1alpha1.RolloutSpec) bool {
	return spec.Ingress != nil || spec.RouteGroup != nil
}

// RetriesOnStable reports whether the new revision's failed reads are to be answered from stable.
func RetriesOnStable(spec *v1alpha1.RolloutSpec) bool {
	return spec.Guard != nil && spec.Guard.RetryOnStable
}

// BackendProtocol is the one that the spec asks Skipper to speak to a new revision.
func BackendProtocol(rollout *v1alpha1.Rollout, options Options) string {
	var ofGroup, ofIngress string
	if settings := rollout.Spec.RouteGroup; settings != nil {
		ofGroup = settings.Metadata.Annotations[traffic.ProtocolAnnotation]
	}
	if settings := rollout.Spec.Ingress; settings != nil {
		ofIngress = settings.Metadata.Annotations[traffic.ProtocolAnnotation]
	}
	return cmp.Or(ofGroup, ofIngress, options.synced(rollout)[traffic.ProtocolAnnotation], traffic.DefaultProtocol)
}

// Hosts lists the hosts of those routes.
func Hosts(spec *v1alpha1.RolloutSpec) (hosts []string) {
	if spec.Ingress != nil {
		hosts = append(hosts, spec.Ingress.Hosts...)
	}
	if spec.RouteGroup != nil {
		hosts = append(hosts, spec.RouteGroup.Hosts...)
	}
	return hosts
}

// BackendPorts lists the ports of the revisions' own Services that routes name.
func BackendPorts(spec *v1alpha1.RolloutSpec) []k8s.Field[intstr.IntOrString] {
	var ports []k8s.Field[intstr.IntOrString]
	add := func(port intstr.IntOrString, path *field.Path) {
		ports = append(ports, k8s.Field[intstr.IntOrString]{Value: port, Path: path})
	}
	if spec.RouteGroup != nil {
		add(intstr.FromInt32(spec.RouteGroup.BackendPort), groupPortPath)
	}
	if spec.Ingress != nil {
		add(spec.Ingress.BackendPort, ingressPortPath)
	}
	if spec.ExternalIngress != nil {
		add(spec.ExternalIngress.BackendPort, externalPortPath)
	}
	return ports
}
