package spec

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic"
	"github.com/ballast-rollouts/ballast/traffic/alb"
	"github.com/ballast-rollouts/ballast/traffic/gatewayapi"
	"github.com/ballast-rollouts/ballast/traffic/istio"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
	"github.com/ballast-rollouts/ballast/traffic/nginx"
	"github.com/ballast-rollouts/ballast/traffic/smi"
)

// Subsets are the two subsets of a DestinationRule between which Istio splits.
type Subsets struct{ Stable, Canary string }

// trafficRouter returns the router that trafficRouting names and the field that names it, or nils.
// subsets is nil for a router that splits between two Services.
func trafficRouter(rollout *v1alpha1.Rollout, options Options) (router traffic.Router, path *field.Path, subsets *Subsets) {
	canary := rollout.Spec.Strategy.Canary
	if canary == nil || canary.TrafficRouting == nil {
		return nil, nil, nil
	}
	routing, routingPath := canary.TrafficRouting, canaryPath.Child("trafficRouting")
	if name := unsupportedRouter(routing); name != "" {
		return refusal("Ballast does not have this router: use gatewayAPI, istio, smi, nginx, alb or plugins, or Skipper through spec.ingress or spec.routegroup"),
			routingPath.Child(name), nil
	}

	var routers []traffic.Router
	if routing.GatewayAPI != nil {
		routers, path = append(routers, gatewayapi.New(*routing.GatewayAPI, subjectOf(rollout))), routingPath.Child("gatewayAPI")
	}
	if routing.Istio != nil {
		routers, path = append(routers, istio.New(*routing.Istio, subjectOf(rollout))), routingPath.Child("istio")
		if rule := routing.Istio.DestinationRule; rule != nil {
			subsets = &Subsets{Stable: rule.StableSubsetName, Canary: rule.CanarySubsetName}
		}
	}
	if routing.SMI != nil {
		routers, path = append(routers, smi.New(*routing.SMI, subjectOf(rollout))), routingPath.Child("smi")
	}
	if routing.Nginx != nil {
		routers, path = append(routers, nginx.New(*routing.Nginx, subjectOf(rollout))), routingPath.Child("nginx")
	}
	if routing.ALB != nil {
		routers, path = append(routers, alb.New(*routing.ALB, subjectOf(rollout))), routingPath.Child("alb")
	}
	for name := range routing.Plugins {
		routers, path = append(routers, pluginRouter(rollout, name, options)), routingPath.Child("plugins").Key(name)
	}
	switch len(routers) {
	case 0:
		return nil, nil, nil
	case 1:
		return routers[0], path, subsets
	}
	return refusal("set at most one of gatewayAPI, istio, smi, nginx, alb and plugins, and name at most one plugin"), routingPath, nil
}

func unsupportedRouter(routing *v1alpha1.TrafficRouting) string {
	unsupported := map[string]*v1alpha1.UnsupportedRouter{
		"ambassador": routing.Ambassador, "apisix": routing.Apisix, "appMesh": routing.AppMesh, "traefik": routing.Traefik,
	}
	for _, name := range slices.Sorted(maps.Keys(unsupported)) {
		if unsupported[name] != nil {
			return name
		}
	}
	return ""
}

func subjectOf(rollout *v1alpha1.Rollout) traffic.Subject {
	canary := rollout.Spec.Strategy.Canary
	subject := traffic.Subject{Namespace: rollout.Namespace, Name: rollout.Name, Services: [2]string{canary.StableService, canary.CanaryService}}
	if canary.PingPong != nil {
		subject.Services = [2]string{canary.PingPong.PingService, canary.PingPong.PongService}
	}
	for _, port := range ServicePorts(&rollout.Spec, ContainerPorts(cmp.Or(rollout.Spec.Template, &corev1.PodTemplateSpec{}))) {
		subject.RevisionPorts = append(subject.RevisionPorts, port.Port)
	}
	return subject
}

func pluginRouter(rollout *v1alpha1.Rollout, name string, options Options) traffic.Router {
	if options.Plugin != nil {
		return options.Plugin(rollout, name)
	}
	return validator(func(_ *field.Path, needs traffic.Needs) field.ErrorList {
		return PluginSettings(rollout).Validate(needs)
	})
}

// PluginSettings returns what the plugin of a Rollout that names one is told about it.
func PluginSettings(rollout *v1alpha1.Rollout) traffic.PluginSettings {
	canary := rollout.Spec.Strategy.Canary
	settings := traffic.PluginSettings{
		Namespace: rollout.Namespace, Name: rollout.Name, UID: rollout.UID, Labels: rollout.Labels, Annotations: rollout.Annotations,
		MaxWeight: ptr.Deref(canary.TrafficRouting.MaxTrafficWeight, 100),
	}
	for _, config := range canary.TrafficRouting.Plugins {
		settings.Config = config.Raw
	}
	addRoute := func(name string) {
		if !slices.Contains(settings.ManagedRoutes, name) {
			settings.ManagedRoutes = append(settings.ManagedRoutes, name)
		}
	}
	for _, route := range canary.TrafficRouting.ManagedRoutes {
		addRoute(route.Name)
	}
	for _, step := range canary.Steps {
		if step.SetHeaderRoute != nil {
			addRoute(step.SetHeaderRoute.Name)
		}
		if step.SetMirrorRoute != nil {
			addRoute(step.SetMirrorRoute.Name)
		}
	}
	return settings
}

// validator stands for a router that cannot run.
type validator func(*field.Path, traffic.Needs) field.ErrorList

func refusal(message string) validator {
	return func(path *field.Path, _ traffic.Needs) field.ErrorList {
		return field.ErrorList{field.Forbidden(path, message)}
	}
}

func (v validator) Validate(path *field.Path, needs traffic.Needs) field.ErrorList {
	return v(path, needs)
}

func (validator) Read(k8s.Store) (traffic.Observed, error) { return traffic.Observed{}, nil }

func (validator) Write(context.Context, k8s.Store, traffic.Plan) error {
	return errors.New("the router in strategy.canary.trafficRouting cannot run")
}
