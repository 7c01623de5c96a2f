package command

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

// PassFreeze lets the release of the template in the spec through the Freezes that hold it now.
func (c *Cluster) PassFreeze(ctx context.Context, namespace, name string) (string, error) {
	if strings.TrimSpace(c.reason) == "" {
		return "", errors.New("nothing was done: passing a Freeze needs a reason; give --reason")
	}
	// The revision that is meant may be one that the Freeze keeps out, which send would refuse.
	r, err := c.Only("").send(ctx, namespace, name, v1alpha1.VerbPassFreeze, func(r *v1alpha1.Rollout, command *v1alpha1.Command) error {
		holding := r.Status.Freeze
		switch {
		case r.Status.ObservedGeneration != r.Generation:
			return unseen(r)
		case holding == nil && r.Status.FreezePass != nil:
			return errDone("has passed the Freeze already")
		case holding == nil:
			return fmt.Errorf("nothing to pass: no Freeze holds a release of rollout %s", name)
		}
		release, err := c.Release(ctx, r)
		if err == nil && c.revision != "" && !release.Coming && (!release.Meant || holding.TemplateWaits) {
			err = fmt.Errorf("nothing was done: the template that the Freeze holds in rollout %s is not that of %s", name, c.revision)
		}
		command.To = holding.Template
		return err
	})
	if err != nil {
		return unlessDone(name, err)
	}
	if r.Status.Abort {
		return sentence(name, "has passed the Freeze, and stays aborted until you retry it"), nil
	}
	return sentence(name, "has passed the Freeze"+whatHolds(r)), nil
}
