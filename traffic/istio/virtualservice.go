package istio

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/ballast-rollouts/ballast/traffic"
	"github.com/ballast-rollouts/ballast/traffic/internal/borrowed"
)

const (
	http = "http"
	tls  = "tls"
	tcp  = "tcp"
)

// virtualService is a VirtualService without the Rollout's managed routes.
type virtualService struct {
	routes       []route
	rulePrefix   string
	destinations borrowed.Destinations
	// mismatch names a route that the spec chooses and that cannot be split. It keeps any plan from the others but an abort's (P11).
	mismatch error
}

type route struct {
	protocol string
	// number counts the user's routes of the protocol, from 1.
	number int
	fields borrowed.Fields
	split  bool
}

func (r route) String() string { return fmt.Sprintf("your %s route %d", r.protocol, r.number) }

// selector is an entry of routes, tlsRoutes or tcpRoutes.
type selector struct {
	description string
	fits        func(route borrowed.Fields) bool
}

func (r router) parse(object *unstructured.Unstructured, ref traffic.VirtualServiceRef, subsetHost string) (virtualService, error) {
	ledger, err := borrowed.ReadLedger(object, r.subject.Name)
	if err != nil {
		return virtualService{}, err
	}
	v := virtualService{rulePrefix: borrowed.RulePrefix(r.subject.Name), destinations: r.destinations(ledger, subsetHost)}
	both := fmt.Sprintf("both %s and %s", v.destinations.Fixed[0], v.destinations.Fixed[1])
	if r.spec.DestinationRule != nil {
		both += " as subsets of " + subsetHost
	}

	for _, protocol := range []string{http, tls, tcp} {
		own := slices.DeleteFunc(borrowed.List(borrowed.Child(object.Object, "spec"), protocol), func(fields borrowed.Fields) bool {
			return strings.HasPrefix(borrowed.Text(fields, "name"), v.rulePrefix)
		})
		selectors := selectorsOf(ref, protocol)
		for _, s := range selectors {
			if !slices.ContainsFunc(own, s.fits) {
				v.mismatch = cmp.Or(v.mismatch, fmt.Errorf("it has no %s route %s", protocol, s.description))
			}
		}
		for i, fields := range own {
			selected := slices.ContainsFunc(selectors, func(s selector) bool { return s.fits(fields) })
			hasBoth := v.destinations.HasBoth(borrowed.List(fields, "route"))
			found := route{protocol: protocol, number: i + 1, fields: fields, split: hasBoth && (selected || len(selectors) == 0)}
			if selected && !hasBoth {
				v.mismatch = cmp.Or(v.mismatch, fmt.Errorf("%s must have %s among its destinations", found, both))
			}
			v.routes = append(v.routes, found)
		}
	}
	if !slices.ContainsFunc(v.routes, func(r route) bool { return r.split }) {
		return virtualService{}, cmp.Or(v.mismatch, fmt.Errorf("no route has %s among its destinations: add them", both))
	}
	return v, nil
}

// write puts each managed route just before the route that it narrows, since Istio takes the first that fits.
func (v virtualService) write(spec borrowed.Fields, plan traffic.Plan) error {
	lists := map[string][]borrowed.Fields{}
	for _, route := range v.routes {
		if route.split {
			destinations, err := v.destinations.Write(borrowed.List(route.fields, "route"), plan)
			if err != nil {
				return fmt.Errorf("%s: %w", route, err)
			}
			borrowed.SetList(route.fields, "route", destinations)
		}
		if route.split && route.protocol == http {
			managed, err := v.managedRoutes(route, slices.Concat(borrowed.HeadersFirst(plan.Routes)))
			if err != nil {
				return err
			}
			lists[http] = append(lists[http], managed...)
		}
		lists[route.protocol] = append(lists[route.protocol], route.fields)
	}
	for protocol, list := range lists {
		borrowed.SetList(spec, protocol, list)
	}
	return nil
}

func selectorsOf(ref traffic.VirtualServiceRef, protocol string) []selector {
	var selectors []selector
	switch protocol {
	case http:
		for _, name := range ref.Routes {
			selectors = append(selectors, selector{"named " + name, func(route borrowed.Fields) bool { return borrowed.Text(route, "name") == name }})
		}
	case tls:
		for _, route := range ref.TLSRoutes {
			selectors = append(selectors, selector{fmt.Sprintf("for port %d and SNI hosts %v", route.Port, route.SNIHosts), matching(route.Port, route.SNIHosts)})
		}
	case tcp:
		for _, route := range ref.TCPRoutes {
			selectors = append(selectors, selector{fmt.Sprintf("for port %d", route.Port), matching(route.Port, nil)})
		}
	}
	return selectors
}

func matching(port int64, sniHosts []string) func(borrowed.Fields) bool {
	return func(route borrowed.Fields) bool {
		ports, hosts := sets.New[int64](), sets.New[string]()
		for _, match := range borrowed.List(route, "match") {
			number, _ := borrowed.Number(match, "port")
			names, _, _ := unstructured.NestedStringSlice(match, "sniHosts")
			ports.Insert(number)
			hosts.Insert(names...)
		}
		return (port == 0 || ports.Equal(sets.New(port))) && (len(sniHosts) == 0 || hosts.Equal(sets.New(sniHosts...)))
	}
}

func (r router) destinations(ledger borrowed.Ledger, subsetHost string) borrowed.Destinations {
	d := borrowed.Destinations{Fixed: r.subject.Services, Added: ledger.Services, Retarget: r.retarget}
	rule := r.spec.DestinationRule
	if rule != nil {
		d.Fixed = [2]string{rule.StableSubsetName, rule.CanarySubsetName}
	}
	d.Name = func(entry borrowed.Fields) string {
		destination := borrowed.Child(entry, "destination")
		host, subset := r.shortHost(borrowed.Text(destination, "host")), borrowed.Text(destination, "subset")
		switch {
		case rule == nil:
			return host
		case host == r.shortHost(subsetHost):
			return subset
		case slices.Contains(d.Fixed[:], host):
			return "" // a Service that is named like a subset
		}
		return host
	}
	return d
}

// shortHost returns the Service's name for a host in the Rollout's namespace, and any other host as it is.
func (r router) shortHost(host string) string {
	service, domain, _ := strings.Cut(host, ".")
	if domain == r.subject.Namespace || strings.HasPrefix(domain+".", r.subject.Namespace+".svc.") {
		return service
	}
	return host
}

// retarget uses a short host, which Istio completes with the VirtualService's namespace.
func (r router) retarget(entry borrowed.Fields, service string) (err error) {
	destination := borrowed.Child(entry, "destination")
	destination["host"] = service
	delete(destination, "subset")
	port := borrowed.Child(destination, "port")
	if number, ok := borrowed.Number(port, "number"); ok {
		port["number"], err = borrowed.RevisionPort(r.subject, number)
	}
	return err
}
