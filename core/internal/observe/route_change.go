package observe

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	"k8s.io/utils/ptr"

	"github.com/ballast-rollouts/ballast/core/internal/ports"
	"github.com/ballast-rollouts/ballast/core/names"
	"github.com/ballast-rollouts/ballast/core/spec"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

// RouteTrial is where a change of the route's settings stands (P9). It goes live after these steps:
//
//	each revision's Service gets the port that the change names, beside the one that serves
//	their endpoints get it too
//	a twin of the route is written, and every Skipper shows it working
type RouteTrial struct {
	// Pending keeps the live routes' settings as they are.
	Pending bool
	// Twin says that the Skippers can be asked now.
	Twin bool
	hold *Hold
}

func (o *Observed) routeTrial() RouteTrial {
	change := o.Route.Change
	switch {
	case change == nil:
		return RouteTrial{}
	case len(o.Problems) > 0 && (!o.OnTrial() || len(o.Rejection.Problems) > 0): // that is a hold already
		return RouteTrial{Pending: true}
	}
	trying := func(awaited string) *Hold {
		return &Hold{Phase: v1alpha1.Progressing, Reason: v1alpha1.ReasonTryingRoute, Message: fmt.Sprintf("trying the change of %s: %s", strings.Join(change.Fields, ", "), awaited)}
	}
	for _, service := range change.Services {
		if r := o.Revisions.ByHash(names.HashOf(service)); r != nil && !o.HasBackendPorts(r) {
			return RouteTrial{Pending: true, hold: trying("waiting for the endpoints of " + service + " to have its port")}
		}
	}
	switch {
	case change.Refused != "":
		message := fmt.Sprintf("invalid spec: %s: %s; the route serves on as it was", change.Refused, change.Reason)
		return RouteTrial{Pending: true, Twin: true, hold: &Hold{Phase: v1alpha1.Degraded, Reason: v1alpha1.ReasonInvalidSpec, Message: message}}
	case change.Passed && !o.OnTrial(): // only the user's own spec can go live
		return RouteTrial{Twin: true}
	}
	return RouteTrial{Pending: true, Twin: true, hold: trying(cmp.Or(change.Reason, "waiting for the Skippers to show its twin"))}
}

// HasBackendPorts reports whether a revision's Service and its endpoints have the ports that the spec's routes name, leading where they should.
func (o *Observed) HasBackendPorts(r *Revision) bool {
	wanted := ports.ForService(o.Ports(r))
	for _, backend := range spec.BackendPorts(o.Spec.RolloutSpec) {
		i, existing := spec.IndexOfPort(wanted, backend.Value), ports.Of(r.Service)
		if i < 0 {
			continue // its source is damaged, so its Service is left as it is
		}
		port := wanted[i]
		same := func(other corev1.ServicePort) bool {
			return other.Name == port.Name && other.Port == port.Port && other.TargetPort == port.TargetPort
		}
		lacks := func(slice *discoveryv1.EndpointSlice) bool {
			return slice.Labels[discoveryv1.LabelServiceName] == r.Name && len(slice.Endpoints) > 0 && !slices.ContainsFunc(slice.Ports, func(p discoveryv1.EndpointPort) bool {
				return ptr.Deref(p.Name, "") == port.Name && ptr.Deref(p.Port, 0) == port.TargetPort.IntVal
			})
		}
		if !slices.ContainsFunc(existing, same) || slices.ContainsFunc(o.EndpointSlices, lacks) {
			return false
		}
	}
	return true
}

// findUnseen marks the revisions whose pods the Skippers may not know. They read Endpoints of their own accord, and may
// be behind Ballast. One that has been seen, or has served, stays known for as long as it has a ready pod.
func (o *Observed) findUnseen() {
	for _, r := range o.Revisions {
		onRecord := !r.Recorded.AwaitsEndpoints
		if r.Recorded.PodTemplateHash == "" { // it is new, or status has been lost
			onRecord = slices.Contains(o.Route.Services, r.Name)
		}
		r.Unproven = o.Route.AsksSkippers && (r.Serving == 0 || (r.Weight == 0 && !onRecord))
		r.Unseen = r.Unproven && (r.Serving == 0 || !o.Route.Probes[r.Name].Passed)
	}
}
