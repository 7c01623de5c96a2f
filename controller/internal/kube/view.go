package kube

import (
	"cmp"
	"context"
	"errors"
	"net/http"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"

	"github.com/ballast-rollouts/ballast/core/kinds"
	"github.com/ballast-rollouts/ballast/core/names"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

// View is one pass's access to the cluster, within the Rollout's namespace. It implements pass.Cluster.
type View struct {
	live   bool
	ctx    context.Context
	reader *Reader
	owners *Cache
	owner  k8s.Object
}

// View begins a pass over one of the objects in owners.
func (r *Reader) View(ctx context.Context, owners *Cache, owner k8s.Object) *View {
	r.owner.Store(&types.NamespacedName{Namespace: owner.GetNamespace(), Name: names.LabelValue(owner.GetName())})
	return &View{ctx: ctx, reader: r, owners: owners, owner: owner}
}

// Rollout returns the Rollout as it is cached now, or nil if it is gone. It first looks up every
// object whose last write left it in doubt, so that what is read next is no older than any write.
func (v *View) Rollout() (*v1alpha1.Rollout, error) {
	r := v.reader
	if v.live {
		r.unsure = append(r.unsure, objectRef{v.owners.watch.kind, KeyOf(v.owner)})
	}
	for len(r.unsure) > 0 {
		if _, err := v.refresh(r.unsure[0]); err != nil && !apierrors.IsForbidden(err) {
			return nil, readError(r.unsure[0].kind, err)
		}
		r.unsure = r.unsure[1:]
	}
	owner := v.owners.Get(KeyOf(v.owner))
	if owner == nil || owner.GetUID() != v.owner.GetUID() {
		return nil, nil
	}
	v.owner = owner
	return owner.(*v1alpha1.Rollout), nil
}

// ReadLive makes every later read ask the API server first.
func (v *View) ReadLive() { v.live = true }

// DoneReading ends the interests that this pass has not renewed.
func (v *View) DoneReading() { v.reader.sweep() }

// Labelled returns the objects that carry the Rollout's label, by name.
func (v *View) Labelled(kind *k8s.Kind) ([]k8s.Object, error) {
	return v.labelled(kind, v.owner, true)
}

// LabelledIfAny is Labelled for any Rollout, and for a kind that the cluster need not have.
func (v *View) LabelledIfAny(kind *k8s.Kind, rollout *v1alpha1.Rollout) ([]k8s.Object, error) {
	objects, err := v.labelled(kind, rollout, false)
	if _, unavailable := errors.AsType[*UnavailableError](err); unavailable {
		return nil, nil
	}
	return objects, err
}

// ListLabelled asks the API server for up to 100 of them, whole. It fails rather than add to the load when many Rollouts ask at once.
func (v *View) ListLabelled(kind *k8s.Kind) (objects []k8s.Object, err error) {
	c := v.reader.cluster
	if !c.uncachedLists.TryAccept() {
		return nil, k8s.ErrRead
	}
	own := scope{kind: kind, namespace: v.owner.GetNamespace(), labels: v1alpha1.RolloutLabel + "=" + names.LabelValue(v.owner.GetName())}
	list, err := c.listWhole(v.ctx, own, metav1.ListOptions{Limit: 100})
	if err != nil {
		return nil, readError(kind, err)
	}
	err = meta.EachListItem(list, func(item runtime.Object) error {
		objects = append(objects, item.(k8s.Object))
		return nil
	})
	return objects, err
}

func (v *View) labelled(kind *k8s.Kind, owner k8s.Object, needed bool) ([]k8s.Object, error) {
	namespace, value := owner.GetNamespace(), names.LabelValue(owner.GetName())
	all := scope{kind: kind, namespace: v.reader.cluster.namespace, labels: v1alpha1.RolloutLabel}
	return v.read(all, scope{kind: kind, namespace: namespace, labels: v1alpha1.RolloutLabel + "=" + value}, value, needed)
}

// Named returns an object in the owner's namespace, or nil. Only that object is watched.
func (v *View) Named(kind *k8s.Kind, name string) (k8s.Object, error) {
	return v.named(kind, v.owner.GetNamespace(), name)
}

// ClusterNamed is Named for a kind that has no namespace.
func (v *View) ClusterNamed(kind *k8s.Kind, name string) (k8s.Object, error) {
	return v.named(kind, "", name)
}

func (v *View) named(kind *k8s.Kind, namespace, name string) (k8s.Object, error) {
	one := oneObject(kind, namespace, name)
	objects, err := v.read(one, one, "", true)
	return cmp.Or(objects...), err
}

// OtherRollout returns one in the owner's namespace, or nil.
func (v *View) OtherRollout(name string) (*v1alpha1.Rollout, error) {
	objects, err := v.read(v.owners.watch.scope, oneObject(kinds.Rollout, v.owner.GetNamespace(), name), name, true)
	rollout, _ := cmp.Or(objects...).(*v1alpha1.Rollout)
	return rollout, err
}

// Namespace returns the owner's, or nil. One watch has them all.
func (v *View) Namespace() (k8s.Object, error) {
	name := v.owner.GetNamespace()
	objects, err := v.read(scope{kind: kinds.Namespace}, oneObject(kinds.Namespace, "", name), name, true)
	return cmp.Or(objects...), err
}

// Selected returns the objects in the owner's namespace that have some labels.
func (v *View) Selected(kind *k8s.Kind, set labels.Set) ([]k8s.Object, error) {
	some := scope{kind: kind, namespace: v.owner.GetNamespace(), labels: set.String()}
	return v.read(some, some, "", true)
}

// read returns one group of the watch over watched. exact covers just that group.
func (v *View) read(watched, exact scope, groupName string, needed bool) ([]k8s.Object, error) {
	group := types.NamespacedName{Namespace: exact.namespace, Name: groupName}
	w := v.reader.subscribe(watched, group, needed)
	if err := w.wait(v.ctx); err != nil {
		return nil, err
	}
	cached := w.group(group)
	if !v.live {
		return cached, nil
	}

	list, err := v.reader.cluster.list(v.ctx, exact, metav1.ListOptions{})
	if err != nil {
		return nil, readError(exact.kind, err)
	}
	listed := map[types.UID]bool{}
	err = meta.EachListItemWithAlloc(list, func(item runtime.Object) error {
		object := item.(k8s.Object)
		listed[object.GetUID()] = true
		w.learn(object, v.reader)
		return nil
	})
	for _, object := range cached {
		if !listed[object.GetUID()] {
			w.learnGone(KeyOf(object), object.GetUID())
		}
	}
	return w.group(group), err
}

// refresh reads one object from the API server into the caches. It returns nil if there is none.
func (v *View) refresh(ref objectRef) (k8s.Object, error) {
	var cached []k8s.Object
	watches := v.watchesOf(ref)
	for _, w := range watches {
		cached = append(cached, (&Cache{w}).Get(ref.NamespacedName))
	}
	request, err := v.reader.cluster.request(http.MethodGet, ref.kind, ref.Namespace, false)
	if err != nil {
		return nil, err
	}
	reply, err := request.Name(ref.Name).Timeout(requestTimeout).Do(v.ctx).Get()
	if apierrors.IsNotFound(err) {
		for i, object := range cached {
			if object != nil {
				watches[i].learnGone(ref.NamespacedName, object.GetUID())
			}
		}
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	v.learn(ref.kind, reply.(k8s.Object))
	return reply.(k8s.Object), nil
}

// watchesOf returns the watches that may hold an object.
func (v *View) watchesOf(ref objectRef) []*watch {
	c := v.reader.cluster
	c.mu.Lock()
	defer c.mu.Unlock()
	var watches []*watch
	for _, scope := range []scope{
		{kind: ref.kind, namespace: c.namespace},
		{kind: ref.kind, namespace: c.namespace, labels: v1alpha1.RolloutLabel},
		oneObject(ref.kind, ref.Namespace, ref.Name),
	} {
		if w := c.watches[scope]; w != nil {
			watches = append(watches, w)
		}
	}
	return watches
}

func (v *View) learn(kind *k8s.Kind, object k8s.Object) {
	Slim(object)
	for _, w := range v.watchesOf(objectRef{kind, KeyOf(object)}) {
		if !w.shared() || object.GetLabels()[v1alpha1.RolloutLabel] != "" {
			w.learn(object, v.reader)
		}
	}
}
