package kube

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"reflect"
	"testing"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	apiwatch "k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/yaml"

	"github.com/ballast-rollouts/ballast/core/kinds"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

const rolloutInMidRelease = `
apiVersion: ballast.dev/v1alpha1
kind: Rollout
metadata:
  name: shop
  namespace: prod
  uid: 5f1d7c1e-8a0b-4c56-9d3e-2b7f6a9c0e41
  resourceVersion: "184467"
  generation: 3
  creationTimestamp: "2026-03-01T11:00:00Z"
  managedFields:
  - {manager: kubectl, operation: Update, apiVersion: ballast.dev/v1alpha1, time: "2026-03-01T11:59:00Z", fieldsType: FieldsV1,
     fieldsV1: {"f:spec": {"f:ingress": {"f:backendPort": {}, "f:hosts": {}}, "f:replicas": {}, "f:selector": {},
       "f:strategy": {"f:canary": {"f:steps": {}}}, "f:template": {"f:metadata": {"f:labels": {"f:app": {}}}, "f:spec": {"f:containers": {}}}}}}
  - {manager: ballast, operation: Update, subresource: status, apiVersion: ballast.dev/v1alpha1, time: "2026-03-01T12:00:00Z", fieldsType: FieldsV1,
     fieldsV1: {"f:status": {"f:conditions": {}, "f:currentPodHash": {}, "f:currentStepIndex": {}, "f:history": {}, "f:message": {},
       "f:pauseConditions": {}, "f:phase": {}, "f:readyReplicas": {}, "f:replicas": {}, "f:stableRS": {}, "f:traffic": {}}}}
spec:
  replicas: 10
  selector: {matchLabels: {app: shop}}
  ingress: {hosts: [shop.example.org], backendPort: 80}
  strategy: {canary: {}}
  template:
    metadata: {labels: {app: shop}}
    spec:
      containers:
      - name: app
        image: shop:v2
        ports: [{containerPort: 80}]
        readinessProbe: {httpGet: {path: /ready, port: 80}}
        resources: {requests: {cpu: 100m, memory: 128Mi}}
status:
  observedGeneration: 3
  phase: Paused
  message: paused at step 20
  currentPodHash: 7c9d5b6f48
  stableRS: 5b8f6d9c74
  currentStepIndex: 19
  pauseConditions: [{reason: CanaryPauseStep, startTime: "2026-03-01T12:00:00.000000Z"}]
  replicas: 11
  readyReplicas: 11
  traffic:
  - {revision: 1, podTemplateHash: 5b8f6d9c74, desiredWeight: 90, weight: 90, replicas: 10, readyReplicas: 10}
  - {revision: 2, podTemplateHash: 7c9d5b6f48, desiredWeight: 10, weight: 10, replicas: 1, readyReplicas: 1}
`

// rolloutEvent is one line of a watch: a Rollout of 59 steps, ten switches into its release.
func rolloutEvent(t testing.TB) []byte {
	var rollout v1alpha1.Rollout
	if err := yaml.Unmarshal([]byte(rolloutInMidRelease), &rollout); err != nil || rollout.DecodeError != "" {
		t.Fatal(err, rollout.DecodeError)
	}
	canary, status, now := rollout.Spec.Strategy.Canary, &rollout.Status, time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)
	for weight := 1.0; weight <= 30; weight++ {
		canary.Steps = append(canary.Steps, v1alpha1.CanaryStep{SetWeight: new(weight)}, v1alpha1.CanaryStep{Pause: &v1alpha1.Pause{}})
	}
	canary.Steps = canary.Steps[:59]
	for weight := 1.0; weight <= 10; weight++ {
		status.History = append(status.History, v1alpha1.TrafficSwitch{
			Time: metav1.NewMicroTime(now), Cause: fmt.Sprint("step ", 2*weight-1),
			Weights: []v1alpha1.WeightChange{
				{Revision: 1, PodTemplateHash: status.StableRS, Before: 101 - weight, After: 100 - weight},
				{Revision: 2, PodTemplateHash: status.CurrentPodHash, Before: weight - 1, After: weight},
			},
		})
	}
	for _, kind := range []string{"Available", "Progressing", "Ready"} {
		status.Conditions = append(status.Conditions, metav1.Condition{
			Type: kind, Status: metav1.ConditionTrue, Reason: "Paused", Message: status.Message, ObservedGeneration: 3, LastTransitionTime: metav1.NewTime(now),
		})
	}
	return eventOf(t, apiwatch.Modified, &rollout)
}

func eventOf(t testing.TB, kind apiwatch.EventType, object runtime.Object) []byte {
	line, err := json.Marshal(metav1.WatchEvent{Type: string(kind), Object: runtime.RawExtension{Object: object}})
	if err != nil {
		t.Fatal(err)
	}
	return append(line, '\n')
}

// replay answers every request with the same stream, from memory.
type replay []byte

func (r replay) RoundTrip(*http.Request) (*http.Response, error) {
	return &http.Response{StatusCode: http.StatusOK, Header: http.Header{"Content-Type": {runtime.ContentTypeJSON}}, Body: io.NopCloser(bytes.NewReader(r))}, nil
}

type opener func(*rest.Request, context.Context) (apiwatch.Interface, error)

var openers = map[string]opener{
	"client-go": (*rest.Request).Watch,
	"direct": func(request *rest.Request, ctx context.Context) (apiwatch.Interface, error) {
		return openWatch(ctx, request, kinds.Rollout)
	},
}

// watchStream reads a stream of Rollouts' events to its end.
func watchStream(t testing.TB, open opener, stream []byte) (events []apiwatch.Event) {
	cluster, err := NewCluster(t.Context(), &rest.Config{Host: "http://127.0.0.1", Transport: replay(stream)}, "")
	if err != nil {
		t.Fatal(err)
	}
	request, err := cluster.request(http.MethodGet, kinds.Rollout, "", false)
	if err != nil {
		t.Fatal(err)
	}
	watcher, err := open(request, t.Context())
	if err != nil {
		t.Fatal(err)
	}
	defer watcher.Stop()
	for event := range watcher.ResultChan() {
		events = append(events, event)
	}
	return events
}

func TestEventsDecodeAsInClientGo(t *testing.T) {
	expired := apierrors.NewResourceExpired("too old").ErrStatus
	expired.APIVersion, expired.Kind = "v1", "Status"
	stream := append(bytes.Repeat(rolloutEvent(t), 2), `{"type": "ADDED", "object": {"apiVersion": "ballast.dev/v1alpha1", "kind": "Rollout", "spec": {"strategy": {"canary": 1}}}}
{"type": "BOOKMARK", "object": {"apiVersion": "ballast.dev/v1alpha1", "kind": "Rollout", "metadata": {"resourceVersion": "9"}}}
{"type": "DELETED", "object": {"apiVersion": "ballast.dev/v1alpha1", "kind": "Rollout", "metadata": {"name": "bad"}, "spec": {"replicas": "many"}}}
`...)
	stream = append(stream, eventOf(t, apiwatch.Error, &expired)...)

	got, want := watchStream(t, openers["direct"], stream), watchStream(t, openers["client-go"], stream)
	for _, event := range got {
		event.Object.GetObjectKind().SetGroupVersionKind(schema.GroupVersionKind{}) // as client-go does
	}
	if len(got) != 6 || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want the 6 events %+v", got, want)
	}
}

func BenchmarkWatch(b *testing.B) {
	const events = 200
	event := rolloutEvent(b)
	stream := bytes.Repeat(event, events)
	for _, name := range []string{"client-go", "direct"} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if got := watchStream(b, openers[name], stream); len(got) != events {
					b.Fatalf("got %d events, want %d", len(got), events)
				}
			}
			b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N*events), "µs/event")
			b.ReportMetric(float64(len(event)), "JSON-bytes/event")
		})
	}
}
