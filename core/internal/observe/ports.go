package observe

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/ballast-rollouts/ballast/core/names"
	"github.com/ballast-rollouts/ballast/core/spec"
)

// Targets are where a revision has been reached.
type Targets struct {
	// Ports has the container port behind each port of its Service, such as "80/TCP": 8080.
	Ports map[string]int32 `json:"ports,omitempty"`
	// Backend is the container port that the route led to.
	Backend int32 `json:"backend,omitempty"`
	// Protocol is the one that Skipper spoke to it.
	Protocol string `json:"protocol,omitempty"`
}

// port is one of a revision's Service. Asked is the target that the spec has for it, or 0 if that is a name which the pods lack.
type port struct {
	corev1.ServicePort
	Asked, Target int32
}

// ServicePorts returns the ports of a revision's own Service.
func (o *Observed) ServicePorts(r *Revision) []corev1.ServicePort {
	o.Settings(r)
	var tcp, others []corev1.ServicePort // Skipper takes the first port with a number, whatever its protocol
	for _, p := range r.ports {
		if p.TargetPort = intstr.FromInt32(p.Target); p.Protocol == corev1.ProtocolTCP {
			tcp = append(tcp, p.ServicePort)
		} else {
			others = append(others, p.ServicePort)
		}
	}
	return append(tcp, others...)
}

// KeptTargets tells of each port of the latest revision that does not lead where the spec says.
func (o *Observed) KeptTargets() (texts []string) {
	o.Settings(o.Latest)
	for i, p := range o.Latest.ports {
		if p.Asked == p.Target || p.Asked == 0 || o.Trial.Pending {
			continue
		}
		path := fmt.Sprintf("spec.service.ports[%d].targetPort", i)
		if !spec.ListsPorts(o.Spec.RolloutSpec) {
			path = spec.BackendPorts(o.Spec.RolloutSpec)[0].Path.String()
		}
		texts = append(texts, fmt.Sprintf("%s: %s keeps %d, where it has been reached; another target begins with a new template", path, o.Latest.Name, p.Target))
	}
	return texts
}

// servicePorts gives a revision the ports of the spec, in that order, then those that the routes name. Each leads to where that revision listens:
// if v2 moves from 8080 to 9090 behind port 80, then 80 leads to 8080 for v1, also after its Service has been gone for a while.
func (o *Observed) servicePorts(r *Revision, known Targets) (ports []port, targets Targets) {
	declared, existing := spec.ContainerPorts(&r.Source().Template), servicePortsOf(r)
	wanted, live := o.wantedPorts(r, declared, known)
	targets = Targets{Ports: map[string]int32{}, Backend: known.Backend, Protocol: known.Protocol}
	for i, want := range wanted {
		asked, kept := targetOf(want, declared), known.Ports[portKey(want)]
		// Without spec.service.ports, a port is the container's own.
		if !spec.ListsPorts(o.Spec.RolloutSpec) || corrects(declared, kept, asked) {
			kept = 0
		}
		if r != o.Latest && kept == 0 && o.isBackend(i, declared) && corrects(declared, asked, known.Backend) {
			kept = known.Backend // the route's port has a new number, and the spec's target is the new template's
		}
		target := cmp.Or(kept, asked, known.Backend, want.Port)
		if at := spec.IndexOfPort(existing, intstr.FromInt32(want.Port)); slices.Contains(live, i) && at >= 0 {
			target = cmp.Or(targetOf(existing[at], declared), target)
		} else if slices.Contains(live, i) {
			target = cmp.Or(known.Backend, target)
		}
		ports, targets.Ports[portKey(want)] = append(ports, port{want, asked, target}), target
	}
	// Ports that the spec has dropped stay as they are: a router may still have a route that names one.
	for _, old := range existing {
		clashes := func(other port) bool { return other.Name == old.Name || other.Port == old.Port }
		if target := targetOf(old, declared); target != 0 && !slices.ContainsFunc(ports, clashes) && r.wrote(old, known) {
			if ports = append(ports, port{ServicePort: old, Target: target}); known.Ports[portKey(old)] != 0 {
				targets.Ports[portKey(old)] = known.Ports[portKey(old)]
			}
		}
	}
	return ports, targets
}

// isBackend reports whether the spec's route names one of the spec's ports.
func (o *Observed) isBackend(index int, declared []corev1.ContainerPort) bool {
	backends := spec.BackendPorts(o.Spec.RolloutSpec)
	return len(backends) > 0 && spec.IndexOfPort(spec.ServicePorts(o.Spec.RolloutSpec, declared), backends[0].Value) == index
}

// wantedPorts also returns the indexes of those that a route with earlier settings still names. They must go on leading where they do.
func (o *Observed) wantedPorts(r *Revision, declared []corev1.ContainerPort, known Targets) (wanted []corev1.ServicePort, live []int) {
	existing := servicePortsOf(r)
	routed := slices.Clone(o.Route.LivePorts)
	for _, backend := range spec.BackendPorts(o.Spec.RolloutSpec) {
		routed = append(routed, backend.Value)
	}
	own := slices.DeleteFunc(slices.Clone(existing), func(old corev1.ServicePort) bool {
		isOld := func(port intstr.IntOrString) bool { return spec.IndexOfPort([]corev1.ServicePort{old}, port) == 0 }
		return !r.wrote(old, known) && !slices.ContainsFunc(routed, isOld)
	})
	add := func(port corev1.ServicePort) {
		port.Protocol = cmp.Or(port.Protocol, corev1.ProtocolTCP)
		port.Name = nameOf(port, own)
		wanted = append(wanted, port)
	}
	find := func(backend intstr.IntOrString) int {
		if spec.IndexOfPort(wanted, backend) < 0 {
			add(portFor(backend, wanted, existing))
		}
		return spec.IndexOfPort(wanted, backend)
	}
	for _, port := range spec.ServicePorts(o.Spec.RolloutSpec, declared) {
		add(port)
	}
	for _, backend := range spec.BackendPorts(o.Spec.RolloutSpec) {
		find(backend.Value)
	}
	for _, backend := range o.Route.LivePorts {
		live = append(live, find(backend))
	}
	if external, listed := o.Spec.ExternalIngress, r.Recorded.ServicePort; external != nil && r.Weight > 0 && listed != external.BackendPort && listed != (intstr.IntOrString{}) {
		live = append(live, find(listed))
	}
	return wanted, live
}

// wrote reports whether a port of a revision's Service is Ballast's, not one that was added by hand.
// The Service's own record is ahead of the ReplicaSet's if the write of that has failed.
func (r *Revision) wrote(port corev1.ServicePort, known Targets) bool {
	key, annotations := portKey(port), r.Service.Annotations
	if known.Ports[key] != 0 || slices.Contains(strings.Fields(annotations[names.TriedPortsAnnotation]), key) {
		return true
	}
	own, _ := parseSettings(annotations[names.SettingsAnnotation])
	return own.Ports[key] != 0
}

// TriedPorts lists the ports that a revision's Service has only for a trial. They stay when it ends: if one went and
// came back, endpoints from before it went would vouch for it.
func (o *Observed) TriedPorts(r *Revision) (keys []string) {
	served := o.Settings(r).Ports
	for _, p := range r.ports {
		if key := portKey(p.ServicePort); served[key] == 0 {
			keys = append(keys, key)
		}
	}
	return keys
}

// corrects reports whether a target moves from a port that the pods do not declare to one that they do.
func corrects(declared []corev1.ContainerPort, from, to int32) bool {
	return declares(declared, to) && !declares(declared, from)
}

func servicePortsOf(r *Revision) []corev1.ServicePort {
	if r.Service == nil {
		return nil
	}
	return r.Service.Spec.Ports
}

// portFor returns a port by which a route names what the revision has under another name or number, or does not declare.
func portFor(backend intstr.IntOrString, ports, existing []corev1.ServicePort) corev1.ServicePort {
	if backend.Type == intstr.Int {
		return corev1.ServicePort{Port: backend.IntVal}
	}
	port := corev1.ServicePort{Name: backend.StrVal, Port: 65535, TargetPort: backend}
	taken := func(ports []corev1.ServicePort) bool {
		return spec.IndexOfPort(ports, intstr.FromInt32(port.Port)) >= 0
	}
	if i := spec.IndexOfPort(existing, backend); i >= 0 {
		if port.Port = existing[i].Port; !taken(ports) {
			return port
		}
	}
	// A second name needs a number of its own. No route uses the number.
	for port.Port = 65535; taken(ports) || taken(existing); {
		port.Port--
	}
	return port
}

// nameOf renames no port of a Service, and gives no name to another number: Skipper finds endpoints by the name, and they
// would get the new one late. A name that Ballast makes up implies no protocol, as "tcp-80" would to Istio.
func nameOf(port corev1.ServicePort, existing []corev1.ServicePort) string {
	for _, old := range existing {
		if portKey(old) == portKey(port) && old.Name != "" {
			return old.Name
		}
	}
	switch {
	case port.Name != "" && spec.IndexOfPort(existing, intstr.FromString(port.Name)) < 0:
		return port.Name
	case port.Protocol == corev1.ProtocolTCP:
		return fmt.Sprint("port-", port.Port)
	}
	return fmt.Sprint(strings.ToLower(string(port.Protocol)), "-", port.Port)
}

// targetOf is a number, since for a RouteGroup Skipper finds a named target only if the Service port has the same name.
// It is 0 for a name that the pods do not have.
func targetOf(port corev1.ServicePort, declared []corev1.ContainerPort) int32 {
	if port.TargetPort.Type == intstr.Int {
		return cmp.Or(port.TargetPort.IntVal, port.Port)
	}
	if i := spec.IndexOfContainerPort(declared, port.TargetPort); i >= 0 {
		return declared[i].ContainerPort
	}
	return 0
}

func declares(declared []corev1.ContainerPort, port int32) bool {
	return spec.IndexOfContainerPort(declared, intstr.FromInt32(port)) >= 0
}

func portKey(port corev1.ServicePort) string {
	return strconv.Itoa(int(port.Port)) + "/" + string(cmp.Or(port.Protocol, corev1.ProtocolTCP))
}
