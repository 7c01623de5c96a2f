package pass

import (
	"context"
	"errors"
	"time"

	"github.com/ballast-rollouts/ballast/controller/internal/contest"
	"github.com/ballast-rollouts/ballast/core/names"
	"github.com/ballast-rollouts/ballast/core/snapshot"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

// store is the one writer, for children and route objects alike. It implements k8s.Store.
type store struct {
	Cluster
	rollout *v1alpha1.Rollout
	owner   k8s.Owner
	// writes counts the requests that have changed something.
	writes int
	// ledger holds back the writes that something keeps undoing, unless the store insists.
	ledger  *contest.Ledger
	insists bool
	now     func() time.Time
}

func (p Pass) store(rollout *v1alpha1.Rollout) *store {
	return &store{Cluster: p.Cluster, rollout: rollout, owner: names.Owner(rollout), ledger: &p.Memory.writes, now: p.Background.Now}
}

func (s *store) Owned(kind *k8s.Kind) ([]k8s.Object, error) {
	objects, err := s.Labelled(kind)
	return snapshot.Children(s.rollout, objects), err
}

// Write creates, patches or deletes an object so that it is what the change asks for, or does nothing.
func (s *store) Write(ctx context.Context, change k8s.Change) error {
	updated, changed, err := k8s.Resolve(s.owner, change)
	if err != nil || !changed {
		return err
	}
	var write contest.Write
	if s.ledger.Watches(s.now()) {
		if write, err = writeOf(change, updated); err != nil || write.Empty() {
			return err
		}
	}
	creates, deletes := change.Existing == nil, updated == nil
	if s.ledger.Holds(write, s.now()) && !s.insists {
		if creates || deletes {
			return errHeld
		}
		return nil
	}
	if change.Adopts() {
		err = s.mayAdopt()
	}
	switch {
	case err != nil:
	case creates:
		err = s.Create(ctx, change.Kind, updated)
	case deletes:
		err = s.Delete(ctx, change.Kind, change.Existing)
	default:
		changed, err = s.Patch(ctx, change.Kind, change.Existing, updated)
	}
	// A child whose label is stripped stays out of the cache, so each creation of it finds that it exists.
	if err == nil || (creates && errors.Is(err, k8s.ErrStale)) {
		s.ledger.Wrote(write, changed, s.now())
	}
	if changed && err == nil {
		s.writes++
	}
	return err
}

// mayAdopt asks the API server whether the Rollout stays. A deletion that orphans its children may not be in
// the cache yet, and a child that got its owner back would be deleted with it.
func (s *store) mayAdopt() error {
	s.ReadLive()
	rollout, err := s.Rollout()
	if err == nil && (rollout == nil || rollout.DeletionTimestamp != nil) {
		return k8s.ErrStale
	}
	return err
}

// optionalKinds reads a kind that the cluster lacks as having no objects.
type optionalKinds struct{ *store }

func (o optionalKinds) Owned(kind *k8s.Kind) ([]k8s.Object, error) {
	objects, err := o.LabelledIfAny(kind, o.rollout)
	return snapshot.Children(o.rollout, objects), err
}
