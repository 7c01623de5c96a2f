// Package command carries out what people ask of a Rollout, for the command line and the dashboard.
//
// Each action returns a sentence that says what it did, or an error that says why not. Every write is a
// patch, so that fields which this build does not know survive.
package command

import (
	"cmp"
	"context"
	"fmt"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	authenticationv1 "k8s.io/api/authentication/v1"
	authorizationv1 "k8s.io/api/authorization/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/util/retry"

	"github.com/ballast-rollouts/ballast/controller/client"
	"github.com/ballast-rollouts/ballast/controller/typed"
	"github.com/ballast-rollouts/ballast/core/kinds"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

// Cluster acts on the Rollouts of one cluster.
type Cluster struct {
	ballast     *client.Client
	replicaSets typed.Client[*appsv1.ReplicaSet, *appsv1.ReplicaSetList]
	pods        typed.Client[*corev1.Pod, *corev1.PodList]
	dynamic     dynamic.Interface
	reviews     typed.Client[*authenticationv1.SelfSubjectReview, *metav1.List]
	access      typed.Client[*authorizationv1.SelfSubjectAccessReview, *metav1.List]
	// These are given to Only, Because, Within and Provided.
	revision, reason string
	timeout          time.Duration
	condition        func(*v1alpha1.Rollout) error
}

// New returns a Cluster that acts as config's user.
func New(config *rest.Config) (*Cluster, error) {
	config = rest.CopyConfig(config)
	config.QPS, config.Burst = 50, 100
	c := &Cluster{}
	var errs [6]error
	c.ballast, errs[0] = client.New(config)
	c.replicaSets, errs[1] = typed.New[appsv1.ReplicaSet, appsv1.ReplicaSetList](config, kinds.ReplicaSet)
	c.pods, errs[2] = typed.New[corev1.Pod, corev1.PodList](config, kinds.Pod)
	c.reviews, errs[3] = typed.New[authenticationv1.SelfSubjectReview, metav1.List](config, kinds.SelfSubjectReview)
	c.dynamic, errs[4] = dynamic.NewForConfig(config)
	config.QPS = -1 // a page asks about every namespace, and limits itself
	c.access, errs[5] = typed.New[authorizationv1.SelfSubjectAccessReview, metav1.List](config, accessReview)
	return c, cmp.Or(errs[:]...)
}

// Get reads a Rollout.
func (c *Cluster) Get(ctx context.Context, namespace, name string) (*v1alpha1.Rollout, error) {
	r, err := c.ballast.Rollouts(namespace).Get(ctx, name, metav1.GetOptions{})
	if apierrors.IsNotFound(err) && !apierrors.IsUnexpectedServerError(err) {
		return nil, fmt.Errorf("%w in namespace %s; ballast list -A shows all", err, namespace)
	}
	return r, err
}

// Observed reports whether a Rollout's status describes its present spec and that of its workloadRef.
func (c *Cluster) Observed(ctx context.Context, r *v1alpha1.Rollout) (bool, error) {
	if r.Status.ObservedGeneration != r.Generation {
		return false, nil
	}
	if r.Spec.WorkloadRef == nil {
		return true, nil
	}
	workload, err := c.workloads(r).Get(ctx, r.Spec.WorkloadRef.Name, metav1.GetOptions{})
	if apierrors.IsNotFound(err) {
		return r.Status.Phase != v1alpha1.Healthy, nil
	}
	return err == nil && workload.GetGeneration() == r.Status.WorkloadObservedGeneration, err
}

// AwaitEdit fails if the controller does not see the Rollout's spec in the time that a command has.
func (c *Cluster) AwaitEdit(ctx context.Context, namespace, name string) error {
	timeout := cmp.Or(c.timeout, DefaultTimeout)
	if wait.PollUntilContextTimeout(ctx, 100*time.Millisecond, timeout, true, func(ctx context.Context) (bool, error) {
		r, err := c.Get(ctx, namespace, name)
		return err == nil && r.Status.ObservedGeneration == r.Generation, nil
	}) != nil {
		return fmt.Errorf("the controller has not seen that within %s; the edit stays in the spec, and takes effect when it runs", timeout)
	}
	return nil
}

// conflictRetries outlasts a controller that is writing status as fast as pods get ready.
var conflictRetries = wait.Backoff{Steps: 20, Duration: 10 * time.Millisecond, Factor: 1.2, Jitter: 1}

// act runs an action on the Rollout as it is now, and again if its write meets a conflict.
func (c *Cluster) act(ctx context.Context, namespace, name string, action func(*v1alpha1.Rollout) (string, error)) (string, error) {
	var result string
	err := retry.RetryOnConflict(conflictRetries, func() error {
		r, err := c.Get(ctx, namespace, name)
		if err == nil && c.condition != nil {
			err = c.condition(r)
		}
		if err == nil {
			result, err = action(r)
		}
		return err
	})
	if err != nil {
		return "", err
	}
	return sentence(name, result), nil
}

func sentence(name, result string) string {
	return fmt.Sprintf("rollout %s %s", name, result)
}

// patience is how long an action waits for the controller to see a spec that has just changed.
const patience = 5 * time.Second

// awaitObserved returns the Rollout once its status describes its spec, or as it is when patience runs out.
func (c *Cluster) awaitObserved(ctx context.Context, namespace, name string) (r *v1alpha1.Rollout, observed bool, err error) {
	// The requests do without the poll's deadline, which would turn a late controller into an error.
	_ = wait.PollUntilContextTimeout(ctx, 100*time.Millisecond, patience, true, func(context.Context) (bool, error) {
		if r, err = c.Get(ctx, namespace, name); err == nil {
			observed, err = c.Observed(ctx, r)
		}
		return observed, err
	})
	return r, observed, err
}

// actOnRelease is act for actions that go by the status. It first gives the controller a moment to see the
// spec, so that an abort straight after an apply meets the release that the apply started.
func (c *Cluster) actOnRelease(ctx context.Context, namespace, name string, action func(*v1alpha1.Rollout) (string, error)) (string, error) {
	// Whatever goes wrong here, act either meets it too or does not depend on it.
	_, _, _ = c.awaitObserved(ctx, namespace, name)
	return c.act(ctx, namespace, name, func(r *v1alpha1.Rollout) (string, error) {
		if err := c.checkMeant(ctx, r); err != nil {
			return "", err
		}
		return action(r)
	})
}

// readable refuses a Rollout whose spec is unknown, for the actions that go by it.
func readable(r *v1alpha1.Rollout) error {
	if r.DecodeError != "" {
		return fmt.Errorf("rollout %s cannot be read; fix it with kubectl edit: %s", r.Name, r.DecodeError)
	}
	return nil
}
