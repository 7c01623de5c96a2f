package owned

import (
	"maps"
	"slices"
	"strings"

	"github.com/ballast-rollouts/ballast/traffic"
	"github.com/ballast-rollouts/ballast/traffic/internal/layout"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

// Annotations of kube-ingress-aws-controller, whose load balancers end TLS.
const (
	sharedKey      = loadBalancerPrefix + "load-balancer-shared"
	certificateKey = loadBalancerPrefix + "load-balancer-ssl-cert"
	// noCertificate makes kube-ingress-aws-controller skip an object. It has no annotation for that, and logs this value.
	noCertificate = "none-since-the-main-route-has-the-load-balancer"
)

// AsExtra keeps an extra object from getting a load balancer or a Certificate of its own, which would come and go with it.
func AsExtra(object k8s.Object, tls []traffic.TLS) {
	annotations := object.GetAnnotations()
	if annotations[sharedKey] == "false" {
		annotations[certificateKey] = noCertificate
	}
	maps.DeleteFunc(annotations, func(key, _ string) bool {
		return len(tls) > 0 && (strings.HasPrefix(key, "cert-manager.io/") || key == "kubernetes.io/tls-acme")
	})
}

// TLSFor returns the tls of an object. A revision's hosts get the first Secret for a host in their domain, or else the first of all.
func TLSFor(tls []traffic.TLS, hosts []string, role layout.Role) (own []traffic.TLS) {
	if role != layout.RoleHost || len(tls) == 0 {
		for _, entry := range tls {
			own = append(own, *entry.DeepCopy())
		}
		return own
	}
	i := slices.IndexFunc(tls, func(entry traffic.TLS) bool {
		return slices.ContainsFunc(entry.Hosts, func(host string) bool { return domainOf(host) == domainOf(hosts[0]) })
	})
	return []traffic.TLS{{Hosts: slices.Clone(hosts), SecretName: tls[max(0, i)].SecretName}}
}

func domainOf(host string) string {
	_, domain, _ := strings.Cut(host, ".")
	return domain
}

// HasOwnTLS reports whether a stored object's tls came from the spec, and not from admission.
func HasOwnTLS(stored k8s.Object) bool {
	spec := SpecOf[struct{ TLS []traffic.TLS }](stored)
	return spec != nil && len(spec.TLS) > 0 && !IsTrial(stored)
}
