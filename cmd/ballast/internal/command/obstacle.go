package command

import (
	"context"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/ballast-rollouts/ballast/cmd/ballast/internal/view"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

// Obstacle says what keeps an edit that was just made from taking effect, or returns "". It waits for the controller's answer:
// a Rollout at rest shows no Freeze, and its owner may not be allowed to list them.
func (c *Cluster) Obstacle(ctx context.Context, namespace, name string) string {
	r, observed, err := c.awaitObserved(ctx, namespace, name)
	switch {
	case err != nil:
		return "could not see whether anything holds the release: " + err.Error()
	case !observed:
		return unseen(r).Error()
	case meta.IsStatusConditionTrue(r.Status.Conditions, v1alpha1.ConditionInvalidSpec):
		return r.Status.Message
	case r.Status.Freeze != nil:
		return "the release waits " + forFreeze(r.Status.Freeze) + "; ballast pass-freeze lets it through"
	}
	return ""
}

// forFreeze does not quote status.message, which names only the first of several holds.
func forFreeze(freeze *v1alpha1.RolloutFreeze) string {
	text := "for the Freeze " + freeze.Name
	switch {
	case freeze.Name == "":
		text = "since the controller cannot read the Freezes"
	case freeze.Until != nil:
		text += " until " + freeze.Until.UTC().Format(time.RFC3339)
	}
	return view.WithReason(text, freeze.Reason)
}
