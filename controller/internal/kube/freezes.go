package kube

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/ballast-rollouts/ballast/core/freeze"
	"github.com/ballast-rollouts/ballast/core/kinds"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

// Freezes returns all, by name. A cluster without their CRD has none.
func (v *View) Freezes() ([]freeze.Rule, error) {
	all := scope{kind: kinds.Freeze}
	freezes, err := v.read(all, all, "", true)
	if unavailable, ok := errors.AsType[*UnavailableError](err); ok && apierrors.IsNotFound(unavailable.Err) {
		return nil, nil
	}
	return v.reader.cluster.parseFreezes(freezes), err
}

// parseFreezes parses them only when one has changed, since every release asks in every pass, and a time zone is read from a file.
func (c *Cluster) parseFreezes(objects []k8s.Object) (rules []freeze.Rule) {
	same := func(rule freeze.Rule, object k8s.Object) bool {
		return rule.ResourceVersion == object.GetResourceVersion()
	}
	if last := c.freezes.Load(); last != nil && slices.EqualFunc(*last, objects, same) {
		return *last
	}
	for _, object := range k8s.Typed[*v1alpha1.Freeze](objects) {
		rules = append(rules, freeze.Parse(object))
	}
	c.freezes.Store(&rules)
	return rules
}

// Freezes is View.Freezes for a reader that has no Rollout.
func (r *Reader) Freezes(ctx context.Context) ([]freeze.Rule, error) {
	defer r.sweep()
	return (&View{ctx: ctx, reader: r}).Freezes()
}

// WriteFreezeStatus fails if the Freeze has changed since it was read.
func (c *Cluster) WriteFreezeStatus(ctx context.Context, read *v1alpha1.Freeze, status v1alpha1.FreezeStatus) error {
	updated := v1alpha1.Freeze{ObjectMeta: read.ObjectMeta, Status: status}
	updated.SetGroupVersionKind(v1alpha1.GroupVersion.WithKind(kinds.Freeze.Name))
	body, err := json.Marshal(&updated)
	if err != nil {
		return err
	}
	request, err := c.request(http.MethodPut, kinds.Freeze, "", false)
	if err != nil {
		return err
	}
	return request.Name(read.Name).SubResource("status").SetHeader("Content-Type", runtime.ContentTypeJSON).Body(body).Timeout(requestTimeout).Do(ctx).Error()
}
