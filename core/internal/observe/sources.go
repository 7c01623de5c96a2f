package observe

import (
	"strings"

	"github.com/ballast-rollouts/ballast/core/names"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

// A revision's source is on its ReplicaSet. So that a lost one can be made again (P10), one that serves has a second copy:
// in the spec, or for stable on the latest ReplicaSet, or failing those in status. Never on its Service, which many may read.

// recoverSources gives revisions their sources from the copies, and brings back a stable one that has lost all its children.
func (o *Observed) recoverSources() {
	for _, r := range o.Revisions {
		if r.SourceJSON == "" {
			r.SourceJSON = o.copyOfSource(r.Hash)
		}
	}
	hash := o.Stored.StableRS
	if hash == "" || hash != o.Verdict.Stable || o.Revisions.ByHash(hash) != nil {
		return
	}
	if r := (&Revision{SourceJSON: o.copyOfSource(hash)}); r.Source() != nil {
		r.Revision = names.Revision{Name: names.Child(o.Rollout.Name, hash), Hash: hash, Number: o.Verdict.StableNumber, Version: r.Source().Template.Labels[v1alpha1.VersionLabel]}
		o.Revisions = append(o.Revisions, r)
	}
}

func (o *Observed) copyOfSource(hash string) string {
	if source := o.copyOnReplicaSet(hash); source != "" {
		return source
	}
	return o.Stored.Sources[hash]
}

func (o *Observed) copyOnReplicaSet(hash string) string {
	for _, set := range o.ReplicaSets {
		if owner, source, _ := strings.Cut(set.Annotations[names.StableSourceAnnotation], " "); owner == hash {
			return source
		}
	}
	return ""
}

// recoverApplied gives the spec's source to the revision that was made from it and has lost its ReplicaSet.
func (o *Observed) recoverApplied(encoded string) {
	for _, r := range o.Revisions {
		for collisions := int32(0); r.SourceJSON == "" && collisions <= min(o.CollisionCount, maxCollisions); collisions++ {
			if r.Hash == revisionHash(encoded, collisions) {
				r.SourceJSON = encoded
			}
		}
	}
}

// maxCollisions bounds the work for a status that has been tampered with.
const maxCollisions = 100

// LacksCopy reports whether only a revision's own ReplicaSet has its source, status aside.
func (o *Observed) LacksCopy(r *Revision) bool {
	return r.SourceJSON != "" && !r.Temporary() && !o.Applies(r) && (r != o.Stable || o.copyOnReplicaSet(r.Hash) == "")
}
