package model

import (
	"context"
	"reflect"
	"slices"
	"strconv"
	"strings"

	rgv1 "github.com/szuecs/routegroup-client/apis/zalando.org/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/ballast-rollouts/ballast/core/kinds"
	"github.com/ballast-rollouts/ballast/core/names"
	"github.com/ballast-rollouts/ballast/core/spec"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic"
	"github.com/ballast-rollouts/ballast/traffic/ingress"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
	"github.com/ballast-rollouts/ballast/traffic/routegroup"
	"github.com/ballast-rollouts/ballast/traffic/skipper"
)

// Routes is what the route objects say.
type Routes struct {
	traffic.Observed
	// Matched are the Services to which Skipper's header and mirror routes lead. Named are all that its objects name.
	Matched, Named []string
	// byHeader are those of Matched that are not only mirrored to.
	byHeader []string
	// object is the Ingress or RouteGroup with the weights, if there is one.
	object k8s.Object
}

// served is the router's table: what it read at its last poll.
type served struct {
	Routes
	weights traffic.Split // by hash
	// endpoints has the pods that answer for each weighted Service or subset.
	endpoints map[string][]string
}

func (s served) weightOf(service string) traffic.Weight { return s.Split[service] }

// Routes returns what a router would read now, from wherever the spec has it written.
func (c *Cluster) Routes() Routes {
	if c.routes == nil {
		c.routes = c.readRoutes()
	}
	return *c.routes
}

// forgetRoutes has them read again after any change that can concern them. Reading is most of the cost of checking a write.
func (c *Cluster) forgetRoutes(kind *k8s.Kind, before, after k8s.Object) {
	switch kind {
	case kinds.Pod, kinds.ReplicaSet, kinds.EndpointSlice, kinds.Autoscaler, kinds.AnalysisRun:
	case kinds.Rollout:
		if before == nil || after == nil || before.GetGeneration() != after.GetGeneration() || after.(*v1alpha1.Rollout).Spec.ExternalIngress != nil {
			c.routes = nil
		}
	default:
		c.routes = nil
	}
}

func (c *Cluster) readRoutes() *Routes {
	rollout, routes := c.Rollout(), &Routes{}
	// While a Rollout has both of Skipper's kinds, the one that it is leaving has been serving.
	groupOptions, ingressOptions := c.Options.RouteGroup(rollout), c.Options.Ingress(rollout)
	groupOptions.Main, _ = skipper.MainName(stored{c: c}, routegroup.Kind, rollout.Name, false)
	ingressOptions.Main, _ = skipper.MainName(stored{c: c}, ingress.Kind, rollout.Name, false)
	readers := []traffic.Router{routegroup.New(nil, groupOptions), ingress.New(nil, ingressOptions)}
	if rollout.Spec.RouteGroup != nil {
		slices.Reverse(readers)
	}
	if !spec.UsesSkipper(&rollout.Spec) {
		for _, router := range spec.Routers(rollout, c.Options) {
			readers = append(readers, router.Value)
		}
	}
	if c.reader != nil { // the user's object still serves when the spec has misspelt a name in it
		readers = append(readers, c.reader)
	}
	for _, reader := range readers {
		if routes.Observed, _ = reader.Read(stored{c: c}); routes.Split != nil {
			switch c.reader = reader; reader.(type) {
			case *ingress.Router:
				routes.object = c.Get(ingress.Kind, ingressOptions.Main)
			case *routegroup.Router:
				routes.object = c.Get(routegroup.Kind, groupOptions.Main)
			}
			break
		}
	}
	switch blueGreen := rollout.Spec.Strategy.BlueGreen; {
	case routes.Split != nil || spec.UsesSkipper(&rollout.Spec):
	case rollout.Spec.ExternalIngress != nil:
		routes.Split = traffic.Split{}
		for _, revision := range rollout.Status.Traffic {
			if revision.Weight > 0 {
				routes.Split[revision.ServiceName] = traffic.FromPercent(revision.Weight)
			}
		}
	case c.plugin != nil:
		routes.Split = c.plugin.Split()
	case blueGreen != nil && c.hashBehind(routes, blueGreen.ActiveService) != "":
		routes.Split = traffic.Split{blueGreen.ActiveService: traffic.Full}
	}
	c.listSkipperServices(routes)
	return routes
}

func (c *Cluster) listSkipperServices(routes *Routes) {
	for _, object := range all[*networkingv1.Ingress](c, ingress.Kind) {
		if isTrial(object) || isUsers(object) {
			continue
		}
		for _, path := range object.Spec.Rules[0].HTTP.Paths {
			service := path.Backend.Service.Name
			if routes.Named = append(routes.Named, service); strings.Contains(object.Name, "-header-") || strings.Contains(object.Name, "-mirror-") {
				routes.Matched = append(routes.Matched, service)
			}
			if strings.Contains(object.Name, "-header-") {
				routes.byHeader = append(routes.byHeader, service)
			}
		}
	}
	for _, group := range all[*rgv1.RouteGroup](c, routegroup.Kind) {
		for _, backend := range group.Spec.Backends {
			if backend.ServiceName == "" || isTrial(group) {
				continue
			}
			routes.Named = append(routes.Named, backend.ServiceName)
			// A route's last filter is Ballast's marker, with its role.
			has := func(role string) bool {
				return slices.ContainsFunc(group.Spec.Routes, func(route rgv1.RouteGroupRouteSpec) bool {
					return len(route.Backends) == 1 && route.Backends[0].BackendName == backend.Name && len(route.Filters) > 0 &&
						strings.Contains(route.Filters[len(route.Filters)-1], strconv.Quote(role))
				})
			}
			if has("header") || has("mirror") {
				routes.Matched = append(routes.Matched, backend.ServiceName)
			}
			if has("header") {
				routes.byHeader = append(routes.byHeader, backend.ServiceName)
			}
		}
	}
}

// stored reads the objects themselves, not the controller's cache of them.
type stored struct {
	k8s.Store
	c *Cluster
}

func (s stored) Owned(kind *k8s.Kind) ([]k8s.Object, error) {
	return slices.DeleteFunc(all[k8s.Object](s.c, kind), isUsers), nil
}

func isUsers(object k8s.Object) bool { return object.GetLabels()[v1alpha1.RolloutLabel] == "" }

func (s stored) Named(kind *k8s.Kind, name string) (k8s.Object, error) {
	return s.c.Get(kind, name), nil
}

// hashBehind returns the revision that a Service or subset selects.
func (c *Cluster) hashBehind(routes *Routes, name string) string {
	if hash, isSubset := routes.Subsets[name]; isSubset {
		return hash
	}
	if service := get[*corev1.Service](c, kinds.Service, name); service != nil && service.Labels[v1alpha1.HashLabel] != v1alpha1.TakenOver {
		return service.Spec.Selector[v1alpha1.HashLabel]
	}
	if names.IsChild(c.Rollout().Name, name) {
		return names.HashOf(name)
	}
	return ""
}

// Weights returns the weights by hash that a router would read now.
func (c *Cluster) Weights() traffic.Split {
	routes, weights := c.Routes(), traffic.Split{}
	for service, weight := range routes.Split {
		weights[c.hashBehind(&routes, service)] += weight
	}
	return weights
}

// table is what a router would serve after a poll.
func (c *Cluster) table() served {
	table := served{Routes: c.Routes(), weights: c.Weights(), endpoints: map[string][]string{}}
	for name := range table.Split {
		service := name
		if hash, isSubset := table.Subsets[name]; isSubset {
			service = names.Child(c.Rollout().Name, hash)
		}
		if c.Get(kinds.Service, service) != nil && (table.object == nil || c.answers(table.object, service)) {
			table.endpoints[name] = c.Endpoints(service)
		}
	}
	return table
}

func (c *Cluster) pollRouter() {
	if table := c.table(); !reflect.DeepEqual(table, c.served) {
		c.served = table
		c.serial++
	}
	c.controller.confirm()
	c.controller.answerTrials()
}

// plugin is a traffic-router plugin that takes any plan, and cannot be read back.
type plugin struct {
	c        *Cluster
	settings traffic.PluginSettings
}

func (p plugin) Validate(_ *field.Path, needs traffic.Needs) field.ErrorList {
	return p.settings.Validate(needs)
}

func (plugin) Read(k8s.Store) (traffic.Observed, error) { return traffic.Observed{}, nil }

func (p plugin) Write(_ context.Context, _ k8s.Store, plan traffic.Plan) error {
	if c := p.c; !reflect.DeepEqual(c.plugin, &plan) {
		c.plugin, c.routes = &plan, nil
		c.serial++
	}
	return nil
}
