package ports

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/ballast-rollouts/ballast/core/spec"
)

// Backend finds the port that the spec's route names, or returns -1.
func (r Revision) Backend(ports []Port) int {
	return slices.IndexFunc(ports, func(p Port) bool { return r.backendAmong([]corev1.ServicePort{p.ServicePort}) == 0 })
}

func (r Revision) backendAmong(ports []corev1.ServicePort) int {
	if backends := spec.BackendPorts(r.Spec); len(backends) > 0 {
		return spec.IndexOfPort(ports, backends[0].Value)
	}
	return -1
}

// Edit says what has been edited without a new template: the port that the route names, or the target of that.
type Edit struct{ Port, Target bool }

// KeepBackend lets the route lead where it has led, unless such an edit names a port that the revision is known to have.
func (r Revision) KeepBackend(backend Port, known Targets, edit Edit) int32 {
	switch {
	case known.Backend == 0:
	case edit.Port && (declares(r.Declared, backend.Target) || r.listedBefore(backend, known)):
	case edit.Target && corrects(r.Declared, known.Backend, backend.Asked):
		return backend.Asked
	default:
		return known.Backend
	}
	return backend.Target
}

// listedBefore reports whether spec.service.ports had a port already, whose target no template declares. One that only
// the latest declares came with that template, and says nothing about where an earlier revision listens.
func (r Revision) listedBefore(backend Port, known Targets) bool {
	return spec.ListsPorts(r.Spec) && known.Ports[Key(backend.ServicePort)] != 0 && !declares(r.Latest, backend.Target)
}

// Unrecorded stands in for the record of a revision that has none: its Service says the same.
// Without either, one that declares none of the ports that the route now leads to must have been reached at its first.
func (r Revision) Unrecorded() Targets {
	targets, existing := Targets{Ports: map[string]int32{}}, Of(r.Service)
	for _, port := range existing {
		targets.Ports[Key(port)] = TargetOf(port, r.Declared)
	}
	if i := spec.IndexOfPort(existing, r.Recorded); i >= 0 {
		targets.Backend = TargetOf(existing[i], r.Declared)
	}
	if targets.Backend != 0 || r.IsLatest || len(r.Declared) == 0 {
		return targets
	}
	ports := spec.ServicePorts(r.Spec, r.Latest)
	if i := r.backendAmong(ports); i >= 0 && declares(r.Latest, TargetOf(ports[i], r.Latest)) && !declares(r.Declared, TargetOf(ports[i], r.Declared)) {
		targets.Backend = r.Declared[0].ContainerPort
	}
	return targets
}
