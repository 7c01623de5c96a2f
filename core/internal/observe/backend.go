package observe

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/ballast-rollouts/ballast/core/spec"
	"github.com/ballast-rollouts/ballast/traffic"
)

// routedPort finds the port that the route names, or returns -1.
func (o *Observed) routedPort(ports []port) int {
	backends := spec.BackendPorts(o.Spec.RolloutSpec)
	return slices.IndexFunc(ports, func(p port) bool {
		return len(backends) > 0 && spec.IndexOfPort([]corev1.ServicePort{p.ServicePort}, backends[0].Value) == 0
	})
}

// keepBackend lets the route lead where it has led, unless an edit that came without a template names a port that the revision is known to have.
func (o *Observed) keepBackend(r *Revision, routed port, stored Settings, seen Seen) int32 {
	declared, was, backend := spec.ContainerPorts(&r.Source().Template), stored.Seen, stored.Backend
	// A port and a protocol that change together cannot do so for one side of a split alone.
	alone := o.editedAlone(was) && (was.Protocol == seen.Protocol || !o.splits())
	switch {
	case backend == 0:
	case alone && was.Port != seen.Port && (declares(declared, routed.Target) || o.listedBefore(routed, stored)):
	case alone && was.Target != seen.Target && corrects(declared, backend, routed.Asked):
		return routed.Asked
	default:
		return backend
	}
	return routed.Target
}

// listedBefore reports whether spec.service.ports had a port already, whose target no template declares. One that only
// the latest declares came with that template, and says nothing about where an earlier revision listens.
func (o *Observed) listedBefore(routed port, stored Settings) bool {
	latest := o.Latest.Source()
	return spec.ListsPorts(o.Spec.RolloutSpec) && stored.Ports[portKey(routed.ServicePort)] != 0 &&
		(latest == nil || !declares(spec.ContainerPorts(&latest.Template), routed.Target))
}

// editedAlone reports whether the route's settings are the user's, and have come without another template.
func (o *Observed) editedAlone(was Seen) bool {
	return !o.Wrong() && was.Template == o.appliedTemplate
}

func (o *Observed) splits() bool {
	return o.Revisions.Newest(func(r *Revision) bool { return r.Weight > 0 && r.Weight < traffic.Full }) != nil
}

// keepProtocol lets an edit that comes alone reach a revision only together with another port, or while it is under release and has no weight.
func (o *Observed) keepProtocol(r *Revision, stored, settings Settings) string {
	moved := stored.Backend != settings.Backend
	untried := r == o.Latest && r != o.Stable && r.Weight == 0
	if o.Rejection == nil && o.editedAlone(stored.Seen) && stored.Seen.Protocol != settings.Seen.Protocol && (moved || untried) {
		return settings.Seen.Protocol
	}
	if stored.Protocol == "" && r.ReplicaSet != nil && o.Route.Split != nil { // it is from before there were records
		return cmp.Or(o.Route.Protocol, traffic.DefaultProtocol)
	}
	return cmp.Or(stored.Protocol, settings.Seen.Protocol)
}

// earlierTargets stands in for the record of a revision that has none: its Service says the same.
// Without either, one that declares none of the ports that the route now leads to must have been reached at its first.
func (o *Observed) earlierTargets(r *Revision) (targets map[string]int32, backend int32) {
	declared, existing := spec.ContainerPorts(&r.Source().Template), servicePortsOf(r)
	targets = map[string]int32{}
	for _, port := range existing {
		targets[portKey(port)] = targetOf(port, declared)
	}
	if i := spec.IndexOfPort(existing, r.Recorded.ServicePort); i >= 0 {
		backend = targetOf(existing[i], declared)
	}
	backends := spec.BackendPorts(o.Spec.RolloutSpec)
	if backend != 0 || r == o.Latest || len(declared) == 0 || len(backends) == 0 || o.Latest.Source() == nil {
		return targets, backend
	}
	latest := spec.ContainerPorts(&o.Latest.Source().Template)
	ports := spec.ServicePorts(o.Spec.RolloutSpec, latest)
	if i := spec.IndexOfPort(ports, backends[0].Value); i >= 0 && declares(latest, targetOf(ports[i], latest)) && !declares(declared, targetOf(ports[i], declared)) {
		backend = declared[0].ContainerPort
	}
	return targets, backend
}
