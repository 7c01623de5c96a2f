package pass

import (
	"context"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/ballast-rollouts/ballast/controller/internal/fleet"
	"github.com/ballast-rollouts/ballast/core/compare"
	"github.com/ballast-rollouts/ballast/core/event"
	"github.com/ballast-rollouts/ballast/core/freeze"
	"github.com/ballast-rollouts/ballast/core/hook"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
	"github.com/ballast-rollouts/ballast/traffic/rank"
)

// Cluster is one Rollout's view of the API server, for one pass. Reads come from caches that are never older than
// its own writes, and give objects by name, which must not be changed. A read that may work later fails with k8s.ErrRead.
type Cluster interface {
	// Rollout returns nil if it is gone.
	Rollout() (*v1alpha1.Rollout, error)
	// Labelled returns the objects that carry the Rollout's label. LabelledIfAny is for a kind that the cluster need not
	// have, and for any Rollout. ListLabelled asks the API server for some of them, whole, and caches nothing.
	Labelled(kind *k8s.Kind) ([]k8s.Object, error)
	LabelledIfAny(kind *k8s.Kind, rollout *v1alpha1.Rollout) ([]k8s.Object, error)
	ListLabelled(kind *k8s.Kind) ([]k8s.Object, error)
	// Selected returns the objects in its namespace that have some labels.
	Selected(kind *k8s.Kind, set labels.Set) ([]k8s.Object, error)
	// Named returns an object in its namespace, and ClusterNamed one that has no namespace, or nil.
	Named(kind *k8s.Kind, name string) (k8s.Object, error)
	ClusterNamed(kind *k8s.Kind, name string) (k8s.Object, error)
	// OtherRollout returns one in its namespace, and Namespace that itself, or nil.
	OtherRollout(name string) (*v1alpha1.Rollout, error)
	Namespace() (k8s.Object, error)
	Freezes() ([]freeze.Rule, error)
	// RoutesOn returns everyone's Ingresses and RouteGroups that have one of some hosts, or a route for all. everywhere is
	// false if only one namespace can be seen. retry asks again for a kind that was missing.
	RoutesOn(hosts []string, retry bool) (objects []*rank.Object, everywhere bool, err error)
	IngressClasses() ([]k8s.Object, error)
	// ReadLive makes every later read ask the API server.
	ReadLive()
	// DoneReading says that the Rollout depends on just what this pass has read.
	DoneReading()

	// The writes fail with k8s.ErrStale instead of overwriting what they have not seen. Those that report
	// whether they changed anything may have been undone by a webhook, or by an older CRD.
	Create(ctx context.Context, kind *k8s.Kind, object k8s.Object) error
	Patch(ctx context.Context, kind *k8s.Kind, existing, updated k8s.Object) (changed bool, err error)
	Delete(ctx context.Context, kind *k8s.Kind, existing k8s.Object) error
	Evict(ctx context.Context, pod *corev1.Pod) error
	WriteStatus(ctx context.Context, updated *v1alpha1.Rollout) (changed bool, err error)
}

// Background is the clock, and the work for one Rollout that goes on between passes. News of it brings another pass.
type Background interface {
	Now() time.Time
	WakeAt(time.Time)
	// Record tells of what a stored status, which the Rollout has, has made true.
	Record(rollout *v1alpha1.Rollout, events []event.Event, notifications []event.Notification)

	// KnowsSkippers reports whether there are Skippers to ask.
	KnowsSkippers() bool
	// AskSkippers has a written plan confirmed, by reads that begin no earlier than a time, until ForgetSkippers.
	AskSkippers(plan *traffic.Plan, notBefore time.Time, checks []fleet.Check)
	SkippersSay() fleet.Verdict
	ForgetSkippers()
	// TrySkippers replaces the trials that the last pass asked about. TrialVerdicts goes by their names.
	TrySkippers([]fleet.Trial)
	TrialVerdicts() map[string]fleet.Verdict
	// Serves tells which hosts the Rollout has, or its revisions may get. Neighbours returns the others that have told of one of
	// some hosts, or name it, or have it among their spec.Options.ShortHosts.
	Serves(hosts []string)
	Neighbours(hosts []string) []*v1alpha1.Rollout

	// CallHook and WatchGuard replace what the last pass asked for. nil ends it.
	CallHook(*hook.Call)
	HookResult() *hook.Result
	WatchGuard(watch *compare.Watch, classes ...string)
	GuardReport() *compare.Report
	// Measure makes sure that an unfinished run is being worked on.
	Measure(*v1alpha1.AnalysisRun)
}
