package pass

import (
	"context"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/ballast-rollouts/ballast/core/kinds"
	"github.com/ballast-rollouts/ballast/core/snapshot"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

// Some specs are wrong in a way that only the API server knows, such as an autoscaler's metric without a target. Such a spec
// is rejected like any other (P9), so its refusal has to outlast the pass: the next one would begin with the same write.

// refusals are the writes of children that the API server has found invalid, for one generation of the spec.
type refusals struct {
	generation int64
	writes     []refusedWrite
}

type refusedWrite struct {
	kind *k8s.Kind
	name string
	err  error
}

// note keeps a write if its error is such a refusal.
func (r *refusals) note(generation int64, change k8s.Change, err error) {
	if !apierrors.IsInvalid(err) {
		return
	}
	if r.generation != generation {
		*r = refusals{generation: generation}
	}
	if !r.has(change) {
		r.writes = append(r.writes, refusedWrite{change.Kind, nameOf(change), err})
	}
}

func (r refusals) exist() bool { return len(r.writes) > 0 }

func (r refusals) has(change k8s.Change) bool {
	return slices.ContainsFunc(r.writes, func(w refusedWrite) bool { return w.kind == change.Kind && w.name == nameOf(change) })
}

// errors returns the API server's, unless the spec has been edited since.
func (r refusals) errors(generation int64) (errs []error) {
	if r.generation != generation {
		return nil
	}
	for _, w := range r.writes {
		errs = append(errs, w.err)
	}
	return errs
}

// isFromUsersSpec is false for a child that was made from the last accepted spec. During a trial the Services are the user's.
func isFromUsersSpec(s *snapshot.Snapshot, change k8s.Change) bool {
	return s.Rollout == s.Applied() || (s.OnTrial() && change.Kind == kinds.Service)
}

func nameOf(change k8s.Change) string {
	object := change.Existing
	if object == nil {
		object, _ = change.GenerateUpdated()
	}
	if object == nil {
		return ""
	}
	return object.GetName()
}

// retryRefused makes just the refused writes again, as the user's spec asks for them now, since an admission policy
// may have changed. It returns the errors of those that still fail.
func (p Pass) retryRefused(ctx context.Context) []error {
	refused := p.Memory.refused
	if !refused.exist() {
		return nil
	}
	p.Memory.refused = refusals{}
	seen, decision, _ := p.decide(outcome{}, false) // the pass fails for the same reason
	if seen == nil {
		p.Memory.refused = refused
		return nil
	}
	generation, store := seen.Rollout.Generation, p.store(seen.Rollout)
	if generation != refused.generation {
		return nil
	}
	for _, change := range slices.Concat(decision.Services, decision.Changes) {
		if !refused.has(change) || !isFromUsersSpec(seen.Snapshot, change) {
			continue
		}
		err := store.Write(ctx, change)
		if p.Memory.refused.note(generation, change, err); err != nil && !apierrors.IsInvalid(err) {
			p.Memory.refused = refused // that says nothing either way
			return []error{err}
		}
	}
	return p.Memory.refused.errors(generation)
}
