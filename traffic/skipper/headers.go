package skipper

import "github.com/ballast-rollouts/ballast/traffic/internal/layout"

// HeaderServices is Services for a Rollout's header routes, whose requests are not a random share.
func (t *Table) HeaderServices(namespace, name string) map[string]string {
	services := map[string]string{}
	for _, r := range t.marked[namespace+"/"+name] {
		if r.marker.Role == layout.RoleHeader && len(r.marker.Services) == 1 {
			services[r.id] = r.marker.Services[0]
		} else if service := readsOf(r.marker); service != "" && r.marker.ByHeader {
			services[r.id] = service
		}
	}
	return services
}
