package command

import (
	"cmp"
	"context"
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ballast-rollouts/ballast/core/spec"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

// Promote passes one pause, and lifts spec.paused. If the release moves on meanwhile, nothing is promoted.
func (c *Cluster) Promote(ctx context.Context, namespace, name string) (string, error) {
	before, err := c.Get(ctx, namespace, name)
	if err != nil {
		return "", err
	}
	seen := before.Status.Position()
	r, err := c.send(ctx, namespace, name, v1alpha1.VerbPromote, func(r *v1alpha1.Rollout, command *v1alpha1.Command) error {
		paused := len(r.Status.PauseConditions) > 0
		switch {
		case r.Status.Position() != seen:
			return fmt.Errorf("not promoted: rollout %s has moved on meanwhile; look at it again", name)
		case r.Status.Abort, len(r.Spec.Traffic) > 0 && !r.Spec.Paused, !paused && !r.Spec.Paused:
			return fmt.Errorf("nothing to promote: %w", whyNoPause(r))
		case !paused || len(r.Spec.Traffic) > 0:
			return cmp.Or(c.setSpec(ctx, r, v1alpha1.VerbResume, "paused", unset), error(errDone("resumed")))
		}
		command.Position = seen
		return nil
	})
	if err != nil {
		return unlessDone(name, err)
	}
	return c.liftPause(ctx, r, "promoted")
}

// attempt is the position of a command that holds at any step.
func attempt(r *v1alpha1.Rollout) string {
	return fmt.Sprint(r.Status.CurrentPodHash, ".", r.Status.Attempt)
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
	case r.Status.Freeze != nil && r.Status.Phase == v1alpha1.Paused:
		return fmt.Errorf("rollout %s is held: %s", r.Name, r.Status.Message)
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

// liftPause comes after the promote, so that one which fails changes nothing.
func (c *Cluster) liftPause(ctx context.Context, r *v1alpha1.Rollout, result string) (string, error) {
	if r.Spec.Paused {
		if _, err := c.Provided(nil).Resume(ctx, r.Namespace, r.Name); err != nil {
			return "", fmt.Errorf("rollout %s is %s, but stays paused by hand until you resume it: %w", r.Name, result, err)
		}
	}
	return sentence(r.Name, result), nil
}

// PromoteFull skips the remaining steps of the current release, and lifts spec.paused. A revision that comes meanwhile is not promoted.
func (c *Cluster) PromoteFull(ctx context.Context, namespace, name string) (string, error) {
	var meant string
	r, err := c.send(ctx, namespace, name, v1alpha1.VerbPromoteFull, func(r *v1alpha1.Rollout, command *v1alpha1.Command) error {
		if err := stepsWait(r); err != nil {
			return fmt.Errorf("nothing to promote: %w", err)
		}
		if meant != "" && meant != r.Status.CurrentPodHash {
			return fmt.Errorf("not promoted: rollout %s has a new revision meanwhile; look at it again", name)
		}
		meant = r.Status.CurrentPodHash // for a retry
		command.Position = attempt(r)
		return nil
	})
	if err != nil {
		return "", err
	}
	return c.liftPause(ctx, r, "promoted in full")
}

// Retry starts an aborted release again, from its first step. So it hands the weights back, if there are steps to take them.
func (c *Cluster) Retry(ctx context.Context, namespace, name string) (string, error) {
	r, err := c.send(ctx, namespace, name, v1alpha1.VerbRetry, func(r *v1alpha1.Rollout, command *v1alpha1.Command) error {
		if !r.Status.Abort {
			return fmt.Errorf("nothing to retry: rollout %s is not aborted", name)
		}
		command.Position = attempt(r)
		return nil
	})
	if err != nil {
		return "", err
	}
	if len(r.Spec.Traffic) == 0 || len(spec.Steps(&r.Spec, 1)) == 0 {
		return sentence(name, "retried"+whatHolds(r)), nil
	}
	if _, err := c.Provided(nil).HandBack(ctx, namespace, name); err != nil {
		return "", fmt.Errorf("rollout %s is retried, but stays at its first step until spec.traffic is removed: %w", name, err)
	}
	r.Spec.Traffic = nil
	return sentence(name, "retried, without spec.traffic"+whatHolds(r)), nil
}

// Pause holds the release where it is, and keeps a new template from starting.
func (c *Cluster) Pause(ctx context.Context, namespace, name string) (string, error) {
	return c.act(ctx, namespace, name, func(r *v1alpha1.Rollout) (string, error) {
		return "paused", c.setSpec(ctx, r, v1alpha1.VerbPause, "paused", true)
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
		return result, c.setSpec(ctx, r, v1alpha1.VerbResume, "paused", unset)
	})
}

// Restart replaces all pods.
func (c *Cluster) Restart(ctx context.Context, namespace, name string) (string, error) {
	return c.act(ctx, namespace, name, func(r *v1alpha1.Rollout) (string, error) {
		return "is restarting its pods", c.setSpec(ctx, r, v1alpha1.VerbRestart, "restartAt", metav1.Now())
	})
}
