package safety

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/ballast-rollouts/ballast/core/internal/observe"
	"github.com/ballast-rollouts/ballast/core/names"
	"github.com/ballast-rollouts/ballast/core/spec"
	"github.com/ballast-rollouts/ballast/traffic"
)

// revisionHosts gives each revision <rollout>-<hash>.<domain>, and the newest with each version
// <rollout>-<version>.<domain>, under the cluster domains that the Rollout's hosts are in.
func revisionHosts(o *observe.Observed, revisions observe.Revisions) []traffic.RevisionHost {
	own := spec.Hosts(o.Spec.RolloutSpec)
	// An application that is only served internally must not appear under a public domain.
	domains := slices.DeleteFunc(slices.Clone(o.Options.ClusterDomains), func(domain string) bool {
		return !slices.ContainsFunc(own, func(host string) bool { return host == domain || strings.HasSuffix(host, "."+domain) })
	})
	if len(domains) == 0 {
		return nil
	}
	var hosts []traffic.RevisionHost
	for _, r := range revisions {
		prefixes := []string{r.Name}
		versioned := names.Child(o.Rollout.Name, hostLabel.Replace(strings.ToLower(r.Version)))
		if o.Lookup(r.Version) == r && len(validation.IsDNS1123Label(versioned)) == 0 && !slices.ContainsFunc(hosts, hasHostUnder(versioned)) {
			prefixes = append(prefixes, versioned)
		}
		host := traffic.RevisionHost{To: traffic.Backend{Service: r.Name, Hash: r.Hash}}
		for _, domain := range domains {
			for _, prefix := range prefixes {
				if name := prefix + "." + domain; !slices.Contains(own, name) {
					host.Hosts = append(host.Hosts, name)
				}
			}
		}
		hosts = append(hosts, host)
	}
	return hosts
}

var hostLabel = strings.NewReplacer(".", "-", "_", "-")

func hasHostUnder(label string) func(traffic.RevisionHost) bool {
	return func(host traffic.RevisionHost) bool {
		return slices.ContainsFunc(host.Hosts, func(name string) bool { return strings.HasPrefix(name, label+".") })
	}
}
