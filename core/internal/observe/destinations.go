package observe

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/ballast-rollouts/ballast/core/kinds"
	"github.com/ballast-rollouts/ballast/core/names"
	"github.com/ballast-rollouts/ballast/core/snapshot"
	"github.com/ballast-rollouts/ballast/core/spec"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic"
)

// Destination is a Service of the user's, or an Istio subset, that selects one revision after another.
type Destination struct {
	spec.UserService
	// Service is nil for a subset, or if it is missing.
	Service *corev1.Service
	// Weighted is true if the router gives it weight. Otherwise it only follows its role.
	Weighted bool
	Weight   traffic.Weight
	// Dropped says that the spec no longer names it. It follows stable until its selector can be given back.
	Dropped bool

	// Selects is nil if it selects none of this Rollout's revisions.
	Selects *Revision
	// Settled says that its endpoints are that revision's pods.
	Settled bool
}

func (d *Destination) isSubset() bool {
	return d.Path == nil && !d.Dropped
}

func (d *Destination) swapRole() {
	d.Role = spec.CanaryRole - d.Role
}

func userService(s *snapshot.Snapshot, name string) *corev1.Service {
	service, _ := s.Named[spec.Reference{Kind: kinds.Service, Name: name}].(*corev1.Service)
	return service
}

func (o *Observed) findDestinations() {
	pingPong := spec.PingPong(o.Spec.RolloutSpec) != nil
	if pingPong && o.Roles.StablePingPong != "pong" {
		o.Roles.StablePingPong = "ping"
	}
	var services []*Destination
	for _, named := range spec.UserServices(o.Spec.RolloutSpec) {
		d := &Destination{UserService: named, Service: userService(o.Snapshot, named.Name)}
		if pingPong && o.Roles.StablePingPong == "pong" {
			d.swapRole()
		}
		if d.Service != nil {
			d.Selects = o.Revisions.ByHash(d.Service.Spec.Selector[v1alpha1.HashLabel])
		}
		pods := o.Endpoints(d.Name)
		d.Settled = d.Selects != nil && len(pods) >= int(max(1, d.Selects.Ready)) &&
			!slices.ContainsFunc(pods, func(pod string) bool { return !strings.HasPrefix(pod, d.Selects.Name+"-") })
		services = append(services, d)
	}
	o.Destinations = o.Routing.destinations(services)
	for _, name := range o.DroppedServices() {
		if service := userService(o.Snapshot, name); steers(o.Rollout, service) {
			o.Destinations = append(o.Destinations, &Destination{
				UserService: spec.UserService{Name: name, Role: spec.StableRole}, Dropped: true,
				Service: service, Selects: o.Revisions.ByHash(service.Spec.Selector[v1alpha1.HashLabel]),
			})
		}
	}
}

// SteeredServices names the user's Services that select, or are to select, one of the revisions.
func (o *Observed) SteeredServices() (steered []string) {
	for _, d := range o.Destinations {
		if d.Service != nil {
			steered = append(steered, d.Name)
		}
	}
	// Those that only the verdict names are looked up once status has them again.
	for _, name := range o.Stored.SteeredServices {
		if !slices.Contains(o.Rollout.Status.SteeredServices, name) && !slices.Contains(steered, name) {
			steered = append(steered, name)
		}
	}
	return steered
}

func steers(rollout *v1alpha1.Rollout, service *corev1.Service) bool {
	return service != nil && service.Spec.Selector[v1alpha1.HashLabel] != "" && service.Annotations[names.SteeredByAnnotation] == rollout.Name
}

// otherRollout names the Rollout that sets a Service's selector, unless that is this one. Two would undo each other's writes without end.
func otherRollout(service *corev1.Service, rollout *v1alpha1.Rollout) string {
	if name := service.Annotations[names.SteeredByAnnotation]; name != rollout.Name {
		return name
	}
	return ""
}

// CouldSelect reports whether the rest of a destination's selector matches a revision's pods, once they have its role.
func (o *Observed) CouldSelect(d *Destination, r *Revision) bool {
	if d.Service == nil || r.Source() == nil {
		return d.isSubset()
	}
	if otherRollout(d.Service, o.Rollout) != "" {
		return false
	}
	podLabels := r.Source().Template.Labels
	if metadata := o.Spec.RoleMetadata(d.Role); metadata != nil {
		podLabels = labels.Merge(podLabels, metadata.Labels)
	}
	for key, value := range d.Service.Spec.Selector {
		if key != v1alpha1.HashLabel && key != v1alpha1.RolloutLabel && podLabels[key] != value {
			return false
		}
	}
	return true
}
