package command

import (
	"context"
	"errors"
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

// Position identifies where a release stands, and why it pauses there.
func Position(r *v1alpha1.Rollout) string {
	position := fmt.Sprintf("%s.%d.%d", r.Status.CurrentPodHash, r.Status.Attempt, ptr.Deref(r.Status.CurrentStepIndex, 0))
	for _, pause := range r.Status.PauseConditions {
		position += "." + string(pause.Reason)
	}
	return position
}

// MovedOn refuses a promote that was meant for another Position.
func MovedOn(r *v1alpha1.Rollout) error {
	return fmt.Errorf("not promoted: rollout %s has moved on meanwhile; look at it again", r.Name)
}

// Promote passes one pause, and lifts spec.paused. seen is the Position that the user was shown, or "" for the
// present one. If the release has moved on from it, nothing is promoted.
func (c *Cluster) Promote(ctx context.Context, namespace, name, seen string) (string, error) {
	if seen == "" {
		r, err := c.Get(ctx, namespace, name)
		if err != nil {
			return "", err
		}
		seen = Position(r)
	}
	return c.actOnRelease(ctx, namespace, name, func(r *v1alpha1.Rollout) (string, error) {
		paused := len(r.Status.PauseConditions) > 0
		switch {
		case Position(r) != seen:
			return "", MovedOn(r)
		case r.Status.Abort, len(r.Spec.Traffic) > 0 && !r.Spec.Paused, !paused && !r.Spec.Paused:
			return "", fmt.Errorf("nothing to promote: %w", whyNoPause(r))
		case !paused || len(r.Spec.Traffic) > 0:
			return "resumed", c.liftPause(ctx, r)
		}
		if err := c.setStatus(ctx, r, "pauseConditions", nil); err != nil {
			return "", err
		}
		return "promoted", c.liftPause(ctx, r)
	})
}

func whyNoPause(r *v1alpha1.Rollout) error {
	if err := stepsWait(r); err != nil {
		return err
	}
	if batches, at := r.Spec.Strategy.Batches, r.Status.Batches; batches != nil && batches.BatchPartition != nil &&
		at != nil && at.CurrentBatch >= *batches.BatchPartition {
		return fmt.Errorf("rollout %s may run up to batch %d; raise or remove spec.strategy.batches.batchPartition", r.Name, *batches.BatchPartition)
	}
	return fmt.Errorf("rollout %s is not paused (%s); promote --full skips all that remains", r.Name, r.Status.Message)
}

// stepsWait returns why no promote of any kind can move the release, or nil.
func stepsWait(r *v1alpha1.Rollout) error {
	switch {
	case r.Status.Abort:
		return fmt.Errorf("rollout %s is aborted; retry it first", r.Name)
	case len(r.Spec.Traffic) > 0:
		return fmt.Errorf("spec.traffic sets the weights of rollout %s; hand them back first, with ballast traffic %[1]s --hand-back", r.Name)
	}
	return noRelease(r)
}

// noRelease returns nil while a release is under way.
func noRelease(r *v1alpha1.Rollout) error {
	switch {
	case r.Status.CurrentPodHash != r.Status.StableRS:
		return nil
	case r.Status.ObservedGeneration != r.Generation:
		return unseen(r)
	}
	return fmt.Errorf("rollout %s has no release under way", r.Name)
}

func unseen(r *v1alpha1.Rollout) error {
	return fmt.Errorf("the controller has not seen the spec of rollout %s; check that it is running", r.Name)
}

func (c *Cluster) liftPause(ctx context.Context, r *v1alpha1.Rollout) error {
	if !r.Spec.Paused {
		return nil
	}
	return c.setSpec(ctx, r, "paused", nil)
}

// PromoteFull skips the remaining steps of the current release, and lifts spec.paused. meant is the hash of the
// revision that the user was shown, or "" for that of the present spec. No other revision is promoted.
func (c *Cluster) PromoteFull(ctx context.Context, namespace, name, meant string) (string, error) {
	return c.actOnRelease(ctx, namespace, name, func(r *v1alpha1.Rollout) (string, error) {
		if err := stepsWait(r); err != nil {
			return "", fmt.Errorf("nothing to promote: %w", err)
		}
		if meant != "" && meant != r.Status.CurrentPodHash {
			return "", fmt.Errorf("not promoted: rollout %s has a new revision meanwhile; look at it again", name)
		}
		meant = r.Status.CurrentPodHash // for a retry
		if err := c.setStatus(ctx, r, "promoteFull", true); err != nil {
			return "", err
		}
		return "promoted in full", c.liftPause(ctx, r)
	})
}

// Abort returns all requests to the stable revision.
func (c *Cluster) Abort(ctx context.Context, namespace, name string) (string, error) {
	return c.actOnRelease(ctx, namespace, name, func(r *v1alpha1.Rollout) (string, error) {
		if r.Status.Abort {
			return "is aborted already", nil
		}
		if err := noRelease(r); err != nil {
			return "", fmt.Errorf("nothing to abort: %w; undo returns to an earlier revision", err)
		}
		if r.Status.StableRS == "" {
			return "", errors.New("nothing to abort: this is the first revision, so there is none to return to")
		}
		return "aborted", c.setStatus(ctx, r, "abort", true)
	})
}

// Retry starts an aborted release again, from its first step.
func (c *Cluster) Retry(ctx context.Context, namespace, name string) (string, error) {
	return c.actOnRelease(ctx, namespace, name, func(r *v1alpha1.Rollout) (string, error) {
		if !r.Status.Abort {
			return "", fmt.Errorf("nothing to retry: rollout %s is not aborted", name)
		}
		return "retried", c.setStatus(ctx, r, "abort", false)
	})
}

// Pause holds the release where it is, and keeps a new template from starting.
func (c *Cluster) Pause(ctx context.Context, namespace, name string) (string, error) {
	return c.act(ctx, namespace, name, func(r *v1alpha1.Rollout) (string, error) {
		return "paused", c.setSpec(ctx, r, "paused", true)
	})
}

// Resume takes back Pause. It passes no pause of the steps.
func (c *Cluster) Resume(ctx context.Context, namespace, name string) (string, error) {
	return c.act(ctx, namespace, name, func(r *v1alpha1.Rollout) (string, error) {
		result := "resumed"
		if !r.Spec.Paused {
			result = "was not paused by hand"
		}
		if len(r.Status.PauseConditions) > 0 {
			result += "; its release is at a pause, which promote passes"
		}
		return result, c.setSpec(ctx, r, "paused", nil)
	})
}

// Restart replaces all pods.
func (c *Cluster) Restart(ctx context.Context, namespace, name string) (string, error) {
	return c.act(ctx, namespace, name, func(r *v1alpha1.Rollout) (string, error) {
		return "is restarting its pods", c.setSpec(ctx, r, "restartAt", metav1.Now())
	})
}
