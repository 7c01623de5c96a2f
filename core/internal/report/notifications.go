package report

import (
	"cmp"

	"github.com/ballast-rollouts/ballast/core/event"
	"github.com/ballast-rollouts/ballast/core/internal/observe"
	"github.com/ballast-rollouts/ballast/core/internal/progress"
	"github.com/ballast-rollouts/ballast/core/internal/release"
	"github.com/ballast-rollouts/ballast/core/internal/wait"
	"github.com/ballast-rollouts/ballast/core/spec"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

// notifications tells of what differs between the stored status and the new one. Only one write can make that difference, so
// nothing is told twice. It goes by the verdict and not by status.releases, which begins anew when status has been lost.
func (r *Report) notifications(o *observe.Observed, p *progress.Progress) {
	if o.Stable == nil {
		return // a first revision has no steps, and takes over from nothing
	}
	stored, newAttempt := o.Stored, p.Attempt != o.Stored.Attempt
	if c := o.Senders.Taken(v1alpha1.VerbRollback); c != nil {
		r.notify(o, v1alpha1.ReleaseRolledBack, o.Stable, c.Origin(), "")
	}
	if left, by, why := withdrawn(o, p); left != nil {
		r.notify(o, v1alpha1.ReleaseAborted, left, by, why)
	}
	if newAttempt && started(o) {
		r.notify(o, v1alpha1.ReleaseStarted, o.Latest, starter(o), "")
	}
	if p.Abort.At != nil && (stored.AbortedAt == nil || newAttempt) {
		r.notify(o, v1alpha1.ReleaseAborted, o.Latest, p.Origin, p.Abort.Message)
	}
	if p.Stable != o.Stable.Hash {
		origin := p.Origin
		origin.By = cmp.Or(origin.By, v1alpha1.ByStep)
		r.notify(o, v1alpha1.ReleasePromoted, o.Revisions.ByHash(p.Stable), origin, "")
	}
	if position := r.Status.Position(); r.Status.Phase == v1alpha1.Paused && needsPerson(o, p) && position != stored.LastWaitedAt {
		// An earlier version of Ballast has left no record of the pause that it was in.
		if stored.LastWaitedAt != "" || stored.Phase != v1alpha1.Paused || stored.Position() != position {
			r.notify(o, v1alpha1.ReleaseWaiting, o.Latest, v1alpha1.Origin{}, r.Status.Message)
		}
		r.Status.LastWaitedAt = position
	}
}

// started reports whether a new attempt is a new release or a retry. Edited steps and a lost status only begin the same one again.
func started(o *observe.Observed) bool {
	stored := o.Stored
	if stored.StableRS == "" && o.TakingOver() {
		return true
	}
	return o.Releasing() && stored.CurrentPodHash != "" && (stored.CurrentPodHash != o.Latest.Hash || stored.AbortedAt != nil)
}

// withdrawn returns a revision whose release has just ended without status.abort, since the latest revision is stable.
func withdrawn(o *observe.Observed, p *progress.Progress) (left *observe.Revision, by v1alpha1.Origin, why string) {
	stored := o.Stored
	switch c := o.Senders.Taken(v1alpha1.VerbAbort); {
	case o.Releasing():
	case stored.StableRS != "" && stored.CurrentPodHash != o.Stable.Hash && stored.AbortedAt == nil:
		return o.Revisions.ByHash(stored.CurrentPodHash), o.Senders.Author(), "stable's template was applied again"
	case c != nil && !stored.Abort: // of a split by hand
		return o.Revisions.ByHash(p.RolledBackFrom), c.Origin(), release.ByRequestOf(c.Origin())
	}
	return nil, by, ""
}

// needsPerson leaves out the pauses that end by themselves, and holds, which whoever has set them knows of.
func needsPerson(o *observe.Observed, p *progress.Progress) bool {
	step := p.CurrentStep()
	timed := p.Blocked == nil && p.Stepping() && step != nil && step.Kind == spec.PauseStep && step.Pause.Duration != nil
	behindLeader := len(p.Waits) > 0 && p.Waits[0].On == wait.Leader
	return p.Stable != p.Latest && !o.Held() && !timed && !behindLeader
}

func (r *Report) notify(o *observe.Observed, what v1alpha1.ReleaseEvent, about *observe.Revision, origin v1alpha1.Origin, message string) {
	identify := func(revision *observe.Revision) event.Revision {
		return event.Revision{Number: revision.Number, Hash: revision.Hash, Version: revision.Version}
	}
	data := event.Data{
		Namespace: o.Rollout.Namespace, Rollout: o.Rollout.Name, Revision: identify(about), Images: images(about),
		Message: message, Origin: origin, Weights: []event.Share{},
	}
	for _, entry := range r.Status.Releases {
		if entry.PodTemplateHash == about.Hash {
			data.ChangeCause = entry.ChangeCause
		}
	}
	for _, revision := range o.Revisions {
		weight := revision.Weight.Percent()
		if what == v1alpha1.ReleaseAborted || what == v1alpha1.ReleaseRolledBack {
			weight = revision.Recorded.Weight // this pass may have moved the route already, or not
		}
		if weight > 0 || revision == about {
			data.Weights = append(data.Weights, event.Share{Revision: identify(revision), Weight: weight})
		}
	}
	if g := r.Status.Guard; g != nil && g.Verdict != "" && about == o.Latest && what != v1alpha1.ReleaseStarted && what != v1alpha1.ReleaseRolledBack {
		data.Guard = &event.Evidence{Verdict: g.Verdict, Message: g.Message, Canary: g.Canary, Stable: g.Stable, ComparedSeconds: g.ComparedSeconds}
	}
	r.Notifications = append(r.Notifications, event.Notification{Type: what, Time: o.Now.Whole(), Data: data})
}
