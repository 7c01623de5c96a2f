package command

import (
	"context"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/ballast-rollouts/ballast/core/names"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

// Only returns a Cluster whose actions on a release fail unless that is of one revision: a number, hash, version or image. "" is any.
func (c *Cluster) Only(revision string) *Cluster {
	only := *c
	only.revision = revision
	return &only
}

// Provided returns a Cluster whose actions fail with the error of a condition. Each write is made to the very Rollout that has met it.
func (c *Cluster) Provided(condition func(*v1alpha1.Rollout) error) *Cluster {
	provided := *c
	provided.condition = condition
	return &provided
}

// Release is what a Rollout is releasing, or has released, compared with what a pipeline means.
type Release struct {
	// Revision is zero if the Rollout has none yet.
	Revision Revision
	// Meant says that this is the one. Coming says that it is not, but the spec asks for that and something holds it back.
	Meant, Coming bool
}

// Release compares a Rollout's latest revision with the one given to Only.
func (c *Cluster) Release(ctx context.Context, r *v1alpha1.Rollout) (Release, error) {
	revisions, err := c.Revisions(ctx, r)
	if err != nil {
		return Release{}, err
	}
	latest, exists := names.Lookup(revisions, "latest", "", r.Status.CurrentPodHash)
	named, _ := names.Lookup(revisions, c.revision, r.Status.StableRS, r.Status.CurrentPodHash)
	if c.revision == "" || (exists && (named.Hash == latest.Hash || hasImage(&latest.ReplicaSet.Spec.Template, c.revision))) {
		return Release{Revision: latest, Meant: true}, nil
	}
	t, err := c.template(ctx, r)
	if err != nil {
		return Release{}, err
	}
	return Release{Revision: latest, Coming: hasImage(&t.PodTemplateSpec, c.revision) || t.Labels[v1alpha1.VersionLabel] == c.revision}, nil
}

// NotMeant is the error for a release that is another than the one given to Only.
func (c *Cluster) NotMeant(r *v1alpha1.Rollout, release Release) error {
	switch {
	case release.Coming:
		return fmt.Errorf("the release of %s has yet to begin in rollout %s: %s", c.revision, r.Name, r.Status.Message)
	case release.Revision.ReplicaSet == nil:
		return fmt.Errorf("rollout %s has no release of %s", r.Name, c.revision)
	}
	return fmt.Errorf("the latest release of rollout %s is not of %s, but of revision %s", r.Name, c.revision, release.Revision)
}

// checkMeant also fails while the controller has yet to see the spec, which may be another pipeline's.
func (c *Cluster) checkMeant(ctx context.Context, r *v1alpha1.Rollout) error {
	if c.revision == "" {
		return nil
	}
	if observed, err := c.Observed(ctx, r); err != nil {
		return err
	} else if !observed {
		return unseen(r)
	}
	release, err := c.Release(ctx, r)
	if err != nil || release.Meant {
		return err
	}
	return fmt.Errorf("nothing was done: %w", c.NotMeant(r, release))
}

func hasImage(template *corev1.PodTemplateSpec, image string) bool {
	return slices.ContainsFunc(slices.Concat(template.Spec.InitContainers, template.Spec.Containers), func(c corev1.Container) bool { return c.Image == image })
}
