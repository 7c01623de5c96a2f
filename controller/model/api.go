package model

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/ballast-rollouts/ballast/core/freeze"
	"github.com/ballast-rollouts/ballast/core/kinds"
	"github.com/ballast-rollouts/ballast/core/names"
	"github.com/ballast-rollouts/ballast/core/snapshot"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic/ingress"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
	"github.com/ballast-rollouts/ballast/traffic/rank"
	"github.com/ballast-rollouts/ballast/traffic/routegroup"
)

// fate is what becomes of a request.
type fate int

const (
	succeeds fate = iota
	fails
	// losesReply happens, but the controller takes it for failed.
	losesReply
	// killsController happens, and is the controller's last.
	killsController
)

var (
	errRefused = errors.New("the API server has refused it")
	errKilled  = errors.New("the controller has been killed")
)

// api is the cluster as one pass sees it. It implements pass.Cluster.
type api struct {
	c      *Cluster
	killed bool
}

func (a *api) Rollout() (*v1alpha1.Rollout, error) {
	if a.killed || (a.c.fate != nil && a.c.fate(false) != succeeds) {
		return nil, k8s.ErrRead
	}
	return a.c.records[0].cached.(*v1alpha1.Rollout), nil
}

func (a *api) Labelled(kind *k8s.Kind) ([]k8s.Object, error) {
	return a.ofRollout(kind, names.LabelValue(a.c.records[0].name)), nil
}

func (a *api) LabelledIfAny(kind *k8s.Kind, _ *v1alpha1.Rollout) ([]k8s.Object, error) {
	return a.Labelled(kind)
}

func (a *api) ListLabelled(kind *k8s.Kind) ([]k8s.Object, error) {
	return all[k8s.Object](a.c, kind), nil
}

func (a *api) Selected(kind *k8s.Kind, set labels.Set) ([]k8s.Object, error) {
	return a.cached(kind, func(r *record) bool {
		return labels.ValidatedSetSelector(set).Matches(labels.Set(r.cached.GetLabels()))
	}), nil
}

func (a *api) ofRollout(kind *k8s.Kind, label string) []k8s.Object {
	return a.cached(kind, func(r *record) bool { return r.rollout == label })
}

func (a *api) cached(kind *k8s.Kind, matches func(*record) bool) (objects []k8s.Object) {
	objects = slices.Grow(objects, len(a.c.byName[kind]))
	for _, r := range a.c.byName[kind] {
		if r.cached != nil && matches(r) {
			objects = append(objects, r.cached)
		}
	}
	return objects
}

func (a *api) Named(kind *k8s.Kind, name string) (k8s.Object, error) {
	if r := a.c.record(kind, name); r != nil {
		return r.cached, nil
	}
	return nil, nil
}

func (a *api) ClusterNamed(kind *k8s.Kind, name string) (k8s.Object, error) {
	return a.Named(kind, name)
}

func (a *api) OtherRollout(name string) (*v1alpha1.Rollout, error) {
	object, err := a.Named(kinds.Rollout, name)
	rollout, _ := object.(*v1alpha1.Rollout)
	return rollout, err
}

func (a *api) Namespace() (k8s.Object, error) {
	if a.c.NamespacesProblem != nil {
		return nil, a.c.NamespacesProblem
	}
	return a.Named(kinds.Namespace, a.c.Rollout().Namespace)
}

func (a *api) Freezes() (rules []freeze.Rule, err error) {
	if a.c.FreezesProblem != nil {
		return nil, a.c.FreezesProblem
	}
	freezes, err := a.Selected(kinds.Freeze, nil)
	for _, object := range k8s.Typed[*v1alpha1.Freeze](freezes) {
		rules = append(rules, freeze.Parse(object))
	}
	return rules, err
}

// RoutesOn returns those that have been Put, whatever their hosts.
func (a *api) RoutesOn([]string, bool) (objects []*rank.Object, everywhere bool, err error) {
	for _, object := range a.ofRollout(ingress.Kind, "") {
		objects = append(objects, ingress.Describe(object, a.c.Options.PathMode))
	}
	for _, object := range a.ofRollout(routegroup.Kind, "") {
		objects = append(objects, routegroup.Describe(object))
	}
	return objects, true, nil
}

func (a *api) IngressClasses() ([]k8s.Object, error) { return a.Selected(ingress.ClassKind, nil) }

func (a *api) ReadLive()    { a.c.deliverAll() }
func (a *api) DoneReading() {}

func (a *api) Create(_ context.Context, kind *k8s.Kind, object k8s.Object) error {
	if existing := a.c.Get(kind, object.GetName()); existing != nil && len(snapshot.Children(a.c.Rollout(), []k8s.Object{existing})) == 0 {
		return &k8s.NotOwnedError{Kind: kind, Name: object.GetName()}
	}
	object.SetUID(types.UID(strconv.Itoa(a.c.serial)))
	object.SetCreationTimestamp(metav1.NewTime(a.c.Now.Truncate(time.Second)))
	object.SetGeneration(1)
	return a.write("create", kind, object.GetName(), func(current k8s.Object) bool { return current == nil }, object)
}

func (a *api) Patch(_ context.Context, kind *k8s.Kind, existing, updated k8s.Object) (bool, error) {
	switch object := updated.(type) {
	case *corev1.Pod: // the cache has only part of it
		if current := get[*corev1.Pod](a.c, kind, object.Name); current != nil {
			updated = &corev1.Pod{ObjectMeta: object.ObjectMeta, Spec: current.Spec, Status: current.Status}
		}
	case *appsv1.ReplicaSet:
		if !reflect.DeepEqual(object.Spec, existing.(*appsv1.ReplicaSet).Spec) {
			object.Generation++
		}
	case *appsv1.Deployment, *unstructured.Unstructured:
		updated.SetGeneration(existing.GetGeneration() + 1)
	}
	err := a.write("update", kind, existing.GetName(), sameVersion(existing), updated)
	return err == nil, err
}

func (a *api) Delete(_ context.Context, kind *k8s.Kind, existing k8s.Object) error {
	return a.write("delete", kind, existing.GetName(), func(current k8s.Object) bool { return current != nil && current.GetUID() == existing.GetUID() }, nil)
}

func (a *api) Evict(_ context.Context, pod *corev1.Pod) error {
	var terminating k8s.Object
	if current := get[*corev1.Pod](a.c, kinds.Pod, pod.Name); current != nil {
		terminating = a.c.terminating(current)
	}
	return a.write("evict", kinds.Pod, pod.Name, sameVersion(pod), terminating)
}

func (a *api) WriteStatus(_ context.Context, updated *v1alpha1.Rollout) (bool, error) {
	err := a.write("update the status of", kinds.Rollout, updated.Name, sameVersion(updated), updated)
	return err == nil, err
}

func sameVersion(read k8s.Object) func(k8s.Object) bool {
	return func(current k8s.Object) bool {
		return current != nil && current.GetResourceVersion() == read.GetResourceVersion()
	}
}

// write stores an object, or with nil deletes it, if the precondition holds. Whatever happens, the cache then knows the object.
func (a *api) write(verb string, kind *k8s.Kind, name string, precondition func(current k8s.Object) bool, object k8s.Object) error {
	c := a.c
	failed := func(err error) error { return fmt.Errorf("cannot %s the %s %s: %w", verb, kind.Name, name, err) }
	if a.killed {
		return errKilled
	}
	if r := c.record(kind, name); r != nil {
		r.refresh()
	}
	before, outcome := c.Get(kind, name), succeeds
	if !precondition(before) {
		c.serial++
		return failed(k8s.ErrStale)
	}
	if c.fate != nil {
		outcome = c.fate(true)
	}
	if outcome == fails || (c.Refuses != nil && c.Refuses(kind, before == nil)) {
		return failed(errRefused)
	}
	if object != nil && c.FindsInvalid != nil && c.FindsInvalid(object) {
		return failed(apierrors.NewInvalid(schema.GroupKind{Kind: kind.Name}, name, nil))
	}
	if c.set(kind, name, object).refresh(); c.afterWrite != nil {
		c.afterWrite(kind, before, object)
	}
	if a.killed = outcome == killsController; outcome != succeeds {
		return failed(context.DeadlineExceeded)
	}
	return nil
}
