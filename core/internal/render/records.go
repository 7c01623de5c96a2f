package render

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ballast-rollouts/ballast/core/internal/observe"
	"github.com/ballast-rollouts/ballast/core/internal/release"
	"github.com/ballast-rollouts/ballast/core/kinds"
	"github.com/ballast-rollouts/ballast/core/names"
	"github.com/ballast-rollouts/ballast/core/spec"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

// annotationRoom is the 256 KiB that an object may have in annotations, less some for the small ones and for others'.
const annotationRoom = 240 << 10

// verdictOf returns the verdict after this decision. A Rollout that has one revision and has never been edited does without, which saves a write.
func verdictOf(o *observe.Observed, p *release.Position) observe.Verdict {
	// While status is lost the verdict stands in for it, and so must not change: each decision would begin another attempt.
	stable, statusLost := o.Revisions.ByHash(p.Stable), o.Rollout.Status.CurrentPodHash == ""
	if p.Stable == "" && o.Verdict.Stable != "" && !statusLost { // the write of the status that went with it has failed
		return observe.Verdict{Sequence: o.Verdict.Sequence + 1}
	}
	if stable == nil || statusLost || (p.Stable == p.Latest && o.Verdict.Sequence == 0 && p.PreviousStable == "" && o.Rollout.Generation <= 1) {
		return o.Verdict
	}
	verdict := observe.Verdict{
		Sequence: o.Verdict.Sequence, Stable: p.Stable, StableNumber: stable.Number, PreviousStable: p.PreviousStable,
		StablePingPong: p.StablePingPong, Latest: p.Latest, Attempt: p.Attempt, Aborted: p.Abort.Message, Steered: strings.Join(o.SteeredServices(), " "),
		RolledBackFrom: p.RolledBackFrom, TrafficNames: o.TrafficNames, TrafficPredatesRetry: p.TrafficPredatesRetry,
	}
	if !reflect.DeepEqual(verdict, o.Verdict) {
		verdict.Sequence++
	}
	return verdict
}

// addRecords puts on the stable and the latest ReplicaSet what has to survive a wrong spec, or the loss of status or of the other one.
// A record that does not fit beside the revision's own source is left out.
func addRecords(meta *metav1.ObjectMeta, o *observe.Observed, r *observe.Revision, verdict observe.Verdict) {
	var verdictText, accepted, stableSource string
	if r == o.Latest || r == o.Stable {
		if accepted = acceptedSpec(o, r); verdict.Sequence > 0 {
			verdictText = k8s.JSON(verdict)
		}
	} else if o.TakingOver() && recordOn(o.Latest) == "" { // stable has no ReplicaSet, so this may be the only copy
		accepted = recordOn(r)
	}
	if r == o.Latest && o.Releasing() && !o.TakingOver() {
		stableSource = o.Stable.Hash + " " + o.Stable.SourceJSON
	}
	records := []struct{ key, value string }{
		{names.StandingAnnotation, string(standing(o, r, verdict))}, {names.VerdictAnnotation, verdictText}, {names.AcceptedSpecAnnotation, accepted},
		{names.StableSourceAnnotation, stableSource}, {names.ServedWithAnnotation, servedWith(o, r)},
	}
	room := annotationRoom - len(r.SourceJSON)
	for _, record := range records {
		if delete(meta.Annotations, record.key); record.value != "" && len(record.value) <= room {
			metav1.SetMetaDataAnnotation(meta, record.key, record.value)
			room -= len(record.value)
		}
	}
}

// standing starts a first revision as proven, which saves a write. It has no steps to pass.
func standing(o *observe.Observed, r *observe.Revision, verdict observe.Verdict) names.Standing {
	was, latest := r.Standing(), r == o.Latest && r.Hash == verdict.Latest
	if was == names.Proven && r == o.Latest && o.Verdict.Sequence == 0 && r.Hash != o.Roles.PreviousStable {
		was = names.Untried // its release began before there were records
	}
	aborted := latest && verdict.Aborted != ""
	switch {
	case r == o.StableOrFirst() || r.Hash == verdict.Stable || r.Temporary():
		return names.Proven
	case o.Stored.StableRS == "" && o.Stored.CurrentPodHash != "" && o.Stable == nil: // it was the first, and has been replaced before it served
		return names.Untried
	case was.HasBeenStable() && (r.Hash == o.Stored.RolledBackFrom || (aborted && !strings.HasPrefix(verdict.Aborted, release.ByRequest))):
		return names.Withdrawn
	case was.HasBeenStable() || !latest:
		return was
	case aborted:
		return names.Failed
	}
	return names.Untried
}

// acceptedSpec takes an edit only once status shows it as accepted, since the API server may refuse another write of this decision for it.
func acceptedSpec(o *observe.Observed, r *observe.Revision) (record string) {
	holder := o.Revisions.Newest(func(other *observe.Revision) bool { return recordOn(other) != "" })
	record = cmp.Or(recordOn(r), recordOn(o.Stable), recordOn(holder))
	confirmed := record == "" || (!o.SpecChanged() && !observe.WasRejected(o.Stored))
	if o.Wrong() || (o.SpecAccepted && confirmed && names.Hash(record) != o.Digests.Record) {
		return spec.Record(o.Spec.RolloutSpec)
	}
	return record
}

func recordOn(r *observe.Revision) string {
	if r == nil || r.ReplicaSet == nil {
		return ""
	}
	return r.ReplicaSet.Annotations[names.AcceptedSpecAnnotation]
}

// servedWith keeps a digest of the last spec that had a revision's template, so that undo can say what else has changed since.
func servedWith(o *observe.Observed, r *observe.Revision) string {
	if r.ReplicaSet == nil || r.Temporary() || o.Applies(r) {
		return ""
	}
	if digest := r.ReplicaSet.Annotations[names.ServedWithAnnotation]; digest != "" {
		return digest
	}
	return spec.Digest(recordOn(r))
}

// adoptions give an owner to the children that have none, and that no other write is about.
func adoptions(o *observe.Observed, w Writes) []k8s.Change {
	return slices.Concat(adopting(kinds.ReplicaSet, o.ReplicaSets, w), adopting(kinds.Service, o.Services, w), adopting(kinds.AnalysisRun, o.AnalysisRuns, w))
}

func adopting[T k8s.Object](kind *k8s.Kind, children []T, w Writes) (changes []k8s.Change) {
	for _, object := range children {
		written := func(change k8s.Change) bool { return change.Existing == k8s.Object(object) }
		if metav1.GetControllerOfNoCopy(object) == nil && !slices.ContainsFunc(w.Changes, written) && !slices.ContainsFunc(w.Services, written) {
			changes = append(changes, k8s.Adopt(kind, object))
		}
	}
	return changes
}
