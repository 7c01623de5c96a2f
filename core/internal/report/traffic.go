package report

import (
	"cmp"
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/ballast-rollouts/ballast/core/event"
	"github.com/ballast-rollouts/ballast/core/internal/desired"
	"github.com/ballast-rollouts/ballast/core/internal/observe"
	"github.com/ballast-rollouts/ballast/core/internal/progress"
	"github.com/ballast-rollouts/ballast/core/internal/safety"
	"github.com/ballast-rollouts/ballast/core/spec"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic"
)

const historyLength = 20

func (r *Report) traffic(o *observe.Observed, d *desired.Desired, moves *safety.Moves) {
	r.Status.Traffic, r.Status.RevisionHosts = nil, revisionHosts(o)
	ports := spec.BackendPorts(o.Spec.RolloutSpec)
	for _, m := range moves.Revisions() {
		if !m.InUse {
			continue
		}
		revision, target := m.Revision, d.Of(m.Revision)
		entry := v1alpha1.RevisionTraffic{
			Revision: revision.Number, PodTemplateHash: revision.Hash, Version: revision.Version, Experiment: revision.Experiment,
			DesiredWeight: target.Weight.Percent(), Weight: revision.Weight.Percent(),
			Replicas: m.Replicas, ReadyReplicas: revision.Ready, NoTrafficSince: target.NoTrafficSince, Failovers: revision.Failovers,
			AwaitsEndpoints: revision.Unseen,
		}
		if m.Drain.Since != nil {
			entry.Drain = &v1alpha1.Drain{Replicas: m.Drain.Replicas, Since: *m.Drain.Since}
		}
		if revision.Weight > 0 {
			entry.ServiceName = revision.Via
		}
		if entry.ServiceName == "" && revision.Service != nil {
			entry.ServiceName = revision.Name
		}
		if len(ports) > 0 && entry.ServiceName != "" {
			entry.ServicePort = servicePort(o, revision, ports[0].Value)
		}
		r.Status.Traffic = append(r.Status.Traffic, entry)
	}
}

// revisionHosts lists those that the route objects have.
func revisionHosts(o *observe.Observed) (listed []v1alpha1.RevisionHosts) {
	for _, r := range o.Revisions {
		if hosts := o.Route.Hosts[r.Name]; len(hosts) > 0 {
			listed = append(listed, v1alpha1.RevisionHosts{Revision: r.Number, PodTemplateHash: r.Hash, Version: r.Version, Hosts: hosts})
		}
	}
	return listed
}

// servicePort is the route itself for externalIngress, so there it changes only once the endpoints have the new port.
func servicePort(o *observe.Observed, r *observe.Revision, wanted intstr.IntOrString) intstr.IntOrString {
	listed := r.Recorded.ServicePort
	if o.Spec.ExternalIngress != nil && r.Weight > 0 && listed != wanted && listed != (intstr.IntOrString{}) && !o.HasBackendPorts(r) {
		return listed
	}
	return wanted
}

// trafficSwitch records a switch when it is seen on the route, so one is neither missed after a crash nor made up.
func (r *Report) trafficSwitch(o *observe.Observed, moves *safety.Moves) {
	changed := func(revision *observe.Revision) bool {
		return revision.Weight != traffic.FromPercent(revision.Recorded.Weight)
	}
	if o.Revisions.Newest(changed) == nil || !o.Revisions.Serve() {
		return
	}
	entry := v1alpha1.TrafficSwitch{Time: o.Now.Micro(), Cause: cmp.Or(o.Route.Cause, "found on the route"), Origin: o.Route.Origin}
	if !o.Routing.Weighted() {
		entry.Cause, entry.Origin = moves.Cause(), moves.Origin()
	}
	var parts []string
	for _, revision := range o.Revisions {
		if before, after := traffic.FromPercent(revision.Recorded.Weight), revision.Weight; before != 0 || after != 0 {
			entry.Weights = append(entry.Weights, v1alpha1.WeightChange{Revision: revision.Number, PodTemplateHash: revision.Hash, Before: before.Percent(), After: after.Percent()})
			parts = append(parts, fmt.Sprintf("%s: %s to %s", revision.Name, before, after))
		}
	}
	r.Status.History = Append(o.Stored.History, entry, historyLength)
	// A first route moves no request from anywhere, and RolloutCompleted tells of it.
	if len(parts) > 1 {
		message := "Switched traffic: " + strings.Join(parts, ", ")
		if entry.By != "" {
			message += fmt.Sprintf(" (%s)", entry.Origin)
		}
		r.Events = append(r.Events, event.Normal(event.TrafficSwitched, "%s", message))
	}
}

// notSwitched tells once of each desired weight that has to wait, and of each new reason why the route cannot be written.
func (r *Report) notSwitched(o *observe.Observed, d *desired.Desired, p *progress.Progress) {
	short := func(revision *observe.Revision) bool { return revision.Weight < d.Of(revision).Weight }
	isNew := func(revision *observe.Revision) bool {
		return d.Of(revision).Weight.Percent() != revision.Recorded.DesiredWeight
	}
	const reason = "TrafficNotSwitched"
	switch {
	case !o.Routing.Weighted() || o.Stable == nil || d.Revisions.Newest(short) == nil:
	case o.Failure != "" && r.Status.Message != o.Stored.Message:
		r.Events = append(r.Events, event.Warning(reason, "Traffic not switched: %s", o.Failure))
	case len(p.Waits) > 0 && d.Revisions.Newest(isNew) != nil:
		r.Events = append(r.Events, event.Normal(reason, "Traffic not switched yet: %s", p.Waits[0].Message))
	}
}
