// Package observe is the first phase of a decision. It works out what there is: the revisions, their
// pods and weights, which is stable and which the latest, and every hold. It chooses nothing.
package observe

import (
	"cmp"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/ballast-rollouts/ballast/core/event"
	"github.com/ballast-rollouts/ballast/core/internal/wait"
	"github.com/ballast-rollouts/ballast/core/names"
	"github.com/ballast-rollouts/ballast/core/snapshot"
	"github.com/ballast-rollouts/ballast/core/spec"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic"
)

// Observed is a Rollout as it is now. Later phases only read it.
type Observed struct {
	// Snapshot has only the children that are the Rollout's own, and its AnalysisRuns oldest first.
	*snapshot.Snapshot
	// Stored is the status as it was read or, if it has been lost, as far as Verdict restores it.
	Stored  *v1alpha1.RolloutStatus
	Verdict Verdict
	Spec    *spec.Accepted
	Now     wait.Now
	Holds   []Hold
	Trial   RouteTrial
	Freeze  FreezeState
	Senders Senders
	Follows Follows
	// Lead limits the release, unless it is nil.
	Lead *Lead
	// SpecAccepted says that nothing is wrong with the user's spec. Otherwise Rejects may name one to go on under instead.
	SpecAccepted bool
	Rejects      *snapshot.Rejection

	// appliedTemplate is a hash of the template in the user's spec.
	appliedTemplate string

	Revisions Revisions
	// Latest is the revision to release. It is nil if the spec cannot be acted on, and then only the fields above are set.
	Latest *Revision
	// Stable is nil before the first release has finished.
	Stable *Revision
	Roles  Roles
	// CollisionCount is the one that gave Latest a free name.
	CollisionCount int32
	// TrafficNames is nil without spec.traffic.
	TrafficNames *v1alpha1.TrafficNames

	Routing      Routing
	Destinations []*Destination
	StableNames  []StableName
	// Unrecorded says that the route has weights which status does not show yet.
	Unrecorded bool

	Demand Demand
	// KeptReplicas is the size that a removed autoscaler has left, or 0.
	KeptReplicas int32
	Steps        []spec.Step
	Workload     *Workload
	OldPods      OldPods

	Events   []event.Event
	Followup wait.Followup
}

// Roles is status's record of which revision, and which of two ping-pong Services, is stable.
// A hash stays in it while its revision has no child.
type Roles struct {
	Stable, PreviousStable string
	StablePingPong         string
}

// WithStable returns the roles once another revision is stable.
func (r Roles) WithStable(hash string, swapPingPong bool) Roles {
	if swapPingPong {
		r.StablePingPong = map[string]string{"ping": "pong", "pong": "ping"}[r.StablePingPong]
	}
	r.Stable, r.PreviousStable = hash, r.Stable
	return r
}

// Rollout observes a Rollout that is not being deleted.
func Rollout(s *snapshot.Snapshot, now time.Time) *Observed {
	base := Observed{Snapshot: ownChildren(s), Spec: spec.Accept(s.Rollout, s.Options, s.Invalid), Now: wait.Now{Time: now}}
	base.Verdict = latestVerdict(base.ReplicaSets)
	base.Stored = notAfter(base.Verdict.restore(&s.Rollout.Status, base.Now), base.Now)
	o, problems := base.underSpec()
	if s.Rejection != nil {
		problems = s.Rejection.Problems
	} else if len(problems) > 0 {
		o.Rejects = rejection(o.Snapshot, o.Stored, problems)
	}
	if s.Rejection == nil && o.Rejects == nil && o.Trial.Pending && len(s.Invalid) == 0 {
		o.Rejects = o.rejectionForTrial(problems)
	}
	o.Senders = findSenders(s.Applied(), o.Workload, o.Stored, o.appliedTemplate)
	o.Holds, o.SpecAccepted = holds(o, problems), len(problems) == 0 && !o.Trial.Pending
	return o
}

// underSpec observes under the snapshot's spec, and finds what is wrong with that.
func (o Observed) underSpec() (*Observed, field.ErrorList) {
	problems := slices.Concat(o.Invalid, o.Problems)
	if o.Spec == nil {
		return &o, problems
	}
	o.Workload = workloadOf(o.Snapshot, o.Spec.RolloutSpec)
	problems = append(problems, run(specChecks, &o)...)
	observed := o.withRevisions(len(problems) > 0 || o.Rejection != nil)
	if observed.Latest == nil {
		return observed, problems
	}
	// Only now can it show that a new template cannot be released. It then stays out, and what serves is not withdrawn for it.
	found := run(releaseChecks, observed)
	if (len(found) > 0 || observed.Trial.Pending || observed.Displacer() != nil) && observed.Latest.Hash != o.Stored.CurrentPodHash {
		observed = o.withRevisions(true)
	}
	return observed, append(problems, found...)
}

// withRevisions observes the revisions. While the spec has problems, is paused or is frozen, a new template stays out.
func (o Observed) withRevisions(hasProblems bool) *Observed {
	o.Routing = newRouting(&o)
	o.groupRevisions()
	if o.findLatest(hasProblems); o.Latest == nil || !o.portsFit() {
		o.Latest, o.Freeze = nil, FreezeState{}
		return &o
	}
	o.Roles = Roles{o.Stored.StableRS, o.Stored.PreviousStableRS, o.Stored.Canary.StablePingPong}
	o.Stable, o.OldPods = o.Revisions.ByHash(o.Roles.Stable), findOldPods(o.Snapshot, o.Spec, o.Revisions)
	o.findDestinations()
	o.findStableNames()
	o.readWeights()
	o.takeServingAsStable()
	o.placeTakenOver()
	o.resolveTraffic()
	o.KeptReplicas = o.keptReplicas()
	o.Demand = o.estimateDemand()
	o.Routing.settle()
	o.countFailovers()
	o.findUnseen()
	o.Trial = o.routeTrial()
	o.settleFreeze()
	o.Follows = findLeaders(&o)
	o.Lead = o.Follows.LeadOf(o.Latest)
	o.Steps = spec.Steps(o.Spec.RolloutSpec, cmp.Or(o.BatchReplicas(), o.Demand.Pods))
	return &o
}

func ownChildren(s *snapshot.Snapshot) *snapshot.Snapshot {
	own, rollout := *s, s.Rollout
	own.ReplicaSets, own.Services = snapshot.Children(rollout, s.ReplicaSets), snapshot.Children(rollout, s.Services)
	own.Autoscalers, own.AnalysisRuns = snapshot.Children(rollout, s.Autoscalers), snapshot.Children(rollout, s.AnalysisRuns)
	own.ConfigMaps, own.CredentialSets = snapshot.Children(rollout, s.ConfigMaps), snapshot.Children(rollout, s.CredentialSets)
	// A pod that the kubelet has evicted stays as a record. It has no process, and its ReplicaSet has replaced it.
	own.Pods = slices.DeleteFunc(slices.Clone(s.Pods), func(pod *corev1.Pod) bool {
		return pod.Status.Phase == corev1.PodFailed || pod.Status.Phase == corev1.PodSucceeded
	})
	own.AnalysisRuns = slices.SortedFunc(slices.Values(own.AnalysisRuns), func(a, b *v1alpha1.AnalysisRun) int {
		return cmp.Or(a.CreationTimestamp.Compare(b.CreationTimestamp.Time), cmp.Compare(a.Name, b.Name))
	})
	return &own
}

// portsFit checks the ports against the latest revision, since a spec that is only good for an abort has no template.
func (o *Observed) portsFit() bool {
	if len(o.Invalid) == 0 {
		return true
	}
	source := o.Latest.Source()
	return source != nil && len(spec.ValidatePorts(o.Spec.RolloutSpec, &source.Template)) == 0
}

// onlyRestored returns the one revision that is older than its Rollout, if nothing has weight. Two without a verdict were
// never stable, and neither was one that fixed names have not reached.
func (o *Observed) onlyRestored() *Revision {
	restored := slices.DeleteFunc(slices.Clone(o.Revisions), func(r *Revision) bool {
		return r.Replicas == 0 || r.TakenOver() || !r.ReplicaSet.CreationTimestamp.Before(&o.Rollout.CreationTimestamp)
	})
	if len(restored) != 1 || o.Routing.SharesBackends() || o.Revisions.Serve() {
		return nil
	}
	return restored[0]
}

// takeServingAsStable keeps a first revision that serves, but has not been confirmed yet, from being replaced without steps.
// So it does the one that ran when status was lost, whose pods may be starting after a restore.
func (o *Observed) takeServingAsStable() {
	if o.Stable != nil {
		return
	}
	lost := o.Stored.CurrentPodHash == ""
	served := func(r *Revision) bool {
		replaced := r != o.Latest || (lost && !o.Applies(r))
		if r.Weight == traffic.Full && r.Ready > 0 {
			return replaced || lost
		}
		return replaced && lost && (r.Weight == traffic.Full || r == o.onlyRestored())
	}
	if o.Stable = o.Revisions.Newest(served); o.Stable != nil {
		o.Roles.Stable = o.Stable.Hash
	}
}

// Releasing reports whether the latest revision has a stable one to take over from.
func (o *Observed) Releasing() bool {
	return o.Stable != nil && o.Stable != o.Latest
}

// StableOrFirst returns the stable revision or, before there is one, the latest.
func (o *Observed) StableOrFirst() *Revision {
	return cmp.Or(o.Stable, o.Latest)
}

// Dead reports whether a request to a revision would find no pod. In a Rollout that is scaled to zero, that is as asked.
func (o *Observed) Dead(r *Revision) bool {
	return r.Serving == 0 && o.Demand.Pods > 0
}

// Applies reports whether the user's spec has a revision's template.
func (o *Observed) Applies(r *Revision) bool {
	return names.Hash(r.SourceJSON) == o.appliedTemplate
}

// HasServices reports whether revisions get Services of their own.
func (o *Observed) HasServices() bool {
	return o.Routing.UsesServices() || o.Spec.Service != nil
}

// SpecChanged reports whether status is about an earlier generation of the spec.
func (o *Observed) SpecChanged() bool {
	return o.Stored.ObservedGeneration != o.Rollout.Generation
}

// StoredReason is the reason for the phase in the stored status.
func StoredReason(stored *v1alpha1.RolloutStatus) string {
	return cmp.Or(meta.FindStatusCondition(stored.Conditions, v1alpha1.ConditionProgressing), &metav1.Condition{}).Reason
}
