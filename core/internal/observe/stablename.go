package observe

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/ballast-rollouts/ballast/core/internal/ports"
	"github.com/ballast-rollouts/ballast/core/names"
	"github.com/ballast-rollouts/ballast/core/snapshot"
	"github.com/ballast-rollouts/ballast/core/spec"
)

// StableName is the Service that spec.service.stableName asks for, or one that it asked for earlier.
type StableName struct {
	Name string
	// Service is nil until it has been made.
	Service *corev1.Service
	// Dropped says that the spec has another name now, or none.
	Dropped bool
	// Selects is nil if it selects none of the revisions.
	Selects *Revision
	// HandedOver says that it was the user's, and still has their selector.
	HandedOver bool
	// Pods are its ready endpoints.
	Pods []string
}

// LeadsTo reports whether callers reach a revision's pods, which they do until the endpoints have followed the selector.
func (n StableName) LeadsTo(r *Revision) bool {
	return (n.Selects == r && r.Serving > 0) || slices.ContainsFunc(n.Pods, func(pod string) bool { return strings.HasPrefix(pod, r.Name+"-") })
}

func (o *Observed) findStableNames() {
	asked := spec.StableName(o.Spec.RolloutSpec)
	for _, service := range o.Services {
		if hash := service.Annotations[names.SelectsAnnotation]; snapshot.HasStableName(service) {
			o.StableNames = append(o.StableNames, StableName{
				Name: service.Name, Service: service, Dropped: service.Name != asked,
				Selects: o.Revisions.ByHash(hash), HandedOver: hash == "", Pods: o.Endpoints(service.Name),
			})
		}
	}
	if asked != "" && takenStableName(o) == nil && !slices.ContainsFunc(o.StableNames, func(n StableName) bool { return !n.Dropped }) {
		o.StableNames = append(o.StableNames, StableName{Name: asked})
	}
}

func takenStableName(o *Observed) field.ErrorList {
	name := spec.StableName(o.Spec.RolloutSpec)
	service := userService(o.Snapshot, name)
	if service == nil || metav1.IsControlledBy(service, o.Rollout) || slices.ContainsFunc(o.Services, func(own *corev1.Service) bool { return own.Name == name }) {
		return nil
	}
	remedy := "choose another name"
	if metav1.GetControllerOfNoCopy(service) == nil {
		remedy += fmt.Sprintf(", or hand it over with the annotation %s=%s and the label %s", names.StableNameAnnotation, name, names.Owner(o.Rollout).Labels)
	}
	return field.ErrorList{field.Invalid(spec.StableNamePath, name, "this Service exists and belongs to something else: "+remedy)}
}

// StableNamePorts are those of a revision's own Service, so each leads to where that revision listens. They keep the names
// that they have, since a proxy finds endpoints by them. A dropped name keeps all its ports, which the spec may have dropped with it.
func (o *Observed) StableNamePorts(n StableName, r *Revision) []corev1.ServicePort {
	existing, list := ports.Of(n.Service), ports.ForService(o.Ports(r))
	// The old pods of a take-over are known to listen only on the port that the route leads to.
	if takeOver := r.TakenOver() || (n.Selects != nil && n.Selects.TakenOver()); (n.Dropped || r.Source() == nil) && !takeOver {
		for _, port := range existing {
			if !slices.ContainsFunc(list, func(other corev1.ServicePort) bool { return ports.Key(other) == ports.Key(port) }) {
				port.TargetPort = o.movedTarget(port.TargetPort, n.Selects, r)
				list = append(list, port)
			}
		}
	}
	for i := range list {
		list[i].Name = ports.NameOf(list[i], existing)
	}
	return list
}

// movedTarget follows the port that the route leads to: what v1 answered at 8080, v2 may answer at 9090.
func (o *Observed) movedTarget(target intstr.IntOrString, from, to *Revision) intstr.IntOrString {
	if from == nil || target.IntVal != o.Settings(from).Backend || o.Settings(to).Backend == 0 {
		return target
	}
	return intstr.FromInt32(o.Settings(to).Backend)
}
