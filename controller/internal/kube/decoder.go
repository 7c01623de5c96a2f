package kube

import (
	"bufio"
	"context"
	"encoding/json"
	"io"
	"net/http"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	apiwatch "k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/rest"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

// selfDecoding is one of Ballast's kinds.
type selfDecoding interface {
	runtime.Object
	json.Unmarshaler
}

// openWatch decodes the events of Ballast's own kinds directly. They only come as JSON, which
// client-go, to learn the types that are known here, would scan several times as often.
// BenchmarkWatch compares the two. Every status write comes back as such an event.
func openWatch(ctx context.Context, request *rest.Request, kind *k8s.Kind) (apiwatch.Interface, error) {
	if kind.Resource.GroupVersion() != v1alpha1.GroupVersion {
		return request.Watch(ctx)
	}
	scheme := runtime.NewScheme()
	if err := kind.AddToScheme(scheme); err != nil {
		return nil, err
	}
	empty, err := scheme.New(v1alpha1.GroupVersion.WithKind(kind.Name))
	if err != nil {
		return nil, err
	}
	body, err := request.Stream(ctx)
	if err != nil {
		return nil, err
	}
	return apiwatch.NewStreamWatcher(&eventDecoder{body, bufio.NewReader(body), empty, newStrategies()},
		apierrors.NewClientErrorReporter(http.StatusInternalServerError, http.MethodGet, "ClientWatchDecoding")), nil
}

type eventDecoder struct {
	body io.Closer
	// events has one on each line.
	events     *bufio.Reader
	empty      runtime.Object
	strategies strategies
}

func (d *eventDecoder) Decode() (apiwatch.EventType, runtime.Object, error) {
	line, err := d.events.ReadBytes('\n')
	if err != nil {
		return "", nil, err
	}
	if _, isRollout := d.empty.(*v1alpha1.Rollout); isRollout {
		if kind, rollout := d.strategies.decodeEvent(line); rollout != nil {
			return kind, rollout, nil
		}
	}
	var event struct {
		Type   apiwatch.EventType `json:"type"`
		Object json.RawMessage    `json:"object"`
	}
	if err := json.Unmarshal(line, &event); err != nil {
		return "", nil, err
	}
	if event.Type == apiwatch.Error {
		status := &metav1.Status{}
		return event.Type, status, json.Unmarshal(event.Object, status)
	}
	object := d.empty.DeepCopyObject().(selfDecoding)
	return event.Type, object, object.UnmarshalJSON(event.Object)
}

func (d *eventDecoder) Close() { _ = d.body.Close() }
