package kube

import (
	"cmp"
	"errors"
	"reflect"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/internalversion"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	apiwatch "k8s.io/apimachinery/pkg/watch"

	"github.com/ballast-rollouts/ballast/traffic/ingress"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
	"github.com/ballast-rollouts/ballast/traffic/rank"
	"github.com/ballast-rollouts/ballast/traffic/routegroup"
)

var routeKinds = []*k8s.Kind{ingress.Kind, routegroup.Kind}

// route is cached in place of anyone's Ingress or RouteGroup. It is in a group for each of its hosts.
type route struct {
	metav1.PartialObjectMetadata
	described *rank.Object
}

// allHosts is the group of the routes that name none.
const allHosts = ""

func (c *Cluster) newRoute(kind *k8s.Kind, item runtime.Object) *route {
	object, r := item.(k8s.Object), &route{}
	if kind == ingress.Kind {
		r.described = ingress.Describe(object, c.PathMode)
	} else {
		r.described = routegroup.Describe(object)
	}
	r.Namespace, r.Name, r.UID, r.ResourceVersion = object.GetNamespace(), object.GetName(), object.GetUID(), object.GetResourceVersion()
	return r
}

func (r *route) groups() (groups []types.NamespacedName) {
	for _, host := range r.described.Hosts {
		groups = append(groups, types.NamespacedName{Name: host})
	}
	if slices.ContainsFunc(r.described.Claims, func(claim rank.Claim) bool { return len(claim.Hosts) == 0 }) {
		groups = append(groups, types.NamespacedName{Name: allHosts})
	}
	return groups
}

// concerns reports whether a change is news to a reader. A Rollout hears of its own routes as its children.
func concerns(reader *Reader, before, after k8s.Object) bool {
	was, _ := before.(*route)
	is, _ := after.(*route)
	if was == nil && is == nil {
		return true
	}
	foreign := func(r *route) bool {
		owner := reader.owner.Load()
		return r != nil && (owner == nil || *owner != types.NamespacedName{Namespace: r.Namespace, Name: r.described.Rollout})
	}
	return (foreign(was) || foreign(is)) && (was == nil || is == nil || !reflect.DeepEqual(was.described, is.described))
}

// asRoutes replaces a page of a list, so that no more than one is ever held whole.
func (c *Cluster) asRoutes(kind *k8s.Kind, list runtime.Object) (runtime.Object, error) {
	page, err := meta.ListAccessor(list)
	if err != nil {
		return nil, err
	}
	routes := &internalversion.List{ListMeta: metav1.ListMeta{ResourceVersion: page.GetResourceVersion(), Continue: page.GetContinue()}}
	return routes, meta.EachListItem(list, func(item runtime.Object) error {
		routes.Items = append(routes.Items, c.newRoute(kind, item))
		return nil
	})
}

func (c *Cluster) watchRoutes(kind *k8s.Kind, events apiwatch.Interface) apiwatch.Interface {
	return apiwatch.Filter(events, func(event apiwatch.Event) (apiwatch.Event, bool) {
		if event.Type != apiwatch.Error {
			event.Object = c.newRoute(kind, event.Object)
		}
		return event, true
	})
}

// RoutesOn returns everyone's Ingresses and RouteGroups that have one of some hosts, or a route for all hosts.
// Hosts belong to no namespace, so a controller for one looks at all if it may. everywhere says that it has.
// With retry, it asks again for a kind that the cluster has lacked.
func (v *View) RoutesOn(hosts []string, retry bool) (objects []*rank.Object, everywhere bool, err error) {
	everywhere = true
	for _, kind := range routeKinds {
		found, err := v.routesOn(scope{kind: kind, routes: true}, hosts, retry)
		if unavailable, ok := errors.AsType[*UnavailableError](err); ok && apierrors.IsForbidden(unavailable.Err) && v.reader.cluster.namespace != "" {
			found, err = v.routesOn(scope{kind: kind, namespace: v.reader.cluster.namespace, routes: true}, hosts, retry)
			everywhere = everywhere && err != nil // the cluster has no such kind
		}
		if _, unavailable := errors.AsType[*UnavailableError](err); err != nil && !unavailable {
			return nil, false, err
		}
		objects = append(objects, found...)
	}
	slices.SortFunc(objects, func(a, b *rank.Object) int {
		return cmp.Or(cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name), cmp.Compare(a.Kind, b.Kind))
	})
	return slices.Compact(objects), everywhere, nil
}

func (v *View) routesOn(all scope, hosts []string, retry bool) (objects []*rank.Object, err error) {
	for _, host := range append(slices.Clip(hosts), allHosts) {
		group := types.NamespacedName{Name: host}
		w := v.reader.subscribe(all, group, retry)
		if err := w.wait(v.ctx); err != nil {
			return nil, err
		}
		for _, object := range w.group(group) {
			objects = append(objects, object.(*route).described)
		}
	}
	return objects, nil
}

// IngressClasses returns none if the controller may not read them.
func (v *View) IngressClasses() ([]k8s.Object, error) {
	all := scope{kind: ingress.ClassKind}
	classes, err := v.read(all, all, "", false)
	if _, unavailable := errors.AsType[*UnavailableError](err); unavailable {
		return nil, nil
	}
	return classes, err
}
