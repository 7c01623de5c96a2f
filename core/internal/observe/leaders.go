package observe

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/utils/ptr"

	"github.com/ballast-rollouts/ballast/core/spec"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic"
)

// Follows is what spec.follows means for the revisions.
type Follows struct {
	// Problem says why it cannot work, or is "".
	Problem string

	// leaders lacks one that is missing. That is a hold, which keeps the weight as it is.
	leaders        []*v1alpha1.Rollout
	stable, latest *Revision
	releases       []v1alpha1.Release
}

func findLeaders(o *Observed) Follows {
	f := Follows{Problem: followsProblem(o.Rollout, o.Leaders), stable: o.Stable, latest: o.Latest, releases: o.Stored.Releases}
	for _, ref := range o.Spec.Follows {
		if leader := o.Leaders[ref.Name]; leader != nil {
			f.leaders = append(f.leaders, leader)
		}
	}
	return f
}

// Lead is how far one of the Rollouts in spec.follows has got with the version of a revision, which it has yet to finish with.
type Lead struct {
	// Weight is what it gives that version.
	Weight traffic.Weight
	// Exposed says that requests reach it there, by weight or by a header route.
	Exposed bool
	Aborted bool
	// Message says so in words: "api gives version v2 10%".
	Message string
}

// LeadOf returns the slowest leader's, or nil if a revision is free: every leader has finished with its version, or it is a way back.
func (f Follows) LeadOf(r *Revision) (slowest *Lead) {
	if f.stable == nil || r == f.stable || (r != f.latest && r.Standing().HasBeenStable()) {
		return nil
	}
	rank := func(l *Lead) traffic.Weight {
		switch {
		case l.Aborted:
			return -2
		case !l.Exposed:
			return -1
		}
		return l.Weight
	}
	for _, leader := range f.leaders {
		if lead := f.leadIn(leader, r); lead != nil && (slowest == nil || rank(lead) < rank(slowest)) {
			slowest = lead
		}
	}
	return slowest
}

// leadIn also follows a release that keeps its version label, as after `set image`, for as long as the leader has one too.
func (f Follows) leadIn(leader *v1alpha1.Rollout, r *Revision) *Lead {
	status, version, lead := &leader.Status, r.Version, &Lead{}
	reached := version == f.stable.Version && status.CurrentPodHash != "" // a status that has been lost tells nothing
	var latest v1alpha1.RevisionTraffic
	for _, live := range status.Traffic {
		switch {
		case live.Version != version:
			continue
		case live.PodTemplateHash == status.StableRS:
			reached = true
			continue
		case live.PodTemplateHash == status.CurrentPodHash:
			latest = live
		}
		lead.Weight += traffic.FromPercent(min(live.Weight, live.DesiredWeight)) // it may be on its way up, or down
	}
	switch releasing := latest.PodTemplateHash != ""; {
	case !releasing && version == f.stable.Version && f.outlived(r, status.Releases):
		return &Lead{Message: fmt.Sprintf("%s has given up its release of version %s", leader.Name, version)}
	case !releasing && (reached || slices.Contains(lineage(status.Releases), version)):
		return nil
	case !releasing:
		return &Lead{Message: fmt.Sprintf("%s has no release of version %s", leader.Name, version)}
	case status.Abort: // an edit that it has yet to see may be another try
		return &Lead{Aborted: status.ObservedGeneration == leader.Generation, Message: fmt.Sprintf("%s has withdrawn version %s", leader.Name, version)}
	}
	steps := spec.Steps(&leader.Spec, 1)
	passed := steps[:min(int(max(0, ptr.Deref(status.CurrentStepIndex, 0))), len(steps))]
	lead.Exposed = lead.Weight > 0 || (!status.ManualTraffic && latest.ReadyReplicas > 0 && spec.LeaveHeaderRoutes(passed))
	if lead.Message = fmt.Sprintf("%s gives version %s %s", leader.Name, version, lead.Weight); lead.Weight == traffic.Full {
		lead.Message += ", and has yet to make it stable"
	}
	return lead
}

// outlived reports whether a leader's last release of a revision's version has come to nothing while the revision's own was under way.
// Where stable has that version too, nothing else shows it.
func (f Follows) outlived(r *Revision, theirs []v1alpha1.Release) bool {
	own := f.releases
	if len(own) == 0 || own[len(own)-1].PodTemplateHash != r.Hash || own[len(own)-1].EndedAt != nil {
		return false
	}
	for _, release := range slices.Backward(theirs) {
		if release.Version == r.Version {
			givenUp := release.Outcome == v1alpha1.Replaced || release.Outcome == v1alpha1.Aborted
			return givenUp && !release.EndedAt.Before(&own[len(own)-1].StartedAt)
		}
	}
	return false
}

// lineage lists the versions on the way to the stable one. After v1, v2, v3 and a return to v2, that is v1 and v2.
func lineage(releases []v1alpha1.Release) (versions []string) {
	for _, release := range releases {
		if release.Outcome != v1alpha1.Promoted && release.Outcome != v1alpha1.RolledBack {
			continue
		}
		if i := slices.Index(versions, release.Version); i >= 0 {
			versions = versions[:i]
		} else if release.Outcome == v1alpha1.RolledBack { // to one that is older than the list
			versions = nil
		}
		versions = append(versions, release.Version)
	}
	return versions
}

func followsProblem(rollout *v1alpha1.Rollout, leaders map[string]*v1alpha1.Rollout) string {
	for i, ref := range rollout.Spec.Follows {
		if leaders[ref.Name] == nil {
			return fmt.Sprintf("spec.follows[%d]: there is no Rollout %s in this namespace: create it, or correct the name", i, ref.Name)
		}
		if path := pathTo(rollout.Name, ref.Name, leaders, map[string]bool{}); path != nil {
			return fmt.Sprintf("spec.follows[%d]: %s follows %s, so none could begin: remove one of those", i, rollout.Name, strings.Join(path, ", which follows "))
		}
	}
	return ""
}

// pathTo returns the names on a way from one Rollout through its leaders to a follower, or nil.
func pathTo(follower, name string, leaders map[string]*v1alpha1.Rollout, seen map[string]bool) []string {
	if name == follower {
		return []string{name}
	}
	if seen[name] || leaders[name] == nil {
		return nil
	}
	seen[name] = true
	for _, ref := range leaders[name].Spec.Follows {
		if path := pathTo(follower, ref.Name, leaders, seen); path != nil {
			return append([]string{name}, path...)
		}
	}
	return nil
}

func (o *Observed) followsHold() *Hold {
	if o.Latest == nil || !o.Releasing() || o.staysAborted() || o.Follows.Problem == "" {
		return nil
	}
	return &Hold{Phase: v1alpha1.Degraded, Reason: v1alpha1.ReasonCannotFollow, Message: "the release is held: " + o.Follows.Problem}
}
