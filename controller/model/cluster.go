// Package model is an in-memory cluster with one Rollout, on which the controller's own pass and routers run.
//
// Nothing in it happens by itself. Settle runs every part until all is quiet, as an ideal cluster
// would. The simulation runs the parts one by one instead, late and in any order.
package model

import (
	"slices"
	"strconv"
	"strings"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/ballast-rollouts/ballast/controller/internal/kube"
	"github.com/ballast-rollouts/ballast/core"
	"github.com/ballast-rollouts/ballast/core/event"
	"github.com/ballast-rollouts/ballast/core/hook"
	"github.com/ballast-rollouts/ballast/core/kinds"
	"github.com/ballast-rollouts/ballast/core/snapshot"
	"github.com/ballast-rollouts/ballast/core/spec"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

// Cluster is the API server's objects, the controller's cache of them, and a router.
type Cluster struct {
	Now     time.Time
	Options spec.Options
	// StartDelay is how long a new pod takes to get ready. By default it is at once.
	StartDelay func() time.Duration
	// HoldEndpoints keeps the Services' endpoints as they are, and HoldRouter the router's table.
	HoldEndpoints, HoldRouter bool
	// ListingDelay is how much later than the controller Skipper learns of a Service's first pod. By default it is no later.
	ListingDelay func() time.Duration
	// Verifies lets the controller ask the router, as with --skipper-url.
	Verifies bool
	// Refuses, if set, picks the controller's writes that fail, as under a quota, an admission rule or a disruption budget.
	Refuses func(kind *k8s.Kind, creates bool) bool
	// FindsInvalid, if set, picks the objects that the API server or an admission policy finds invalid.
	FindsInvalid func(k8s.Object) bool
	// HookFails, if set, picks the calls of hooks that fail.
	HookFails func(*hook.Call) bool
	// RequestsPerSecond is what the guard sees, and Failing says of an image whether it answers with errors.
	RequestsPerSecond int64
	Failing           func(image string) bool
	// HeaderRequestsPerSecond come on top, and fit every header route.
	HeaderRequestsPerSecond int64
	// MetricsProblem, if set, is why the guard cannot read the router's metrics.
	MetricsProblem string
	// FreezesProblem and NamespacesProblem, if set, are why the controller cannot list those.
	FreezesProblem, NamespacesProblem error
	// Events and Notifications are those that the controller has recorded.
	Events        []event.Event
	Notifications []event.Notification

	// records are in the order of their creation, so that runs repeat.
	records []*record
	byKind  map[*k8s.Kind][]*record
	byName  map[*k8s.Kind][]*record // the same, sorted
	// serial counts everything that happens.
	serial   int
	readyAt  map[string]time.Time // of pods that are starting
	listedAt map[string]time.Time // of Services
	load     int32

	routes     *Routes        // nil if it has to be read again
	reader     traffic.Router // the last that found weights
	plugin     *traffic.Plan
	served     served
	controller *controller

	// fate, if set, says what becomes of each request of the controller's. afterWrite hears of the writes that happen.
	fate       func(writes bool) fate
	afterWrite func(kind *k8s.Kind, before, after k8s.Object)
	trace      func(*snapshot.Snapshot, *core.Decision)
}

// record is one object. Its values are never changed, only replaced; nil means that it does not exist.
type record struct {
	kind    *k8s.Kind
	name    string
	current k8s.Object
	// cached is what the controller sees, and pending what its watch has yet to bring.
	cached  k8s.Object
	pending []k8s.Object
	// rollout is the cached object's label. A plan asks for it of thousands of pods, in thousands of passes.
	rollout string
}

// New returns a cluster that holds just a Rollout.
func New(rollout *v1alpha1.Rollout, options spec.Options) *Cluster {
	c := &Cluster{Now: time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC), Options: options, byKind: map[*k8s.Kind][]*record{}, byName: map[*k8s.Kind][]*record{}, readyAt: map[string]time.Time{}, listedAt: map[string]time.Time{}}
	c.Options.Plugin = func(rollout *v1alpha1.Rollout, _ string) traffic.Router {
		return plugin{c, spec.PluginSettings(rollout)}
	}
	rollout = rollout.DeepCopy()
	rollout.Generation, rollout.UID, rollout.Status = 1, "rollout", v1alpha1.RolloutStatus{}
	c.Put(kinds.Rollout, rollout)
	c.restartController()
	return c
}

// Put stores an object as a user would. The cluster keeps it, so it must not be changed afterwards.
func (c *Cluster) Put(kind *k8s.Kind, object k8s.Object) {
	c.set(kind, object.GetName(), object)
}

// Delete removes an object, as someone might by hand.
func (c *Cluster) Delete(kind *k8s.Kind, name string) {
	c.set(kind, name, nil)
}

// Get returns a stored object, or nil.
func (c *Cluster) Get(kind *k8s.Kind, name string) k8s.Object {
	if r := c.record(kind, name); r != nil {
		return r.current
	}
	return nil
}

// Rollout returns the stored Rollout.
func (c *Cluster) Rollout() *v1alpha1.Rollout {
	return c.records[0].current.(*v1alpha1.Rollout)
}

// Edit changes the Rollout's spec, or writes a command into its status, as a user does.
func (c *Cluster) Edit(edit func(*v1alpha1.Rollout)) {
	rollout := c.Rollout().DeepCopy()
	edit(rollout)
	if !k8s.Equal(&rollout.Spec, &c.Rollout().Spec) {
		rollout.Generation++
	}
	c.Put(kinds.Rollout, rollout)
}

// ReplicaSets returns the revisions' ReplicaSets, oldest first.
func (c *Cluster) ReplicaSets() []*appsv1.ReplicaSet {
	return all[*appsv1.ReplicaSet](c, kinds.ReplicaSet)
}

func (c *Cluster) templateOf(revision string) *corev1.PodTemplateSpec {
	if set := get[*appsv1.ReplicaSet](c, kinds.ReplicaSet, revision); set != nil {
		return &set.Spec.Template
	}
	return nil
}

// Pods returns all pods, terminating ones included.
func (c *Cluster) Pods() []*corev1.Pod {
	return all[*corev1.Pod](c, kinds.Pod)
}

// AnalysisRuns returns the runs that the controller has started. They stay pending until someone Puts a result.
func (c *Cluster) AnalysisRuns() []*v1alpha1.AnalysisRun {
	return all[*v1alpha1.AnalysisRun](c, kinds.AnalysisRun)
}

// Settle runs the cluster and the controller until nothing more happens without time passing.
// It returns when something next will, or the zero time.
func (c *Cluster) Settle() time.Time {
	for range 10000 {
		if quiet, next := c.Turn(); quiet {
			return next
		}
	}
	panic("the controller keeps writing: " + c.Rollout().Status.Message)
}

// Turn runs every part once. If that has changed nothing, it returns what Settle does.
func (c *Cluster) Turn() (quiet bool, next time.Time) {
	serial := c.serial
	c.syncAutoscalers()
	c.syncReplicaSets()
	c.syncPods()
	if !c.HoldEndpoints {
		c.syncEndpoints()
	}
	c.deliverAll()
	c.pass()
	if !c.HoldRouter {
		c.pollRouter()
	}
	c.answerHook()
	c.scrape()
	next = earliest(c.controller.nextEvent(), c.nextPodEvent())
	for _, at := range c.listedAt {
		if at.After(c.Now) {
			next = earliest(next, at)
		}
	}
	return c.serial == serial, next
}

// Run lets time pass, settling at each moment at which something happens.
func (c *Cluster) Run(duration time.Duration) {
	end := c.Now.Add(duration)
	for next := c.Settle(); c.Now.Before(end); next = c.Settle() {
		c.Now = earliest(next, end)
	}
}

func earliest(a, b time.Time) time.Time {
	if a.IsZero() || (!b.IsZero() && b.Before(a)) {
		return b
	}
	return a
}

func (c *Cluster) record(kind *k8s.Kind, name string) *record {
	if i, found := c.position(kind, name); found {
		return c.byName[kind][i]
	}
	return nil
}

func (c *Cluster) position(kind *k8s.Kind, name string) (int, bool) {
	return slices.BinarySearchFunc(c.byName[kind], name, func(r *record, name string) int { return strings.Compare(r.name, name) })
}

func (c *Cluster) set(kind *k8s.Kind, name string, object k8s.Object) *record {
	r := c.record(kind, name)
	if r == nil {
		r = &record{kind: kind, name: name}
		c.records, c.byKind[kind] = append(c.records, r), append(c.byKind[kind], r)
		i, _ := c.position(kind, name)
		c.byName[kind] = slices.Insert(c.byName[kind], i, r)
	}
	if c.serial++; object != nil {
		object.SetResourceVersion(strconv.Itoa(c.serial))
	}
	c.forgetRoutes(kind, r.current, object)
	r.current, r.pending = object, append(r.pending, object)
	return r
}

func get[T k8s.Object](c *Cluster, kind *k8s.Kind, name string) T {
	object, _ := c.Get(kind, name).(T)
	return object
}

func all[T k8s.Object](c *Cluster, kind *k8s.Kind) []T {
	objects := make([]T, 0, len(c.byKind[kind]))
	for _, r := range c.byKind[kind] {
		if r.current != nil {
			objects = append(objects, r.current.(T))
		}
	}
	return objects
}

// deliver brings the cache of one object some events nearer to the truth. It keeps as little of it as the real cache does.
func (r *record) deliver(events int) {
	if events = min(events, len(r.pending)); events == 0 {
		return
	}
	r.cached, r.pending = r.pending[events-1], r.pending[events:]
	if r.cached != nil {
		r.rollout = r.cached.GetLabels()[v1alpha1.RolloutLabel]
	}
	if r.cached != nil && (r.kind == kinds.Pod || r.kind == kinds.AnalysisRun) {
		shared := r.cached.GetLabels() // by all pods of a revision, which makes them quick to read
		r.cached = r.cached.DeepCopyObject().(k8s.Object)
		r.cached.SetLabels(shared)
		kube.Slim(r.cached)
	}
}

func (r *record) refresh() {
	r.deliver(len(r.pending))
}

func (c *Cluster) deliverAll() {
	gone := func(r *record) bool { return r.current == nil }
	for _, r := range c.records {
		if r.refresh(); gone(r) {
			c.byKind[r.kind], c.byName[r.kind] = slices.DeleteFunc(c.byKind[r.kind], gone), slices.DeleteFunc(c.byName[r.kind], gone)
		}
	}
	c.records = slices.DeleteFunc(c.records, gone)
}
