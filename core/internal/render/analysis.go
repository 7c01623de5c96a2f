package render

import (
	"slices"
	"strconv"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/ballast-rollouts/ballast/core/analysis"
	"github.com/ballast-rollouts/ballast/core/internal/observe"
	"github.com/ballast-rollouts/ballast/core/internal/release"
	"github.com/ballast-rollouts/ballast/core/kinds"
	"github.com/ballast-rollouts/ballast/core/names"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

const defaultRunHistory = 5

func startRuns(o *observe.Observed, position *release.Position) (changes []k8s.Change) {
	for _, start := range position.Starts {
		if start.Abandoned != nil {
			changes = append(changes, k8s.Delete(kinds.AnalysisRun, start.Abandoned))
		} else if run := analysisRun(o, start); run != nil {
			if !position.Counts(start.Slot.Kind) {
				metav1.SetMetaDataAnnotation(&run.ObjectMeta, names.ServingSinceAnnotation, analysis.NotServing)
			}
			changes = append(changes, child(kinds.AnalysisRun, nil, func() *v1alpha1.AnalysisRun { return run }))
		}
	}
	return changes
}

// analysisRun returns nil for a run that could not be valid. The release is held for that.
func analysisRun(o *observe.Observed, start release.RunStart) *v1alpha1.AnalysisRun {
	slot, status := start.Slot, start.State.Over(*o.Stored)
	content, err := o.ComposeRun(slot, &status, func(template v1alpha1.ExperimentTemplate) *observe.Revision {
		return o.ExperimentRevision(start.State.ExperimentID(template), template)
	})
	if err != nil {
		return nil
	}
	run := &v1alpha1.AnalysisRun{ObjectMeta: metav1.ObjectMeta{Name: start.Name}, Spec: content}
	slot.Request.AnalysisRunMetadata.AddTo(&run.ObjectMeta)
	metav1.SetMetaDataLabel(&run.ObjectMeta, v1alpha1.HashLabel, o.Latest.Hash)
	run.Labels[v1alpha1.RunTypeLabel] = string(slot.Kind)
	if slot.Kind == v1alpha1.StepRun || slot.Kind == v1alpha1.ExperimentRun {
		run.Labels[v1alpha1.StepIndexLabel] = strconv.Itoa(slot.Step)
	}
	return run
}

// tidyRuns ends the runs that the release has left behind, and limits the history.
func tidyRuns(o *observe.Observed, position *release.Position) (changes []k8s.Change) {
	var successful, unsuccessful []*v1alpha1.AnalysisRun
	for _, run := range o.AnalysisRuns {
		switch finished := run.Status.Phase.Completed(); {
		case !finished && !run.Spec.Terminate && run.DecodeError == "" && !position.NeedsRun(run):
			changes = append(changes, k8s.Patch(kinds.AnalysisRun, run, func(run *v1alpha1.AnalysisRun) {
				run.Spec.Terminate = true
				metav1.SetMetaDataAnnotation(&run.ObjectMeta, names.AbandonedAnnotation, "true")
			}))
		case !finished && !run.Spec.Terminate && run.DecodeError == "":
			changes = append(changes, tellServing(o, position, run)...)
		case !finished || position.IsCurrentRun(run.Name):
		case run.Status.Phase == v1alpha1.AnalysisSuccessful:
			successful = append(successful, run)
		default:
			unsuccessful = append(unsuccessful, run)
		}
	}
	limits := ptr.Deref(o.Spec.Analysis, v1alpha1.AnalysisRunStrategy{})
	return slices.Concat(changes, keepNewest(successful, limits.SuccessfulRunHistoryLimit), keepNewest(unsuccessful, limits.UnsuccessfulRunHistoryLimit))
}

// tellServing tells a run when its revision loses its requests, and when it has them again.
func tellServing(o *observe.Observed, position *release.Position, run *v1alpha1.AnalysisRun) []k8s.Change {
	since := analysis.NotServing
	counts := position.Counts(v1alpha1.RunType(run.Labels[v1alpha1.RunTypeLabel]))
	if counts == (run.Annotations[names.ServingSinceAnnotation] != analysis.NotServing) {
		return nil
	} else if counts {
		since = o.Now.Micro().UTC().Format(time.RFC3339Nano)
	}
	return []k8s.Change{k8s.Patch(kinds.AnalysisRun, run, func(run *v1alpha1.AnalysisRun) {
		metav1.SetMetaDataAnnotation(&run.ObjectMeta, names.ServingSinceAnnotation, since)
	})}
}

func keepNewest(oldestFirst []*v1alpha1.AnalysisRun, limit *int32) (changes []k8s.Change) {
	for _, run := range oldestFirst[:max(0, len(oldestFirst)-int(ptr.Deref(limit, defaultRunHistory)))] {
		changes = append(changes, k8s.Delete(kinds.AnalysisRun, run))
	}
	return changes
}
