package observe

import (
	"cmp"

	corev1 "k8s.io/api/core/v1"

	"github.com/ballast-rollouts/ballast/core/internal/ports"
	"github.com/ballast-rollouts/ballast/core/spec"
	"github.com/ballast-rollouts/ballast/traffic"
)

// Ports returns those of a revision's own Service.
func (o *Observed) Ports(r *Revision) []ports.Port {
	o.Settings(r)
	return r.ports
}

func (o *Observed) portsOf(r *Revision) ports.Revision {
	declared := func(r *Revision) []corev1.ContainerPort {
		if source := r.Source(); source != nil {
			return spec.ContainerPorts(&source.Template)
		}
		return nil
	}
	of := ports.Revision{
		Spec: o.Spec.RolloutSpec, Live: o.Route.LivePorts, Declared: declared(r), IsLatest: r == o.Latest,
		Service: r.Service, Recorded: r.Recorded.ServicePort, Serves: r.Weight > 0,
	}
	if of.Latest = of.Declared; !of.IsLatest {
		of.Latest = declared(o.Latest)
	}
	return of
}

// withBackend adds to a revision's settings where its ports lead, and by which protocol.
func (o *Observed) withBackend(r *Revision, stored, settings Settings) (Settings, []ports.Port) {
	of := o.portsOf(r)
	if stored.Ports == nil {
		stored.Targets = of.Unrecorded()
	}
	if spec.UsesSkipper(o.Spec.RolloutSpec) {
		settings.Seen.Protocol = spec.BackendProtocol(o.Rollout, o.Options)
	}
	list, targets := of.Resolve(stored.Targets)
	if i := of.Backend(list); i >= 0 {
		was, seen := stored.Seen, &settings.Seen
		seen.Port, seen.Target = spec.BackendPorts(o.Spec.RolloutSpec)[0].Value.String(), list[i].Asked
		// A port and a protocol that change together cannot do so for one side of a split alone.
		alone := o.editedAlone(was) && (was.Protocol == seen.Protocol || !o.Revisions.Split())
		targets.Backend = of.KeepBackend(list[i], stored.Targets, ports.Edit{Port: alone && was.Port != seen.Port, Target: alone && was.Target != seen.Target})
		list[i].Target = targets.Backend
	}
	if settings.Targets = targets; o.OnTrial() {
		settings.Targets = stored.Targets // its Service has the ports that are being tried, but it has not served with them
	}
	if settings.Seen.Protocol != "" {
		settings.Protocol = o.keepProtocol(r, stored, settings)
	}
	return settings, list
}

// editedAlone reports whether the route's settings are the user's, and have come without another template.
func (o *Observed) editedAlone(was Seen) bool {
	return !o.Wrong() && was.Template == o.appliedTemplate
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
