package observe

import (
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/ballast-rollouts/ballast/core/names"
	"github.com/ballast-rollouts/ballast/core/snapshot"
	"github.com/ballast-rollouts/ballast/core/spec"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

// Hold is a reason for which a release stands still. Any hold has the same effect: a new template stays out, no step
// ends, and the new code gets no more requests (see desired's hold.go). Scaling, failover and aborts go on.
type Hold struct {
	// Phase, Reason and Message are for status.
	Phase           v1alpha1.Phase
	Reason, Message string
	// ForChecks says that a full promotion ends it.
	ForChecks bool
}

// PausedByHand is the hold of spec.paused.
var PausedByHand = Hold{Phase: v1alpha1.Paused, Reason: "RolloutPaused", Message: "paused by spec.paused; resume to go on"}

// holds lists every hold.
func holds(o *Observed, problems field.ErrorList) (holds []Hold) {
	if len(problems) > 0 {
		holds = append(holds, Hold{Phase: v1alpha1.Degraded, Reason: v1alpha1.ReasonInvalidSpec, Message: "invalid spec: " + problems.ToAggregate().Error()})
	}
	if o.Trial.hold != nil {
		holds = append(holds, *o.Trial.hold)
	}
	if o.Rollout.Spec.Paused {
		holds = append(holds, PausedByHand)
	}
	for _, hold := range []*Hold{o.followsHold(), o.Freeze.hold(), o.takeOverHold(), o.checkHold()} {
		if hold != nil {
			holds = append(holds, *hold)
		}
	}
	// A controller that comes back to a pause which has run out must not promote what it is about to withdraw.
	if c := o.Stored.Command; c != nil && c.Time == nil && c.Verb.GoesBack() {
		holds = append(holds, Hold{Phase: v1alpha1.Progressing, Reason: "Progressing", Message: "taking up the command " + string(c.Verb)})
	}
	return holds
}

// Held reports whether there is any hold.
func (o *Observed) Held() bool {
	return len(o.Holds) > 0
}

// The checks find what the spec asks for and the cluster cannot give. specChecks need no revision.
var (
	specChecks    = []func(*Observed) field.ErrorList{func(o *Observed) field.ErrorList { return missingReferences(o.Snapshot) }, unusableConfiguration, unusableWorkload, takenStableName}
	releaseChecks = []func(*Observed) field.ErrorList{unusableSelectors, unusableAnalyses, unusableRevisions, unusableTakeOver, outrankedNeighbours}
)

func run(checks []func(*Observed) field.ErrorList, o *Observed) (problems field.ErrorList) {
	for _, check := range checks {
		problems = append(problems, check(o)...)
	}
	return problems
}

func missingReferences(s *snapshot.Snapshot) (problems field.ErrorList) {
	for _, reference := range spec.References(&s.Rollout.Spec, s.Options) {
		if ref := reference.Value; s.Named[ref] == nil {
			problems = append(problems, field.Invalid(reference.Path, ref.Name, fmt.Sprintf("there is no such %s: create it, or correct the name", ref.Kind.Name)))
		}
	}
	return problems
}

func unusableWorkload(o *Observed) field.ErrorList {
	if o.Workload == nil {
		return nil
	}
	return o.Workload.problems
}

func unusableSelectors(o *Observed) (problems field.ErrorList) {
	for _, d := range o.Destinations {
		if d.Service == nil || d.Dropped {
			continue
		}
		if other := otherRollout(d.Service, o.Rollout); other != "" {
			problems = append(problems, field.Invalid(d.Path, d.Name,
				"the Rollout "+other+" sets this Service's selector: use another Service, or remove its annotation "+names.SteeredByAnnotation))
		} else if o.Latest.Source() != nil && !o.CouldSelect(d, o.Latest) {
			problems = append(problems, field.Invalid(d.Path, d.Name, "the Service's selector does not match the pods: give it labels that the template has"))
		}
	}
	return problems
}

// unusableRevisions checks spec.traffic, unless an abort or a rollback overrides it.
func unusableRevisions(o *Observed) (problems field.ErrorList) {
	if o.staysAborted() || o.RolledBack() {
		return nil
	}
	for i, target := range o.Spec.Traffic {
		name, path := target.Revision.String(), field.NewPath("spec", "traffic").Index(i).Child("revision")
		switch r := o.Lookup(name); {
		case r == nil:
			problems = append(problems, field.Invalid(path, name, "there is no such revision: use stable, latest, or a number, hash or version of "+listRevisions(o.Revisions)))
		case target.Weight > 0 && r != o.Latest && r != o.Stable && (r.Standing().Failed() || r.Hash == o.Stored.RolledBackFrom || o.leavesAborted(r)):
			problems = append(problems, field.Invalid(path, name, "this revision was aborted or rolled back: remove it, or apply its template to try it again"))
		}
	}
	return problems
}

// leavesAborted covers the moment before an aborted revision's standing is stored.
func (o *Observed) leavesAborted(r *Revision) bool {
	return o.Stored.Abort && o.Stored.CurrentPodHash == r.Hash && r.Standing() == names.Untried
}

func listRevisions(revisions Revisions) string {
	var list []string
	for _, r := range revisions {
		if !r.Temporary() {
			list = append(list, strings.TrimSpace(fmt.Sprint(r.Number, " ", r.Hash, " ", r.Version)))
		}
	}
	return strings.Join(list, ", ")
}
