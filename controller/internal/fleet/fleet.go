// Package fleet reads the Skippers' support listeners. A Confirmer reads their routes, to tell when all
// serve a plan. A Guard reads their metrics, to compare a canary with stable.
package fleet

import (
	"context"
	"fmt"
	"log/slog"
	"maps"
	"net/http"
	"runtime/debug"
	"slices"
	"sync/atomic"
	"time"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/ballast-rollouts/ballast/traffic/skipper"
)

// Source names support listeners: the one at URL, or those of the pods of Service.
type Source struct {
	// Class is the ingress class that they serve. Those without one serve the classes that no other source has.
	Class   string
	URL     string
	Service types.NamespacedName
}

// Config says where the Skippers are.
type Config struct {
	Sources []Source
	// EndpointSlices lists those of a Service, and GetService returns it, or nil. Both are called often, so they should use a cache.
	EndpointSlices func(context.Context, types.NamespacedName) ([]*discoveryv1.EndpointSlice, error)
	GetService     func(context.Context, types.NamespacedName) (*corev1.Service, error)

	Log *slog.Logger
}

// Fleet is all the Skippers that the controller knows, and the one client that reads them.
type Fleet struct {
	config Config
	// sources are by class, and all has those classes. Without a source it has "", whose addresses are an error.
	sources   map[string][]Source
	all       []string
	client    *http.Client
	finder    *skipper.Finder
	lastPanic atomic.Value // its message
}

// New returns a Fleet. It makes no request of its own accord.
func New(config Config) *Fleet {
	client := &http.Client{Transport: &http.Transport{IdleConnTimeout: time.Minute}}
	f := &Fleet{config: config, sources: map[string][]Source{}, all: []string{""}, client: client, finder: skipper.NewFinder(client)}
	for _, source := range config.Sources {
		f.sources[source.Class] = append(f.sources[source.Class], source)
	}
	if !f.Empty() {
		f.all = slices.Sorted(maps.Keys(f.sources))
	}
	return f
}

// Empty reports whether the operator has named no Skipper.
func (f *Fleet) Empty() bool {
	return len(f.config.Sources) == 0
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
