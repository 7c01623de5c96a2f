package command

import (
	"context"

	authorizationv1 "k8s.io/api/authorization/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

var accessReview = &k8s.Kind{
	Name:        "SelfSubjectAccessReview",
	Resource:    authorizationv1.SchemeGroupVersion.WithResource("selfsubjectaccessreviews"),
	AddToScheme: authorizationv1.AddToScheme,
}

// Allowed asks the API server whether the user may make a request.
func (c *Cluster) Allowed(ctx context.Context, request authorizationv1.ResourceAttributes) (bool, error) {
	review := &authorizationv1.SelfSubjectAccessReview{Spec: authorizationv1.SelfSubjectAccessReviewSpec{ResourceAttributes: &request}}
	review, err := c.access("").Create(ctx, review, metav1.CreateOptions{})
	return err == nil && review.Status.Allowed, err
}
