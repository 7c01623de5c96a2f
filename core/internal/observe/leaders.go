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
func (o *Observed) LeadOf(r *Revision) (slowest *Lead) {
	if o.Stable == nil || r == o.Stable || (r != o.Latest && r.Standing().HasBeenStable()) {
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
	for _, ref := range o.Spec.Follows {
		// One that is missing is a hold, which keeps the weight as it is.
		if lead := o.leadIn(o.Leaders[ref.Name], r); lead != nil && (slowest == nil || rank(lead) < rank(slowest)) {
			slowest = lead
		}
	}
	return slowest
}

// leadIn also follows a release that keeps its version label, as after `set image`, for as long as the leader has one too.
func (o *Observed) leadIn(leader *v1alpha1.Rollout, r *Revision) *Lead {
	if leader == nil {
		return nil
	}
	status, version, lead := &leader.Status, r.Version, &Lead{}
	reached := version == o.Stable.Version && status.CurrentPodHash != "" // a status that has been lost tells nothing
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
	case !releasing && version == o.Stable.Version && o.outlived(r, status.Releases):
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
func (o *Observed) outlived(r *Revision, theirs []v1alpha1.Release) bool {
	own := o.Stored.Releases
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

// FollowsProblem says why spec.follows cannot work, or is "".
func (o *Observed) FollowsProblem() string {
	for i, ref := range o.Spec.Follows {
		if o.Leaders[ref.Name] == nil {
			return fmt.Sprintf("spec.follows[%d]: there is no Rollout %s in this namespace: create it, or correct the name", i, ref.Name)
		}
		if path := o.pathToSelf(ref.Name, map[string]bool{}); path != nil {
			return fmt.Sprintf("spec.follows[%d]: %s follows %s, so none could begin: remove one of those", i, o.Rollout.Name, strings.Join(path, ", which follows "))
		}
	}
	return ""
}

// pathToSelf returns the names on a way from one Rollout through its leaders to this one, or nil.
func (o *Observed) pathToSelf(name string, seen map[string]bool) []string {
	if name == o.Rollout.Name {
		return []string{name}
	}
	if seen[name] || o.Leaders[name] == nil {
		return nil
	}
	seen[name] = true
	for _, ref := range o.Leaders[name].Spec.Follows {
		if path := o.pathToSelf(ref.Name, seen); path != nil {
			return append([]string{name}, path...)
		}
	}
	return nil
}

func (o *Observed) followsHold() *Hold {
	if o.Latest == nil || !o.Releasing() || o.staysAborted() || o.FollowsProblem() == "" {
		return nil
	}
	return &Hold{Phase: v1alpha1.Degraded, Reason: v1alpha1.ReasonCannotFollow, Message: "the release is held: " + o.FollowsProblem()}
}
