package convert

import (
	"errors"
	"fmt"
	"slices"

	rgv1 "github.com/szuecs/routegroup-client/apis/zalando.org/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/ballast-rollouts/ballast/traffic"
)

// adoptRouteGroup turns the backend that is the Service into the revisions. The others become additionalBackends.
func adoptRouteGroup(s *source, service string) (any, intstr.IntOrString, error) {
	var old rgv1.RouteGroup
	if err := recode(s.document.Object, &old); err != nil {
		s.fail("", err)
	}
	spec, own := &traffic.RouteGroupSpec{Hosts: old.Spec.Hosts, Metadata: routeMetadata(s.document)}, ""
	for _, backend := range old.Spec.Backends {
		switch {
		case backend.ServiceName != service:
			spec.AdditionalBackends = append(spec.AdditionalBackends, backend)
		case own != "":
			return nil, intstr.IntOrString{}, fmt.Errorf("two of its backends are Service %s; give one a RouteGroup of its own first", service)
		default:
			own, spec.BackendPort, spec.LBAlgorithm = backend.Name, int32(backend.ServicePort), string(backend.Algorithm)
		}
	}
	port := intstr.FromInt32(spec.BackendPort)
	if len(spec.Hosts) == 0 {
		return nil, port, errors.New("it has no hosts; name them first")
	}
	routes, used := old.Spec.Routes, false
	if len(routes) == 0 {
		routes = []rgv1.RouteGroupRouteSpec{{}}
	}
	for i := range routes {
		backends := &routes[i].Backends
		if len(*backends) == 0 {
			*backends = old.Spec.DefaultBackends
		}
		if !slices.ContainsFunc(*backends, func(ref rgv1.RouteGroupBackendReference) bool { return ref.BackendName == own }) {
			continue
		}
		if len(*backends) > 1 {
			return nil, port, fmt.Errorf("it splits requests between Service %s and another backend; end that split first", service)
		}
		*backends, used = nil, true
	}
	if !used {
		return nil, port, fmt.Errorf("no route of it leads to Service %s", service)
	}
	spec.Routes, spec.TLS = old.Spec.Routes, s.certificates(spec.Hosts)
	return spec, port, nil
}
