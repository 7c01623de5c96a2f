// Package ports works out where each port of a revision's Service leads. A revision keeps the ports at which it
// has been reached, whatever the spec says for a later template (P9).
package ports

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/ballast-rollouts/ballast/core/names"
	"github.com/ballast-rollouts/ballast/core/spec"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

// Targets are where a revision has been reached.
type Targets struct {
	// Ports has the container port behind each port of its Service, such as "80/TCP": 8080.
	Ports map[string]int32 `json:"ports,omitempty"`
	// Backend is the container port that the route led to.
	Backend int32 `json:"backend,omitempty"`
}

// Port is one of a revision's Service. Asked is the target that the spec has for it, or 0 if that is a name which the pods lack.
type Port struct {
	corev1.ServicePort
	Asked, Target int32
}

// Revision is all that the ports of one revision follow from.
type Revision struct {
	Spec *v1alpha1.RolloutSpec
	// Live are the ports that routes with earlier settings still name.
	Live []intstr.IntOrString
	// Declared are its container ports, and Latest those of the latest revision.
	Declared, Latest []corev1.ContainerPort
	IsLatest         bool
	// Service is nil until it has one.
	Service *corev1.Service
	// Recorded is the port that status gives for it, and Serves says that it has weight.
	Recorded intstr.IntOrString
	Serves   bool
}

// Resolve gives a revision the ports of the spec, in that order, then those that the routes name. Each leads to where that revision listens:
// if v2 moves from 8080 to 9090 behind port 80, then 80 leads to 8080 for v1, also after its Service has been gone for a while.
func (r Revision) Resolve(known Targets) (ports []Port, targets Targets) {
	declared, existing := r.Declared, Of(r.Service)
	wanted, live := r.wanted(known)
	targets = Targets{Ports: map[string]int32{}, Backend: known.Backend}
	for i, want := range wanted {
		asked, kept := TargetOf(want, declared), known.Ports[Key(want)]
		// Without spec.service.ports, a port is the container's own.
		if !spec.ListsPorts(r.Spec) || corrects(declared, kept, asked) {
			kept = 0
		}
		if !r.IsLatest && kept == 0 && r.backendAmong(spec.ServicePorts(r.Spec, declared)) == i && corrects(declared, asked, known.Backend) {
			kept = known.Backend // the route's port has a new number, and the spec's target is the new template's
		}
		target := cmp.Or(kept, asked, known.Backend, want.Port)
		if at := spec.IndexOfPort(existing, intstr.FromInt32(want.Port)); slices.Contains(live, i) && at >= 0 {
			target = cmp.Or(TargetOf(existing[at], declared), target)
		} else if slices.Contains(live, i) {
			target = cmp.Or(known.Backend, target)
		}
		ports, targets.Ports[Key(want)] = append(ports, Port{want, asked, target}), target
	}
	for _, old := range existing {
		if target := TargetOf(old, declared); target != 0 && r.keeps(old, ports, known) {
			if ports = append(ports, Port{ServicePort: old, Target: target}); known.Ports[Key(old)] != 0 {
				targets.Ports[Key(old)] = known.Ports[Key(old)]
			}
		}
	}
	return ports, targets
}

// AllTo is Resolve for pods of which only one port is known. Every port that a route names, or has named, leads to that.
func (r Revision) AllTo(target int32, known Targets) (ports []Port, targets Targets) {
	wanted, _ := r.wanted(known)
	routed := r.routed()
	targets = Targets{Ports: map[string]int32{}, Backend: target}
	for i, want := range wanted {
		if slices.ContainsFunc(routed, func(name intstr.IntOrString) bool { return spec.IndexOfPort(wanted, name) == i }) {
			ports, targets.Ports[Key(want)] = append(ports, Port{want, target, target}), target
		}
	}
	for _, old := range Of(r.Service) {
		if r.keeps(old, ports, known) {
			ports, targets.Ports[Key(old)] = append(ports, Port{old, target, target}), target
		}
	}
	return ports, targets
}

// keeps reports whether a port that the spec has dropped stays beside some others. A router may still have a route that
// names it. And if it went and came back, endpoints from before it went would vouch for it.
func (r Revision) keeps(old corev1.ServicePort, others []Port, known Targets) bool {
	clashes := func(other Port) bool { return other.Name == old.Name || other.Port == old.Port }
	return !slices.ContainsFunc(others, clashes) && r.wrote(old, known)
}

// routed lists the ports that any route names, live or in the spec.
func (r Revision) routed() []intstr.IntOrString {
	routed := slices.Clone(r.Live)
	for _, backend := range spec.BackendPorts(r.Spec) {
		routed = append(routed, backend.Value)
	}
	return routed
}

// wanted also returns the indexes of those that a route with earlier settings still names. They must go on leading where they do.
func (r Revision) wanted(known Targets) (wanted []corev1.ServicePort, live []int) {
	existing, routed := Of(r.Service), r.routed()
	own := slices.DeleteFunc(slices.Clone(existing), func(old corev1.ServicePort) bool {
		isOld := func(port intstr.IntOrString) bool { return spec.IndexOfPort([]corev1.ServicePort{old}, port) == 0 }
		return !r.wrote(old, known) && !slices.ContainsFunc(routed, isOld)
	})
	add := func(port corev1.ServicePort) {
		port.Protocol = cmp.Or(port.Protocol, corev1.ProtocolTCP)
		port.Name = NameOf(port, own)
		wanted = append(wanted, port)
	}
	find := func(backend intstr.IntOrString) int {
		if spec.IndexOfPort(wanted, backend) < 0 {
			add(portFor(backend, wanted, existing))
		}
		return spec.IndexOfPort(wanted, backend)
	}
	for _, port := range spec.ServicePorts(r.Spec, r.Declared) {
		add(port)
	}
	for _, backend := range spec.BackendPorts(r.Spec) {
		find(backend.Value)
	}
	for _, backend := range r.Live {
		live = append(live, find(backend))
	}
	if external := r.Spec.ExternalIngress; external != nil && r.Serves && r.Recorded != external.BackendPort && r.Recorded != (intstr.IntOrString{}) {
		live = append(live, find(r.Recorded))
	}
	return wanted, live
}

// wrote reports whether a port of the Service is Ballast's, not one that was added by hand.
// The Service's own record is ahead of the ReplicaSet's if the write of that has failed.
func (r Revision) wrote(port corev1.ServicePort, known Targets) bool {
	key, annotations := Key(port), r.Service.Annotations
	if known.Ports[key] != 0 || slices.Contains(strings.Fields(annotations[names.TriedPortsAnnotation]), key) {
		return true
	}
	var own Targets
	return json.Unmarshal([]byte(annotations[names.SettingsAnnotation]), &own) == nil && own.Ports[key] != 0
}

// ForService returns ports as a Service has them. TCP comes first, since Skipper takes the first port with a number, whatever its protocol.
func ForService(ports []Port) []corev1.ServicePort {
	var tcp, others []corev1.ServicePort
	for _, p := range ports {
		if p.TargetPort = intstr.FromInt32(p.Target); p.Protocol == corev1.ProtocolTCP {
			tcp = append(tcp, p.ServicePort)
		} else {
			others = append(others, p.ServicePort)
		}
	}
	return append(tcp, others...)
}
