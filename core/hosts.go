package core

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/ballast-rollouts/ballast/traffic"
)

// revisionHosts gives every revision with ready pods <rollout>-<hash>.<domain>, and the newest with
// each version <rollout>-<version>.<domain>, under the cluster domains that the Rollout's hosts are in.
func (p *pass) revisionHosts() []traffic.RevisionHost {
	domains := p.clusterDomains()
	if len(domains) == 0 {
		return nil
	}
	var hosts []traffic.RevisionHost
	for _, r := range p.revisions {
		if !r.mayHaveOwnRoute() {
			continue
		}
		labels := []string{r.name}
		versioned := LabelValue(p.Rollout.Name) + "-" + hostLabel.Replace(strings.ToLower(r.version))
		if p.resolve(r.version) == r && len(validation.IsDNS1123Label(versioned)) == 0 && !slices.ContainsFunc(hosts, hasHostUnder(versioned)) {
			labels = append(labels, versioned)
		}
		host := traffic.RevisionHost{To: traffic.Backend{Service: r.name, Hash: r.hash}}
		for _, domain := range domains {
			for _, label := range labels {
				if name := label + "." + domain; !slices.Contains(p.hosts(), name) {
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

// clusterDomains keeps an application that is only served internally from appearing under a public domain.
func (p *pass) clusterDomains() []string {
	var domains []string
	for _, domain := range p.Options.ClusterDomains {
		if slices.ContainsFunc(p.hosts(), func(host string) bool { return host == domain || strings.HasSuffix(host, "."+domain) }) {
			domains = append(domains, domain)
		}
	}
	return domains
}

func (p *pass) hosts() []string {
	var hosts []string
	if p.spec.Ingress != nil {
		hosts = append(hosts, p.spec.Ingress.Hosts...)
	}
	if p.spec.RouteGroup != nil {
		hosts = append(hosts, p.spec.RouteGroup.Hosts...)
	}
	return hosts
}
