package skipper

import "github.com/ballast-rollouts/ballast/traffic/internal/layout"

// readsOf returns the Service for which the answers of a route for reads count, or "" for any other route. Skipper counts each
// request once: for the entry if a filter answers it, for retry if the revision has failed it, and otherwise for ask.
func readsOf(marker *layout.Marker) string {
	switch marker.Role {
	case layout.RoleRest, layout.RoleRead, layout.RoleEntry, layout.RoleAsk, layout.RoleRetry:
		if len(marker.Services) > 0 {
			return marker.Services[len(marker.Services)-1]
		}
	}
	return ""
}

// Retried returns the ids of the routes by which stable answers for another revision. Services and HeaderServices list them under
// that revision, and each of their answers is an error of it, whatever its status.
func (t *Table) Retried(namespace, name string) (ids []string) {
	for _, r := range t.marked[namespace+"/"+name] {
		if r.marker.Role == layout.RoleRetry {
			ids = append(ids, r.id)
		}
	}
	return ids
}
