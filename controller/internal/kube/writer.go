package kube

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"time"

	jsonpatch "gopkg.in/evanphx/json-patch.v4"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	utilnet "k8s.io/apimachinery/pkg/util/net"

	"github.com/ballast-rollouts/ballast/core/kinds"
	"github.com/ballast-rollouts/ballast/core/names"
	"github.com/ballast-rollouts/ballast/core/snapshot"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

const requestTimeout = 15 * time.Second

// call is one request that changes an object.
type call struct {
	objectRef
	verb, action string
	subresource  string
	contentType  string
	body         any
	metadataOnly bool
}

// send makes a call. If it fails, the object is looked up before the next decision.
func (v *View) send(ctx context.Context, c call) (runtime.Object, error) {
	request, err := v.reader.cluster.request(c.verb, c.kind, c.Namespace, c.metadataOnly)
	if err != nil {
		return nil, err
	}
	if c.verb != http.MethodPost || c.subresource != "" {
		request.Name(c.Name)
	}
	if c.subresource != "" {
		request.SubResource(c.subresource)
	}
	if c.contentType != "" {
		request.SetHeader("Content-Type", c.contentType)
	}
	// A refusal is retried by the next pass; waiting out a Retry-After here would hold up other Rollouts.
	result := request.Param("fieldManager", "ballast").Body(c.body).MaxRetries(0).Timeout(requestTimeout).Do(ctx)
	var reply runtime.Object
	if err = result.Error(); err == nil && c.verb != http.MethodDelete && c.subresource != "eviction" {
		reply, err = result.Get()
	}
	if err == nil {
		return reply, nil
	}
	v.reader.unsure = append(v.reader.unsure, c.objectRef)
	if errors.Is(err, context.DeadlineExceeded) {
		utilnet.CloseIdleConnectionsFor(v.reader.cluster.forRequests.Transport) // or each that has died with this one would cost a timeout too
	}
	if apierrors.IsConflict(err) || (apierrors.IsNotFound(err) && c.action != "create") {
		err = k8s.ErrStale
	}
	return nil, fmt.Errorf("cannot %s the %s %s: %w", c.action, c.kind.Name, c.Name, err)
}

// Create makes a child. If its name is taken, the error says by what.
func (v *View) Create(ctx context.Context, kind *k8s.Kind, object k8s.Object) error {
	ref := objectRef{kind, KeyOf(object)}
	created, err := v.send(ctx, call{objectRef: ref, verb: http.MethodPost, action: "create", body: object})
	if err == nil {
		v.learn(kind, created.(k8s.Object))
	}
	if !apierrors.IsAlreadyExists(err) {
		return err
	}

	existing, err := v.refresh(ref)
	switch {
	case err != nil:
		return readError(kind, err)
	case existing == nil:
	case existing.GetLabels()[v1alpha1.RolloutLabel] == names.LabelValue(v.owner.GetName()) && snapshot.Adoptable(v.owner.GetName(), existing):
		// The cache has it now, and the next decision adopts it.
	case !metav1.IsControlledBy(existing, v.owner):
		if owner := metav1.GetControllerOfNoCopy(existing); owner != nil && owner.Kind == v.owners.watch.kind.Name &&
			owner.APIVersion == v1alpha1.GroupVersion.String() && owner.Name == v.owner.GetName() {
			return fmt.Errorf("the %s %s of a deleted %s of this name has not gone yet", kind.Name, ref.Name, owner.Kind)
		}
		return &k8s.NotOwnedError{Kind: kind, Name: ref.Name}
	default:
		// It may be out of the cache's sight because someone has removed its label.
		labelled := existing.DeepCopyObject().(k8s.Object)
		labelled.SetLabels(labels.Merge(labelled.GetLabels(), labels.Set{v1alpha1.RolloutLabel: names.LabelValue(v.owner.GetName())}))
		if !labels.Equals(labelled.GetLabels(), existing.GetLabels()) {
			if _, err := v.Patch(ctx, kind, existing, labelled); err != nil {
				return err
			}
		}
	}
	return fmt.Errorf("cannot create the %s %s: %w", kind.Name, ref.Name, k8s.ErrStale)
}

// Patch sends only the difference, so fields that this program does not know or cache survive.
func (v *View) Patch(ctx context.Context, kind *k8s.Kind, existing, updated k8s.Object) (changed bool, err error) {
	patch, err := mergePatch(existing, updated)
	if err != nil {
		return false, err
	}
	ref := objectRef{kind, KeyOf(existing)}
	reply, err := v.send(ctx, call{objectRef: ref, verb: http.MethodPatch, action: "update", contentType: string(types.MergePatchType), body: patch})
	if err != nil {
		return false, err
	}
	patched := reply.(k8s.Object)
	v.learn(kind, patched)
	return patched.GetResourceVersion() != existing.GetResourceVersion(), nil
}

// mergePatch includes the resource version, which makes the API server refuse it if the object has changed.
func mergePatch(existing, updated k8s.Object) ([]byte, error) {
	before, err := json.Marshal(existing)
	if err != nil {
		return nil, err
	}
	after, err := json.Marshal(updated)
	if err != nil {
		return nil, err
	}
	patch, err := jsonpatch.CreateMergePatch(before, after)
	if err != nil {
		return nil, err
	}
	return jsonpatch.MergeMergePatches(patch, fmt.Appendf(nil, `{"metadata":{"resourceVersion":%q}}`, existing.GetResourceVersion()))
}

// Delete removes a child, unless another has taken its name.
func (v *View) Delete(ctx context.Context, kind *k8s.Kind, existing k8s.Object) error {
	ref, uid, background := objectRef{kind, KeyOf(existing)}, existing.GetUID(), metav1.DeletePropagationBackground
	options, err := json.Marshal(metav1.DeleteOptions{Preconditions: &metav1.Preconditions{UID: &uid}, PropagationPolicy: &background})
	if err != nil {
		return err
	}
	if _, err := v.send(ctx, call{objectRef: ref, verb: http.MethodDelete, action: "delete", contentType: runtime.ContentTypeJSON, body: options}); err != nil {
		return err
	}
	if len(existing.GetFinalizers()) > 0 {
		v.reader.unsure = append(v.reader.unsure, ref) // it stays, marked for deletion
		return nil
	}
	for _, w := range v.watchesOf(ref) {
		w.learnGone(ref.NamespacedName, uid)
	}
	return nil
}

// Evict removes a pod if its disruption budgets allow that, and it has not changed: it may have become ready.
func (v *View) Evict(ctx context.Context, pod *corev1.Pod) error {
	eviction, err := json.Marshal(policyv1.Eviction{
		TypeMeta:      metav1.TypeMeta{APIVersion: policyv1.SchemeGroupVersion.String(), Kind: "Eviction"},
		ObjectMeta:    metav1.ObjectMeta{Namespace: pod.Namespace, Name: pod.Name},
		DeleteOptions: &metav1.DeleteOptions{Preconditions: &metav1.Preconditions{UID: &pod.UID, ResourceVersion: &pod.ResourceVersion}},
	})
	if err != nil {
		return err
	}
	ref := objectRef{kinds.Pod, KeyOf(pod)}
	_, err = v.send(ctx, call{objectRef: ref, verb: http.MethodPost, action: "evict", subresource: "eviction", contentType: runtime.ContentTypeJSON, body: eviction})
	if err == nil {
		v.reader.unsure = append(v.reader.unsure, ref) // the reply does not show the pod
	}
	return err
}

// WriteStatus stores a Rollout's status, unless the Rollout has changed since it was read. updated then
// goes into the cache. Neither the request nor the reply carries the spec.
func (v *View) WriteStatus(ctx context.Context, updated *v1alpha1.Rollout) (changed bool, err error) {
	kind, read := kinds.Rollout, updated.ResourceVersion
	body, err := json.Marshal(struct {
		metav1.TypeMeta
		Metadata metav1.ObjectMeta       `json:"metadata"`
		Status   *v1alpha1.RolloutStatus `json:"status"`
	}{
		metav1.TypeMeta{APIVersion: v1alpha1.GroupVersion.String(), Kind: kind.Name},
		metav1.ObjectMeta{Namespace: updated.Namespace, Name: updated.Name, UID: updated.UID, ResourceVersion: read},
		&updated.Status,
	})
	if err != nil {
		return false, err
	}
	reply, err := v.send(ctx, call{
		objectRef: objectRef{kind, KeyOf(updated)}, verb: http.MethodPut, action: "update the status of", subresource: "status",
		contentType: runtime.ContentTypeJSON, body: body, metadataOnly: true,
	})
	if err != nil {
		return false, err
	}
	updated.ResourceVersion = reply.(k8s.Object).GetResourceVersion()
	v.learn(kind, updated)
	return updated.ResourceVersion != read, nil
}

// CreateEvent does not decode the reply.
func (c *Cluster) CreateEvent(ctx context.Context, event *corev1.Event) error {
	request, err := c.request(http.MethodPost, kinds.Event, event.Namespace, false)
	if err != nil {
		return err
	}
	return request.Body(event).MaxRetries(0).Timeout(requestTimeout).Do(ctx).Error()
}
