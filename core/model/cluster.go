// Package model is an in-memory cluster with one Rollout, for running core without Kubernetes.
//
// Nothing in it happens by itself. Settle runs every part until all is quiet, as an ideal cluster
// would. The simulation runs the parts one by one instead, late and in any order.
package model

import (
	"cmp"
	"slices"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/ballast-rollouts/ballast/core"
	"github.com/ballast-rollouts/ballast/core/analysis"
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
	// HoldEndpoints keeps the Services' endpoints as they are.
	HoldEndpoints bool
	// Verifies lets the controller ask the router, as with --skipper-url.
	Verifies bool
	// Templates are the analysis templates. Their runs stay pending until someone Puts a verdict.
	Templates analysis.Templates
	// Refuses, if set, picks the controller's writes that fail, as under a quota or an admission rule.
	Refuses func(kind *k8s.Kind, creates bool) bool
	// Events are those that the controller has recorded.
	Events []event.Event

	records []*record // in the order of their creation, so that runs repeat
	serial  int
	readyAt map[string]time.Time // of pods that are starting
	load    int32
	served  served
	awaited *traffic.Plan
	hook    *hook.Result
	verdict *traffic.Plan
	// invalid is what is wrong with the generation that was validated last.
	invalid   field.ErrorList
	validated int64

	// fate, if set, says what becomes of each write. afterWrite hears of those that happen.
	fate       func() fate
	afterWrite func(kind *k8s.Kind, before, after any)
	// afterDecision, if set, hears of every decision.
	afterDecision func(core.Decision)
	// basis is what the decision behind the last change of the weights saw.
	basis *snapshot.Snapshot
}

// record is one object. Its values are never changed, only replaced; nil means that it does not exist.
type record struct {
	kind    *k8s.Kind
	name    string
	child   bool
	current any
	// cached is what the controller sees, and pending what its watch has yet to bring.
	cached  any
	pending []any
}

// Two kinds whose values are plain: the route object holds a *traffic.Plan, and a Service's endpoints a *[]string of pods.
var (
	routeKind     = &k8s.Kind{Name: "Route"}
	endpointsKind = &k8s.Kind{Name: "Endpoints"}
)

// New returns a cluster that holds just a Rollout.
func New(rollout *v1alpha1.Rollout, options spec.Options) *Cluster {
	c := &Cluster{Now: time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC), Options: options, readyAt: map[string]time.Time{}}
	rollout = rollout.DeepCopy()
	rollout.Generation, rollout.UID, rollout.Status = 1, "rollout", v1alpha1.RolloutStatus{}
	c.Put(kinds.Rollout, rollout)
	c.deliverAll()
	return c
}

// Put stores an object of the user's, such as a Service that the spec names.
func (c *Cluster) Put(kind *k8s.Kind, object k8s.Object) {
	c.set(kind, object.GetName(), object)
}

// Delete removes an object, as someone might by hand.
func (c *Cluster) Delete(kind *k8s.Kind, name string) {
	c.set(kind, name, nil)
}

// Rollout returns the stored Rollout, which must not be changed.
func (c *Cluster) Rollout() *v1alpha1.Rollout {
	return c.records[0].current.(*v1alpha1.Rollout)
}

// Edit changes the Rollout's spec, or writes a command into its status, as a user does.
func (c *Cluster) Edit(edit func(*v1alpha1.Rollout)) {
	rollout := c.Rollout().DeepCopy()
	edit(rollout)
	if !equality.Semantic.DeepEqual(&rollout.Spec, &c.Rollout().Spec) {
		rollout.Generation++
	}
	c.Put(kinds.Rollout, rollout)
}

// ReplicaSets returns the revisions' ReplicaSets, oldest first.
func (c *Cluster) ReplicaSets() []*appsv1.ReplicaSet {
	return all[*appsv1.ReplicaSet](c, kinds.ReplicaSet)
}

// Pods returns all pods, terminating ones included.
func (c *Cluster) Pods() []*corev1.Pod {
	return all[*corev1.Pod](c, kinds.Pod)
}

// AnalysisRuns returns the runs that the controller has started.
func (c *Cluster) AnalysisRuns() []*v1alpha1.AnalysisRun {
	return all[*v1alpha1.AnalysisRun](c, kinds.AnalysisRun)
}

// Plan returns what the route object says, or nil.
func (c *Cluster) Plan() *traffic.Plan {
	return get[*traffic.Plan](c, routeKind, "")
}

// Get returns a stored object, or nil.
func (c *Cluster) Get(kind *k8s.Kind, name string) k8s.Object {
	return get[k8s.Object](c, kind, name)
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
	c.syncAll()
	c.deliverAll()
	decision := c.pass()
	c.pollRouter()
	return c.serial == serial, earliest(decision.WakeAt, c.nextPodEvent())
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
	if i := slices.IndexFunc(c.records, func(r *record) bool { return r.kind == kind && r.name == name }); i >= 0 {
		return c.records[i]
	}
	return nil
}

func (c *Cluster) set(kind *k8s.Kind, name string, value any) *record {
	r := c.record(kind, name)
	if r == nil {
		r = &record{kind: kind, name: name}
		c.records = append(c.records, r)
	}
	r.current, r.pending = value, append(r.pending, value)
	c.serial++
	return r
}

func get[T any](c *Cluster, kind *k8s.Kind, name string) T {
	value, _ := cmp.Or(c.record(kind, name), &record{}).current.(T)
	return value
}

func all[T any](c *Cluster, kind *k8s.Kind) []T {
	var values []T
	for _, r := range c.records {
		if r.kind == kind && r.current != nil {
			values = append(values, r.current.(T))
		}
	}
	return values
}

// deliver brings the cache of one object some events nearer to the truth.
func (r *record) deliver(events int) {
	if events = min(events, len(r.pending)); events > 0 {
		r.cached, r.pending = r.pending[events-1], r.pending[events:]
	}
}

func (r *record) refresh() {
	r.deliver(len(r.pending))
}

func (c *Cluster) deliverAll() {
	for _, r := range c.records {
		r.refresh()
	}
	c.records = slices.DeleteFunc(c.records, func(r *record) bool { return r.current == nil })
}
