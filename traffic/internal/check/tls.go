package check

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/ballast-rollouts/ballast/traffic"
)

// TLS checks the certificates of a route with some hosts. An entry may list more, for cert-manager, and on an Ingress wildcards too.
func TLS(path *field.Path, entries []traffic.TLS, served []string, allowsWildcards bool) (errs field.ErrorList) {
	seen := map[string]bool{}
	for i, entry := range entries {
		hosts := path.Index(i).Child("hosts")
		errs = append(errs, Invalid(path.Index(i).Child("secretName"), entry.SecretName, validation.IsDNS1123Subdomain(entry.SecretName)...)...)
		if !slices.ContainsFunc(entry.Hosts, func(host string) bool { return slices.Contains(served, host) }) {
			errs = append(errs, field.Required(hosts, "Skipper serves a certificate only for hosts that the route has, and matches no wildcard: list one of them"))
			continue
		}
		for j, host := range entry.Hosts {
			name, isWildcard := strings.CutPrefix(host, "*.")
			switch {
			case isWildcard && !allowsWildcards:
				errs = append(errs, field.Invalid(hosts.Index(j), host, "a RouteGroup takes no wildcard: list each host"))
			case len(validation.IsDNS1123Subdomain(name)) > 0:
				errs = append(errs, field.Invalid(hosts.Index(j), host, "must be a DNS name in lower case, such as shop.example.org"))
			case seen[host]:
				errs = append(errs, field.Invalid(hosts.Index(j), host, "Skipper serves one certificate for a host: list it once"))
			}
			seen[host] = true
		}
	}
	return errs
}
