package report

import (
	"cmp"
	"slices"

	"k8s.io/utils/ptr"

	"github.com/ballast-rollouts/ballast/core/internal/observe"
	"github.com/ballast-rollouts/ballast/core/internal/progress"
	"github.com/ballast-rollouts/ballast/core/internal/wait"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic"
)

const (
	releasesKept = 50
	imagesKept   = 10
)

// releases keeps the list of releases. Only its last entry can be open, and none changes once it has ended.
func releases(o *observe.Observed, p *progress.Progress) []v1alpha1.Release {
	list, rollback := o.Stored.Releases, o.Senders.Taken(v1alpha1.VerbRollback)
	underWay := p.Stable != p.Latest && !p.Abort.Active
	// A release with no step to wait for, or whose leader has aborted, can begin and end in one decision.
	begins := o.Stable != o.Latest && (underWay || (o.Stable != nil && (p.Latest != o.Stored.CurrentPodHash || (!p.Abort.Active && o.Stored.AbortedAt != nil))))
	list = withLastUpdated(list, o, p, rollback != nil || begins)
	switch {
	case rollback != nil && o.Stable != nil:
		if last := len(list) - 1; last >= 0 && list[last].EndedAt == nil { // a retry has come in between
			list[last].Outcome, list[last].Ended, list[last].EndedAt = v1alpha1.Aborted, rollback.Origin(), ptr.To(o.Now.Whole())
		}
		entry := newRelease(o, o.Stable, rollback.Origin())
		entry.Outcome, entry.Ended = v1alpha1.RolledBack, entry.Started
		list = Append(list, entry, releasesKept)
	case begins && (len(list) == 0 || list[len(list)-1].EndedAt != nil):
		list = Append(list, newRelease(o, o.Latest, starter(o)), releasesKept)
	default:
		return list
	}
	return withLastUpdated(list, o, p, false)
}

// starter is who has begun the release, if they used one of Ballast's verbs.
func starter(o *observe.Observed) (started v1alpha1.Origin) {
	for _, sender := range []v1alpha1.Origin{o.Senders.Author(), o.Senders.Of(v1alpha1.VerbRetry)} {
		if sender.User+sender.Reason != "" {
			started = sender
		}
	}
	return started
}

func newRelease(o *observe.Observed, r *observe.Revision, started v1alpha1.Origin) v1alpha1.Release {
	return v1alpha1.Release{Revision: r.Number, PodTemplateHash: r.Hash, Version: r.Version, Images: images(r), StartedAt: o.Now.Whole(), Started: started}
}

func images(r *observe.Revision) (list []string) {
	if source := r.Source(); source != nil {
		for _, container := range source.Template.Spec.Containers[:min(len(source.Template.Spec.Containers), imagesKept)] {
			list = append(list, wait.Shorten(container.Image, v1alpha1.MaxReasonLength))
		}
	}
	return list
}

// withLastUpdated brings an open entry up to date. A rollback's ends early if it is overtaken.
func withLastUpdated(list []v1alpha1.Release, o *observe.Observed, p *progress.Progress, overtaken bool) []v1alpha1.Release {
	if len(list) == 0 || list[len(list)-1].EndedAt != nil {
		return list
	}
	list = slices.Clone(list)
	entry, origin := &list[len(list)-1], p.Origin
	origin.By = cmp.Or(origin.By, v1alpha1.ByStep)
	switch {
	case entry.Outcome == v1alpha1.RolledBack:
		if r := o.Revisions.ByHash(entry.PodTemplateHash); !overtaken && r != nil && r.Hash == p.Stable && r.Weight < traffic.Full && o.Demand.Pods > 0 {
			return list
		}
	case entry.PodTemplateHash != p.Latest:
		entry.Outcome, entry.Ended = v1alpha1.Replaced, o.Senders.Author()
	default:
		entry.Revision, entry.ChangeCause = o.Latest.Number, changeCause(o, list)
		if pass := o.Freeze.Pass; pass != nil && o.Applies(o.Latest) {
			entry.PassedFreeze = pass.Origin
		}
		if p.Stable == p.Latest {
			entry.Outcome, entry.Ended = v1alpha1.Promoted, origin
		} else if p.Abort.Active {
			entry.Outcome, entry.Ended = v1alpha1.Aborted, origin
		} else {
			return list
		}
	}
	entry.EndedAt = ptr.To(o.Now.Whole())
	return list
}

// changeCause is that of the last entry. People annotate after they apply as well as before, so a text that is only left from
// another revision's release may still be replaced. Ballast's verbs set none, so after one of those it does not count at all.
func changeCause(o *observe.Observed, list []v1alpha1.Release) string {
	entry, inherited := list[len(list)-1], ""
	for _, earlier := range list[:len(list)-1] {
		if earlier.ChangeCause != "" && earlier.PodTemplateHash != entry.PodTemplateHash {
			inherited = earlier.ChangeCause
		}
	}
	cause := wait.Shorten(o.Senders.ChangeCause, v1alpha1.MaxReasonLength)
	settled := entry.ChangeCause != "" && entry.ChangeCause != inherited
	if settled || !o.Applies(o.Latest) || (cause == inherited && entry.Started.By != "") {
		return entry.ChangeCause
	}
	return cause
}

// Append adds to a list in status, which keeps its last entries up to a number.
func Append[T any](list []T, entry T, most int) []T {
	return append(slices.Clip(list[max(0, len(list)-most+1):]), entry)
}
