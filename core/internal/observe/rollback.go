package observe

import (
	"cmp"
	"slices"

	"github.com/ballast-rollouts/ballast/core/names"
	"github.com/ballast-rollouts/ballast/core/spec"
)

// A rollback makes an earlier revision stable at once, and aborts the latest. From there on it is an abort (P11).

// RolledBackFrom is the hash of the revision that a rollback in force has left, or "". One lasts until a retry or another release.
// Where the spec has stable's template, all that is left of it is that spec.traffic counts only once it has been edited.
func (o *Observed) RolledBackFrom() string {
	stored := o.Stored
	switch {
	case o.Displacer() != nil, o.staysAborted():
		return stored.RolledBackFrom
	case o.Releasing() || o.TrafficEdited():
		return ""
	}
	// So it is after a return to stable's template, which must not leave the withdrawn one with a weight that was set by hand.
	if left := o.Revisions.ByHash(stored.CurrentPodHash); o.Spec.Traffic != nil && o.Stable != nil && left != nil && left != o.Latest && (stored.Abort || left.Asked()+left.Weight > 0) {
		return cmp.Or(stored.RolledBackFrom, left.Hash)
	}
	return stored.RolledBackFrom
}

// RolledBack reports whether there is one.
func (o *Observed) RolledBack() bool {
	return o.RolledBackFrom() != ""
}

func (o *Observed) staysAborted() bool {
	return o.Stored.Abort && o.Stored.CurrentPodHash == o.Latest.Hash && o.Releasing()
}

// Displacer is the revision that still has weight through the stable one of two fixed names, after a rollback. Stable
// needs the canary name to take that weight, so no release can begin until it has.
func (o *Observed) Displacer() *Revision {
	if o.Stored.RolledBackFrom == "" {
		return nil
	}
	if r := o.weightedThrough(spec.StableRole); r != o.Stable {
		return r
	}
	return nil
}

// Detour is the Displacer, while a third revision has weight through the canary name. With v2 at 80% and v3 at 20%,
// no name can drain and select v1 before v2 has 100%.
func (o *Observed) Detour() *Revision {
	displacer := o.Displacer()
	if other := o.weightedThrough(spec.CanaryRole); other == nil || other == o.Stable || other == displacer {
		return nil
	}
	return displacer
}

func (o *Observed) weightedThrough(role spec.Role) *Revision {
	if i := slices.IndexFunc(o.Destinations, func(d *Destination) bool { return d.Weighted && d.Role == role && d.Weight > 0 }); i >= 0 {
		return o.Destinations[i].Selects
	}
	return nil
}

// Returning reports whether the revision under release has been stable before, and has not failed since.
func (o *Observed) Returning() bool {
	return o.Releasing() && o.Latest.Standing() == names.Proven && (o.Latest.Number < o.Stable.Number || len(o.Latest.EarlierNumbers) > 0)
}

// keeper is the revision whose settings have followed every edit. That is stable, unless a rollback has just taken it out of the history.
func (o *Observed) keeper() *Revision {
	if o.TakingOver() {
		return o.Latest
	}
	if left := o.Revisions.ByHash(o.Stored.RolledBackFrom); left != nil && left.Replicas > 0 && o.StableOrFirst().Replicas == 0 {
		return left
	}
	return o.StableOrFirst()
}
