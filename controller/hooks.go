package controller

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"reflect"
	"slices"
	"sync/atomic"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/utils/ptr"

	"github.com/ballast-rollouts/ballast/controller/internal/outbound"
	"github.com/ballast-rollouts/ballast/core/hook"
)

const hookRetry = 5 * time.Second

// hookRun calls one hook, off the loop, until it succeeds.
type hookRun struct {
	call   hook.Call
	cancel context.CancelFunc
	last   atomic.Pointer[hook.Result]
}

func (r *hookRun) result() *hook.Result {
	if r == nil {
		return nil
	}
	return r.last.Load()
}

func (r *hookRun) stop() {
	if r != nil {
		r.cancel()
	}
}

// CallHook makes call the Rollout's one running hook. A finished one is kept until the next begins,
// so that a status write which fails does not repeat it.
func (t *tracked) CallHook(call *hook.Call) {
	if call == nil {
		if result := t.hook.result(); result == nil || result.Error != "" {
			t.hook.stop()
			t.hook = nil
		}
		return
	}
	if t.hook != nil && reflect.DeepEqual(t.hook.call, *call) {
		return
	}
	t.hook.stop()
	ctx, cancel := context.WithCancel(t.c.background)
	run, client, key, queue := &hookRun{call: *call, cancel: cancel}, t.c.outbound, t.key, t.c.queue
	t.hook = run
	go wait.UntilWithContext(ctx, func(ctx context.Context) {
		result := &hook.Result{ID: call.ID}
		if err := sendHook(ctx, client, key, call); err != nil {
			result.Error = err.Error()
		} else {
			cancel()
		}
		run.last.Store(result)
		queue.Add(key)
	}, hookRetry)
}

// hookPayload is KubeVela's.
type hookPayload struct {
	Name      string            `json:"name"`
	Namespace string            `json:"namespace"`
	Phase     string            `json:"phase"`
	Metadata  map[string]string `json:"metadata,omitempty"`
}

func sendHook(ctx context.Context, client *http.Client, rollout types.NamespacedName, call *hook.Call) error {
	webhook := call.Hook
	timeout := time.Duration(ptr.Deref(webhook.TimeoutSeconds, 10)) * time.Second
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	body, err := json.Marshal(hookPayload{rollout.Name, rollout.Namespace, call.Phase, webhook.Metadata})
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, cmp.Or(webhook.Method, http.MethodPost), webhook.URL, bytes.NewReader(body))
	if err != nil {
		return outbound.Cause(err)
	}
	request.Header.Set("Content-Type", "application/json")

	response, err := client.Do(request)
	if errors.Is(err, context.DeadlineExceeded) {
		return fmt.Errorf("no reply within %s", timeout)
	}
	if err != nil {
		return outbound.Cause(err)
	}
	// The reply's text stays out of status: the controller can reach servers that a Rollout's author cannot.
	_ = response.Body.Close()
	switch code := response.StatusCode; {
	case len(webhook.ExpectedStatus) > 0 && !slices.Contains(webhook.ExpectedStatus, int32(code)):
		return fmt.Errorf("status %d is not one of %v", code, webhook.ExpectedStatus)
	case len(webhook.ExpectedStatus) == 0 && code > http.StatusAccepted:
		return fmt.Errorf("status %d is above 202", code)
	}
	return nil
}
