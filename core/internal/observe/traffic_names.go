package observe

import (
	"slices"

	"github.com/ballast-rollouts/ballast/core/names"
	"github.com/ballast-rollouts/ballast/core/spec"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

// Lookup finds the revision that a name means, or nil. A name in spec.traffic keeps the one that it first meant.
func (o *Observed) Lookup(name string) *Revision {
	if o.TrafficNames != nil && o.TrafficNames.Revisions[name] != "" {
		return o.Revisions.ByHash(o.TrafficNames.Revisions[name])
	}
	return o.lookupAmong(o.Revisions, name)
}

func (o *Observed) lookupAmong(revisions Revisions, name string) *Revision {
	r, _ := names.Lookup(revisions, name, o.StableOrFirst().Hash, o.Latest.Hash)
	return r
}

// TrafficEdited reports whether spec.traffic is another than status was written for.
func (o *Observed) TrafficEdited() bool {
	stored, now := o.Stored.TrafficNames, o.TrafficNames
	return (stored == nil) != (now == nil) || (stored != nil && stored.Hash != now.Hash)
}

// resolveTraffic ties each name in spec.traffic to a revision. Otherwise `set image` would hand a new image all the
// requests of its template's version label, or of latest, with no step and no edit of the weights.
func (o *Observed) resolveTraffic() {
	if o.TrafficNames = nil; o.Spec.Traffic == nil {
		return
	}
	var stored map[string]string
	if o.Stored.TrafficNames != nil {
		stored = o.Stored.TrafficNames.Revisions
	}
	o.TrafficNames = &v1alpha1.TrafficNames{Hash: names.Hash(k8s.JSON(o.Spec.Traffic))}
	resolved := map[string]string{}
	for _, target := range o.Spec.Traffic {
		name := target.Revision.String()
		hash := stored[name]
		switch {
		case name == "stable": // it changes only to a revision that has all requests already
		case name == "latest":
			hash = o.resolveLatest(hash)
		case hash == "":
			hash = o.resolveName(name)
		}
		if hash != "" {
			resolved[name] = hash
		}
	}
	if len(resolved) > 0 {
		o.TrafficNames.Revisions = resolved
	}
}

// resolveName takes, of several revisions with one version label, one that serves before the newest.
func (o *Observed) resolveName(name string) string {
	r := o.lookupAmong(o.Revisions, name)
	if r == nil {
		return ""
	}
	if serving := o.Revisions.Newest(func(other *Revision) bool { return other.Version == name && other.Weight > 0 && !other.Temporary() }); serving != nil && r.Version == name {
		return serving.Hash
	}
	return r.Hash
}

// resolveLatest goes by the template that spec.traffic was last edited with. It is "" while that has yet to become a
// revision: it is held back, or latest stands beside another name of stable, and so can only mean the next one.
func (o *Observed) resolveLatest(stored string) string {
	if stored != "" && !o.TrafficEdited() {
		// An undo, or another template after an abort, must not leave the requests with the revision that it withdraws.
		// Nor may another template leave them with one that the checks no longer watch.
		r := o.Revisions.ByHash(stored)
		withdrawn := r == nil || !o.Releasing() || r.Standing().Failed() || (o.Stored.Abort && o.Stored.CurrentPodHash == stored)
		if r != o.Latest && (withdrawn || (spec.HasChecks(o.Spec.RolloutSpec) && !r.Standing().HasBeenStable())) {
			return o.StableOrFirst().Hash
		}
		return stored
	}
	namedTwice := slices.ContainsFunc(o.Spec.Traffic, func(target v1alpha1.TrafficTarget) bool {
		name := target.Revision.String()
		return name != "latest" && target.Weight > 0 && o.lookupAmong(o.Revisions, name) == o.Latest
	})
	if !o.Applies(o.Latest) || (namedTwice && !o.Releasing()) {
		return ""
	}
	return o.Latest.Hash
}
