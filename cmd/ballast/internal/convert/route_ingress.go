package convert

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"

	"github.com/ballast-rollouts/ballast/traffic"
)

const byPathMode = string(networkingv1.PathTypeImplementationSpecific)

// adoptIngress keeps each path and its type as they are, since a Rollout outranks only a route that fits the very same requests.
func adoptIngress(s *source, service string) (any, intstr.IntOrString, error) {
	var old networkingv1.Ingress
	if err := recode(s.document.Object, &old); err != nil {
		s.fail("", err)
	}
	spec := &traffic.IngressSpec{IngressClassName: old.Spec.IngressClassName, Metadata: routeMetadata(s.document)}
	if old.Spec.DefaultBackend != nil {
		return nil, spec.BackendPort, errors.New("it has a defaultBackend; write that as a rule with a host first")
	}
	if err := sharePaths(spec, old.Spec.Rules, service); err != nil {
		return nil, spec.BackendPort, err
	}
	spec.TLS = s.certificates(spec.Hosts)
	if len(spec.Paths) == 1 && spec.Paths[0].PathType == byPathMode {
		spec.Path, spec.Paths = spec.Paths[0].Path, nil
	}
	for i := range spec.Paths {
		spec.Paths[i].Path = cmp.Or(spec.Paths[i].Path, "/")
	}
	return spec, spec.BackendPort, nil
}

// sharePaths fills in the hosts, paths and port, if all hosts lead the same paths to one port of a Service.
func sharePaths(spec *traffic.IngressSpec, rules []networkingv1.IngressRule, service string) error {
	byHost := map[string][]traffic.IngressPath{}
	for _, rule := range rules {
		for _, path := range ptr.Deref(rule.HTTP, networkingv1.HTTPIngressRuleValue{}).Paths {
			backend := ptr.Deref(path.Backend.Service, networkingv1.IngressServiceBackend{})
			port := intstr.FromInt32(backend.Port.Number)
			if backend.Port.Name != "" {
				port = intstr.FromString(backend.Port.Name)
			}
			switch spec.BackendPort = cmp.Or(spec.BackendPort, port); {
			case rule.Host == "":
				return errors.New("a rule has no host; name its hosts first")
			case backend.Name != service || port != spec.BackendPort:
				return fmt.Errorf("it leads to more than one port of Service %s, or to another; give that port an Ingress of its own first", service)
			}
			added := traffic.IngressPath{Path: path.Path, PathType: cmp.Or(string(ptr.Deref(path.PathType, "")), byPathMode)}
			if spec.Hosts = append(spec.Hosts, rule.Host); !slices.Contains(byHost[rule.Host], added) {
				byHost[rule.Host] = append(byHost[rule.Host], added)
			}
		}
	}
	spec.Hosts = slices.Compact(slices.Sorted(slices.Values(spec.Hosts)))
	for _, host := range spec.Hosts {
		spec.Paths = byHost[spec.Hosts[0]]
		if len(byHost[host]) != len(spec.Paths) || slices.ContainsFunc(byHost[host], func(path traffic.IngressPath) bool { return !slices.Contains(spec.Paths, path) }) {
			return errors.New("its hosts have different paths; write it as a RouteGroup first")
		}
	}
	if len(spec.Hosts) == 0 {
		return errors.New("it has no paths")
	}
	return nil
}
