package safety

import (
	"maps"
	"slices"

	"github.com/ballast-rollouts/ballast/core/internal/observe"
	"github.com/ballast-rollouts/ballast/core/spec"
	"github.com/ballast-rollouts/ballast/traffic"
)

// revisionHosts gives each revision a host for its hash, and the newest with each version one for that, in each of the Rollout's domains.
func revisionHosts(o *observe.Observed, revisions observe.Revisions) (hosts []traffic.RevisionHost) {
	domains := o.Options.Domains(o.Spec.RolloutSpec)
	if len(domains) == 0 {
		return nil
	}
	var given []string
	for _, r := range revisions {
		words := []string{r.Hash}
		if o.Lookup(r.Version) == r {
			words = append(words, r.Version)
		}
		host := traffic.RevisionHost{To: traffic.Backend{Service: r.Name, Hash: r.Hash}}
		for _, domain := range domains {
			for _, word := range words {
				// The versions v1.0 and v1-0 have the same.
				if name := choose(o, o.Options.HostChoices(o.Rollout, word, domain)); name != "" && !slices.Contains(given, name) {
					host.Hosts, given = append(host.Hosts, name), append(given, name)
				}
			}
		}
		hosts = append(hosts, host)
	}
	return hosts
}

// choose keeps the name that serves for as long as it is free, since clients know it. It returns "" if neither is free.
func choose(o *observe.Observed, choice spec.HostChoice) string {
	free, served := o.Route.FreeHosts, slices.Concat(slices.Collect(maps.Values(o.Route.Hosts))...)
	for _, name := range []string{choice.Short, choice.Distinct} {
		if free[name] && slices.Contains(served, name) {
			return name
		}
	}
	switch {
	case free[choice.Short] && o.Route.OwnsShortHosts:
		return choice.Short
	case free[choice.Distinct]:
		return choice.Distinct
	}
	return ""
}
