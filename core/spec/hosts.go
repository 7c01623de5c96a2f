package spec

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/ballast-rollouts/ballast/core/names"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

// Domains returns the cluster domains under which a spec's revisions get hosts: for each of its own hosts the longest
// that it is in. An application under internal.corp.test must not appear under corp.test.
func (o Options) Domains(spec *v1alpha1.RolloutSpec) (domains []string) {
	if len(o.ClusterDomains) == 0 {
		return nil
	}
	for _, host := range Hosts(spec) {
		if domain := o.domainOf(host); domain != "" && !slices.Contains(domains, domain) {
			domains = append(domains, domain)
		}
	}
	// In the operator's order, so that reordering the hosts changes no route.
	slices.SortFunc(domains, func(a, b string) int { return slices.Index(o.ClusterDomains, a) - slices.Index(o.ClusterDomains, b) })
	return domains
}

func (o Options) domainOf(host string) (longest string) {
	for _, domain := range o.ClusterDomains {
		if len(domain) > len(longest) && strings.HasSuffix("."+host, "."+domain) {
			longest = domain
		}
	}
	return longest
}

// HostChoice is two names for one of a revision's hosts. Distinct is for when Short is, or may be, someone else's.
// Either is empty if it cannot be a host.
type HostChoice struct{ Short, Distinct string }

// HostChoices returns the hosts for a revision's hash or version: <rollout>-<word>.<domain>, or <rollout>-<word>-<tag>.<domain>.
// The tag stands for the Rollout's namespace and name.
func (o Options) HostChoices(rollout *v1alpha1.Rollout, word, domain string) HostChoice {
	under := func(label string) string {
		host := label + "." + domain
		if word == "" || len(validation.IsDNS1123Label(label)) > 0 || len(host) > validation.DNS1123SubdomainMaxLength || o.domainOf(host) != domain {
			return ""
		}
		return host
	}
	label := names.Child(rollout.Name, hostLabel.Replace(strings.ToLower(word)))
	return HostChoice{under(label), under(label + "-" + names.Hash(rollout.Namespace + "/" + rollout.Name)[5:])}
}

var hostLabel = strings.NewReplacer(".", "-", "_", "-")

// ShortHosts returns a pattern for each domain, which is the same for Rollouts whose revisions have the same short hosts.
func (o Options) ShortHosts(rollout *v1alpha1.Rollout) (patterns []string) {
	for _, domain := range o.Domains(&rollout.Spec) {
		patterns = append(patterns, names.Child(rollout.Name, "*")+"."+domain)
	}
	return patterns
}
