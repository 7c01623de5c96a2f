package kube

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/wait"
	apiwatch "k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/tools/cache"

	"github.com/ballast-rollouts/ballast/core/kinds"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

// scope is what one watch covers.
type scope struct {
	kind           *k8s.Kind
	namespace      string
	labels, fields string
	// routes keeps only a route of each object.
	routes bool
}

func oneObject(kind *k8s.Kind, namespace, name string) scope {
	return scope{kind: kind, namespace: namespace, fields: fields.OneTermEqualSelector("metadata.name", name).String()}
}

// lasting reports whether the scope serves all Rollouts. Other scopes end with their last reader.
func (s scope) lasting() bool {
	return s.shared() || s.routes || s.kind == kinds.Rollout || s.kind == kinds.Freeze || s.kind == kinds.Namespace
}

// shared reports whether the scope is the children of all Rollouts.
func (s scope) shared() bool {
	return s.labels == v1alpha1.RolloutLabel
}

type watch struct {
	scope
	*store
	stop context.CancelFunc
	// started is closed after the first list. If that failed, err says why and the watch has ended.
	started  chan struct{}
	err      error
	failedAt time.Time
}

// UnavailableError says that the cluster does not have a kind, or does not let the controller read it.
type UnavailableError struct {
	Kind *k8s.Kind
	Err  error
}

func (e *UnavailableError) Error() string {
	resource := e.Kind.Resource
	if apierrors.IsForbidden(e.Err) {
		return fmt.Sprintf("the controller may not list %s: grant that to its ServiceAccount", resource.GroupResource())
	}
	return fmt.Sprintf("this cluster does not serve %s in version %s: install the %s CRD", resource.GroupResource(), resource.Version, e.Kind.Name)
}

// watchOf returns the running or failed watch of a scope. A failed one is tried again only if the
// caller needs it, so that a kind which nobody uses costs one request. The cluster's lock is held.
func (c *Cluster) watchOf(scope scope, needed bool) *watch {
	w := c.watches[scope]
	if w != nil && w.failed() {
		var unavailable *UnavailableError
		if (needed || !errors.As(w.err, &unavailable)) && time.Since(w.failedAt) > time.Second {
			w = nil
		}
	}
	if w == nil {
		groupOf := func(k8s.Object) string { return "" }
		if scope.shared() {
			groupOf = func(object k8s.Object) string { return object.GetLabels()[v1alpha1.RolloutLabel] }
		} else if scope.kind == kinds.Namespace {
			groupOf = k8s.Object.GetName
		}
		w = c.startWatch(scope, groupOf, nil)
	}
	return w
}

func (w *watch) failed() bool {
	select {
	case <-w.started:
		return w.err != nil
	default:
		return false
	}
}

func (c *Cluster) startWatch(scope scope, groupOf func(k8s.Object) string, onChange func(before, after k8s.Object)) *watch {
	ctx, stop := context.WithCancel(c.ctx)
	w := &watch{scope: scope, stop: stop, started: make(chan struct{})}
	var first sync.Once
	w.store = newStore(groupOf, func() { first.Do(func() { close(w.started) }) })
	w.onChange = onChange
	c.watches[scope] = w

	source := listWatch{&cache.ListWatch{
		ListWithContextFunc: func(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
			list, err := c.list(ctx, scope, options)
			if err != nil {
				first.Do(func() {
					w.err, w.failedAt = readError(scope.kind, err), time.Now()
					close(w.started)
					stop()
				})
			}
			return list, err
		},
		WatchFuncWithContext: func(ctx context.Context, options metav1.ListOptions) (apiwatch.Interface, error) {
			request, err := c.requestOver(c.forWatches, http.MethodGet, scope.kind, scope.namespace, false)
			if err != nil {
				return nil, err
			}
			options.Watch, options.LabelSelector, options.FieldSelector = true, scope.labels, scope.fields
			events, err := openWatch(ctx, request.SpecificallyVersionedParams(&options, metav1.ParameterCodec, metav1.SchemeGroupVersion), scope.kind)
			if err == nil && scope.routes {
				events = c.watchRoutes(scope.kind, events)
			}
			return events, err
		},
	}}
	name := scope.kind.Resource.Resource
	reflector := cache.NewReflectorWithOptions(source, nil, w.store, cache.ReflectorOptions{
		Name: name, TypeDescription: name, MinWatchTimeout: 30 * time.Minute,
		// With client-go's own, an abort could go unseen for a minute after an outage of the API server.
		Backoff: &wait.Backoff{Duration: 500 * time.Millisecond, Factor: 2, Jitter: 1, Cap: 4 * time.Second, Steps: 10},
	})
	go reflector.RunWithContext(ctx)
	return w
}

// listWatch always begins with a list, which is slimmed page by page and works on every server.
type listWatch struct{ *cache.ListWatch }

func (listWatch) IsWatchListSemanticsUnSupported() bool { return true }

func readError(kind *k8s.Kind, err error) error {
	if apierrors.IsNotFound(err) || apierrors.IsForbidden(err) {
		return &UnavailableError{kind, err}
	}
	return fmt.Errorf("%w %s: %w", k8s.ErrRead, kind.Resource.Resource, err)
}

func (c *Cluster) list(ctx context.Context, scope scope, options metav1.ListOptions) (runtime.Object, error) {
	list, err := c.listWhole(ctx, scope, options)
	if err != nil {
		return nil, err
	}
	if scope.routes {
		return c.asRoutes(scope.kind, list)
	}
	return list, meta.EachListItem(list, func(item runtime.Object) error {
		Slim(item.(k8s.Object))
		return nil
	})
}

func (c *Cluster) listWhole(ctx context.Context, scope scope, options metav1.ListOptions) (runtime.Object, error) {
	request, err := c.request(http.MethodGet, scope.kind, scope.namespace, false)
	if err != nil {
		return nil, err
	}
	if isSecret(scope.kind) {
		request.SetHeader("Accept", acceptMetadataList)
	}
	// Version 0 would allow an answer from before the previous leader's last write.
	options.ResourceVersion, options.LabelSelector, options.FieldSelector = "", scope.labels, scope.fields
	list, err := request.SpecificallyVersionedParams(&options, metav1.ParameterCodec, metav1.SchemeGroupVersion).Timeout(time.Minute).Do(ctx).Get()
	// The dynamic client's decoder takes a list for one object.
	if object, ok := list.(*unstructured.Unstructured); ok {
		return object.ToList()
	}
	return list, err
}

func (w *watch) wait(ctx context.Context) error {
	select {
	case <-w.started:
		return w.err
	case <-ctx.Done():
		return readError(w.kind, ctx.Err())
	}
}
