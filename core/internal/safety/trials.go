package safety

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/ballast-rollouts/ballast/core/internal/desired"
	"github.com/ballast-rollouts/ballast/core/internal/observe"
	"github.com/ballast-rollouts/ballast/core/spec"
)

// Probe asks the Skippers whether they have endpoints for a revision's Service.
type Probe struct {
	Service  *corev1.Service
	Protocol string
	// Due is false while it has no ready pod. The probe is written all the same, so that the poll which brings the pods can answer.
	Due bool
}

// probes last until status has their answer, so that a lost status write takes no route away again.
func probes(o *observe.Observed, d *desired.Desired) (list []Probe) {
	for _, r := range d.Revisions {
		if r.Unproven && r.Weight == 0 && r.Service != nil && d.Of(r).Replicas > 0 {
			list = append(list, Probe{r.Service, protocolOf(o, r), r.Serving > 0})
		}
	}
	return list
}

// awaitsEndpoints reports whether a revision must get no weight or route yet. The way back does not wait for any Skipper.
// A first route has no trial that would wait for its port.
func awaitsEndpoints(o *observe.Observed, d *desired.Desired, r *observe.Revision) bool {
	first := o.Route.Split == nil && !o.Route.Leftover && spec.UsesSkipper(o.Spec.RolloutSpec)
	return (r.Unseen && r != d.WayBack) || (first && !o.HasBackendPorts(r))
}
