package convert

import (
	"cmp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"

	"github.com/ballast-rollouts/ballast/traffic"
)

const byPathMode = string(networkingv1.PathTypeImplementationSpecific)

// ingressSpec folds the Canary's Ingress into the Rollout, if all its hosts lead the same paths to the application.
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
	hosts, paths := sharedPaths(old.Spec.Rules, f.service)
	if len(paths) == 0 {
		f.note("spec.ingressRef", "Ingress %s does not lead the same paths of named hosts to Service %s alone, and is left as it is; describe its routes in spec.routegroup", f.ingress, f.service)
		return nil
	}
	ingress := f.consume(document)
	for _, path := range []string{"spec.rules", "spec.ingressClassName", "spec.tls"} {
		take[any](ingress, path)
	}
	spec := &traffic.IngressSpec{
		Hosts: hosts, BackendPort: intstr.FromInt32(port.Port), IngressClassName: old.Spec.IngressClassName, TLS: ingress.certificates(old.Spec.TLS, hosts),
		Metadata: traffic.Metadata{Labels: old.Labels, Annotations: userAnnotations(document)},
	}
	switch {
	case slices.ContainsFunc(paths, func(path traffic.IngressPath) bool {
		return path.Path == "/" && (path.PathType == byPathMode || len(paths) == 1 && path.PathType != string(networkingv1.PathTypeExact))
	}): // it has all requests
	case len(paths) == 1 && paths[0].PathType == byPathMode:
		spec.Path = paths[0].Path
	default:
		spec.Paths = paths
	}
	return spec
}

// sharedPaths returns nothing unless every rule names a host, and all hosts lead the same paths to one Service.
func sharedPaths(rules []networkingv1.IngressRule, service string) (hosts []string, shared []traffic.IngressPath) {
	byHost := map[string][]traffic.IngressPath{}
	for _, rule := range rules {
		for _, path := range ptr.Deref(rule.HTTP, networkingv1.HTTPIngressRuleValue{}).Paths {
			if rule.Host == "" || path.Backend.Service == nil || path.Backend.Service.Name != service {
				return nil, nil
			}
			added := traffic.IngressPath{Path: cmp.Or(path.Path, "/"), PathType: cmp.Or(string(ptr.Deref(path.PathType, "")), byPathMode)}
			if hosts = append(hosts, rule.Host); !slices.Contains(byHost[rule.Host], added) {
				byHost[rule.Host] = append(byHost[rule.Host], added)
			}
		}
	}
	hosts = slices.Compact(slices.Sorted(slices.Values(hosts)))
	for _, host := range hosts {
		shared = byHost[hosts[0]]
		if len(byHost[host]) != len(shared) || slices.ContainsFunc(byHost[host], func(path traffic.IngressPath) bool { return !slices.Contains(shared, path) }) {
			return nil, nil
		}
	}
	return hosts, shared
}

// certificates leaves out the entries that give Skipper no certificate for any of the hosts.
func (s *source) certificates(entries []networkingv1.IngressTLS, hosts []string) (tls []traffic.TLS) {
	for _, entry := range entries {
		if entry.SecretName != "" && slices.ContainsFunc(entry.Hosts, func(host string) bool { return slices.Contains(hosts, host) }) {
			tls = append(tls, traffic.TLS(entry))
		} else {
			s.note("spec.tls", "the entry for [%s] is not carried over; Skipper uses only one that has a secretName and the exact name of a host", strings.Join(entry.Hosts, ", "))
		}
	}
	return tls
}
