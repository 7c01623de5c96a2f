package observe

import (
	"slices"
	"strconv"

	"k8s.io/apimachinery/pkg/api/equality"

	"github.com/ballast-rollouts/ballast/core/names"
	"github.com/ballast-rollouts/ballast/core/spec"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

// source returns what the user's spec asks to run, or nil if that cannot be read.
func (o *Observed) source() *v1alpha1.RevisionSource {
	applied := &o.Applied().Spec
	template := applied.Template
	if applied.WorkloadRef != nil && o.Workload != nil {
		template = o.Workload.Template
	}
	if template == nil {
		return nil
	}
	source := &v1alpha1.RevisionSource{Template: *template}
	for _, resource := range applied.ConfigurationResources {
		if resource.ConfigMap != nil {
			source.ConfigMaps = append(source.ConfigMaps, *resource.ConfigMap)
		}
	}
	return source
}

// findLatest picks the revision to release, and makes a new one if no revision has this source (P7).
// A spec that is paused, frozen or has problems may still lead back to stable, since that needs nothing from the rest of it.
func (o *Observed) findLatest(hasProblems bool) {
	source, stable := o.source(), o.Revisions.ByHash(o.Stored.StableRS)
	encoded := k8s.JSON(source)
	o.appliedTemplate, o.CollisionCount, o.Latest = names.Hash(encoded), o.Stored.CollisionCount, o.Revisions.ByHash(o.Stored.CurrentPodHash)
	o.recoverApplied(encoded)
	o.Freeze = o.freezeState()
	hasProblems = hasProblems || (o.Freeze.Holding != nil && o.Stored.StableRS != "") // a first revision replaces nothing
	if o.Stored.CurrentPodHash == "" && (hasProblems || o.Spec.Paused) {
		o.Latest = o.Revisions.Newest(func(r *Revision) bool { return r.Replicas > 0 && !r.Temporary() && !r.TakenOver() }) // a first revision has no verdict
	}
	switch unusable := len(o.Invalid) > 0 || o.Wrong() || (o.Workload != nil && !o.Workload.Usable()); {
	case source == nil:
		return
	case (hasProblems || o.Spec.Paused) && stable != nil && equality.Semantic.DeepEqual(stable.Source(), source): // the way back is open
	case o.Latest != nil && o.Spec.Paused:
		return
	case o.Latest == nil && unusable && revisionHash(encoded, o.CollisionCount) != o.Stored.CurrentPodHash:
		// The revision under release has lost its children, and cannot be made again. A take-over's old pods cannot stand in for it.
		if stable != nil && !stable.TakenOver() {
			o.Latest = stable
		}
		return
	case o.Latest != nil && hasProblems:
		return
	}
	// Text is compared first only because it is quick. Another version of Ballast may encode differently.
	if o.Latest == nil || o.Latest.SourceJSON != encoded {
		o.Latest = o.Revisions.Newest(func(r *Revision) bool {
			return !r.Temporary() && (r.SourceJSON == encoded || equality.Semantic.DeepEqual(r.Source(), source))
		})
	}
	for o.Latest == nil {
		if o.Latest = o.newRevision(source, revisionHash(encoded, o.CollisionCount)); o.Latest == nil {
			o.CollisionCount++
		} else {
			o.Revisions = append(o.Revisions, o.Latest)
		}
	}
	o.Latest.source = source
	o.numberLatest()
}

// TemplateWaits reports whether a hold keeps out the template in the user's spec.
func (o *Observed) TemplateWaits() bool {
	source := o.source()
	return source != nil && !o.Applies(o.Latest) && !equality.Semantic.DeepEqual(o.Latest.Source(), source)
}

func revisionHash(source string, collisions int32) string {
	if collisions > 0 {
		source += strconv.Itoa(int(collisions))
	}
	return names.Hash(source)
}

// newRevision returns a revision without children, or nil if the hash is taken.
func (o *Observed) newRevision(source *v1alpha1.RevisionSource, hash string) *Revision {
	name := names.Child(o.Rollout.Name, hash)
	if o.Revisions.ByHash(hash) != nil || slices.Contains(o.TakenNames, name) {
		return nil
	}
	return &Revision{
		Revision:   names.Revision{Name: name, Hash: hash, Version: source.Template.Labels[v1alpha1.VersionLabel]},
		SourceJSON: k8s.JSON(source), source: source,
	}
}

// numberLatest gives the latest revision the highest number. An old revision keeps its number until
// status names it, because the rollback window is judged by that number.
func (o *Observed) numberLatest() {
	var highest int64
	for _, r := range o.Revisions {
		if r != o.Latest {
			highest = max(highest, r.Number)
		}
	}
	r := o.Latest
	if r.Number > highest || (r.Number > 0 && o.Stored.CurrentPodHash != r.Hash) {
		return
	}
	if r.Number > 0 {
		const keep = 10
		r.EarlierNumbers = append(r.EarlierNumbers[max(0, len(r.EarlierNumbers)-keep+1):], strconv.FormatInt(r.Number, 10))
	}
	r.Number = highest + 1
	o.Revisions = o.Revisions.With()
}

// ExperimentRevision returns the temporary revision with an id, which is new if it has no child yet, or nil if there cannot be one.
func (o *Observed) ExperimentRevision(id string, template v1alpha1.ExperimentTemplate) *Revision {
	if r := o.Revisions.Newest(func(r *Revision) bool { return r.ExperimentID == id }); r != nil {
		return r
	}
	base := o.Latest
	if template.SpecRef == "stable" {
		base = o.Stable
	}
	source := base.Source().DeepCopy()
	if source == nil {
		return nil
	}
	template.Metadata.AddTo(&source.Template.ObjectMeta)
	r := o.newRevision(source, names.Hash(id))
	if r != nil {
		r.Experiment, r.ExperimentID, r.base = template.Name, id, o.Settings(base)
	}
	return r
}

// SkipsSteps reports whether a revision that has just become the latest goes on as by a full promotion. With no pod, no step
// could show anything, but a check waits for one.
func (o *Observed) SkipsSteps() bool {
	return (o.Demand.Pods == 0 && !spec.HasChecks(o.Spec.RolloutSpec) && !o.TakingOver()) || o.mayRollBackAtOnce()
}

// mayRollBackAtOnce reports whether the latest revision is an earlier one that need not prove itself
// again. With a window of 2 and revision 7 stable, that is 5 and 6.
func (o *Observed) mayRollBackAtOnce() bool {
	if !o.Releasing() || o.Latest.Number > o.Stable.Number || o.Latest.Standing() != names.Proven {
		return false
	}
	if o.Spec.AllOrNothing && o.Latest.Hash == o.Roles.PreviousStable && o.Latest.Replicas > 0 {
		return true // blue-green keeps the old pods for just this
	}
	var back int32
	for _, r := range o.Revisions {
		if o.Latest.Number <= r.Number && r.Number < o.Stable.Number {
			back++
		}
	}
	return o.Spec.RollbackWindow != nil && back <= o.Spec.RollbackWindow.Revisions
}
