package command

import (
	"context"
	"errors"
	"fmt"

	"github.com/ballast-rollouts/ballast/core/names"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic"
)

// Abort returns all requests to the stable revision.
func (c *Cluster) Abort(ctx context.Context, namespace, name string) (string, error) {
	r, err := c.send(ctx, namespace, name, v1alpha1.VerbAbort, func(r *v1alpha1.Rollout, command *v1alpha1.Command) error {
		if r.Status.AbortedAt != nil && r.Status.Abort {
			return errDone("is aborted already" + shortfall(r))
		}
		if err := noRelease(r); err != nil && r.Status.OtherByHand() == "" {
			return fmt.Errorf("nothing to abort: %w; rollback returns to an earlier revision", err)
		}
		if r.Status.StableRS == "" {
			return errors.New("nothing to abort: this is the first revision, so there is none to return to")
		}
		command.Position = r.Status.CurrentPodHash
		return nil
	})
	if err != nil {
		return unlessDone(name, err)
	}
	return sentence(name, "aborted"+shortfall(r)), nil
}

// Rollback returns all requests to a revision that has been stable, and writes no spec. With "" that is the one which
// was stable before the latest release.
func (c *Cluster) Rollback(ctx context.Context, namespace, name, revision string) (string, error) {
	var target Revision
	r, err := c.send(ctx, namespace, name, v1alpha1.VerbRollback, func(r *v1alpha1.Rollout, command *v1alpha1.Command) error {
		revisions, err := c.Revisions(ctx, r)
		if err != nil {
			return err
		}
		revisions = withOldPods(r, revisions)
		if revision == "" { // kept for a retry, which must not go back one further
			_, kept := names.Lookup(revisions, r.Status.PreviousStableRS, "", "")
			if revision = r.Status.WayBack(kept); revision == "" {
				return fmt.Errorf("nothing to roll back to: rollout %s has no previous stable revision; ballast history lists those that --to-revision can name", name)
			}
		}
		if target, err = find(r, revisions, revision); err != nil {
			return err
		}
		status := r.Status
		if target.Hash == status.StableRS && (status.RolledBackFrom != "" || status.AbortedAt != nil && status.Abort) {
			return errDone(fmt.Sprintf("is back on revision %s already%s; --to-revision goes further", target, shortfall(r)))
		}
		if status.CurrentPodHash != status.StableRS && !status.Abort {
			command.Expires = nil // it stops a release, so it stands as an abort does
		}
		if command.To = target.Hash; c.condition != nil { // a release that begins before the controller acts has not met it
			command.Position = status.CurrentPodHash
		}
		return nil
	})
	if err != nil {
		return unlessDone(name, err)
	}
	return sentence(name, "rolled back to revision "+target.String()+shortfall(r)), nil
}

// shortfall says so if stable does not have all requests yet.
func shortfall(r *v1alpha1.Rollout) string {
	for _, live := range r.Status.Traffic {
		if weight := traffic.FromPercent(live.Weight); live.PodTemplateHash == r.Status.StableRS && weight < traffic.Full {
			return fmt.Sprintf("; stable has %s so far, with %d of %d pods ready, and ballast get --watch follows the rest", weight, live.ReadyReplicas, live.Replicas)
		}
	}
	return ""
}

func unlessDone(name string, err error) (string, error) {
	if done, ok := errors.AsType[errDone](err); ok {
		return sentence(name, string(done)), nil
	}
	return "", err
}
