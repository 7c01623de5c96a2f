// Package fleet reads the Skippers' support listeners. A Confirmer reads their routes, to tell when all
// serve a plan. A Guard reads their metrics, to compare a canary with stable.
package fleet

import (
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"runtime/debug"
	"sync/atomic"
	"time"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	"k8s.io/apimachinery/pkg/types"
)

// Config says where the Skippers are.
type Config struct {
	// URLs and the pods of Service are support listeners. Either may be empty.
	URLs    []string
	Service types.NamespacedName
	// EndpointSlices lists those of a Service, and GetService returns it, or nil. Both are called often, so they should use a cache.
	EndpointSlices func(context.Context, types.NamespacedName) ([]*discoveryv1.EndpointSlice, error)
	GetService     func(context.Context, types.NamespacedName) (*corev1.Service, error)

	Log *slog.Logger
}

// Fleet is the Skippers that the controller knows, and the one client that reads them.
type Fleet struct {
	config    Config
	client    *http.Client
	lastPanic atomic.Value // its message
}

// New returns a Fleet. It makes no request of its own accord.
func New(config Config) *Fleet {
	return &Fleet{config: config, client: &http.Client{Transport: &http.Transport{IdleConnTimeout: time.Minute}}}
}

// Empty reports whether the operator has named no Skipper.
func (f *Fleet) Empty() bool {
	return len(f.config.URLs) == 0 && f.config.Service.Name == ""
}

// recovering turns a panic into an error, so that it costs only this piece of work (P8). The error goes
// into status, so the stack goes to the log: once, since a poll may repeat the panic four times a second.
func (f *Fleet) recovering(work func() error) (err error) {
	defer func() {
		if value := recover(); value != nil {
			err = fmt.Errorf("panic: %v", value)
			if f.lastPanic.Swap(err.Error()) != err.Error() {
				f.config.Log.Error("Panic while reading Skipper", "error", err, "stack", string(debug.Stack()))
			}
		}
	}()
	return work()
}
