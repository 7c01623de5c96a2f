// Package analysis carries out AnalysisRuns, in a loop of its own. Each measurement has a goroutine, and two gates
// bound their memory in such a way that one Rollout's slow or large replies hold up no other's.
package analysis

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/cache"
	"k8s.io/client-go/util/workqueue"

	"github.com/ballast-rollouts/ballast/controller/client"
	"github.com/ballast-rollouts/ballast/controller/internal/contest"
	"github.com/ballast-rollouts/ballast/controller/internal/outbound"
	rules "github.com/ballast-rollouts/ballast/core/analysis"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

const (
	workers     = 4
	syncTimeout = 30 * time.Second
)

// Config is what a Runner works with.
type Config struct {
	Cluster  *rest.Config
	Outbound outbound.Options
	Shared   Shared
	Log      *slog.Logger
	// Get reads a run from a cache. It returns nil for one that is gone, or another controller's.
	Get func(cache.ObjectName) *v1alpha1.AnalysisRun
}

// Runner brings AnalysisRuns to their verdicts.
type Runner struct {
	config    Config
	ballast   *client.Client
	providers *providers
	queue     workqueue.TypedRateLimitingInterface[cache.ObjectName]
	running   sync.WaitGroup

	mu     sync.Mutex
	active map[cache.ObjectName]*activeRun
}

// activeRun is the memory of an unfinished run. Losing it only repeats the measurements that were under way.
type activeRun struct {
	uid types.UID
	// replaced is the resource version that the last status write made obsolete.
	replaced string
	flights  map[rules.Turn]*flight
	writes   contest.Ledger
}

// flight is a measurement that is not in status yet.
type flight struct {
	cancel context.CancelFunc
	done   chan struct{}
	result v1alpha1.Measurement // set before done closes
}

// NewRunner returns a Runner that does nothing before Run.
func NewRunner(config Config) (*Runner, error) {
	ballast, err := client.New(config.Cluster)
	if err != nil {
		return nil, err
	}
	providers, err := newProviders(config.Cluster, config.Outbound, config.Shared)
	if err != nil {
		return nil, err
	}
	return &Runner{
		config:    config,
		ballast:   ballast,
		providers: providers,
		queue:     workqueue.NewTypedRateLimitingQueue(workqueue.NewTypedItemExponentialFailureRateLimiter[cache.ObjectName](50*time.Millisecond, 30*time.Second)),
		active:    map[cache.ObjectName]*activeRun{},
	}, nil
}

// Changed tells the Runner that a run has been added, changed or deleted.
func (r *Runner) Changed(name cache.ObjectName) { r.queue.Add(name) }

// Run works until ctx ends, and returns once all measurements have stopped.
func (r *Runner) Run(ctx context.Context) {
	context.AfterFunc(ctx, r.queue.ShutDown)
	for range workers {
		r.running.Go(func() {
			for r.work(ctx) {
			}
		})
	}
	r.running.Wait()
}

func (r *Runner) work(ctx context.Context) bool {
	name, shutDown := r.queue.Get()
	if shutDown || ctx.Err() != nil {
		return false
	}
	defer r.queue.Done(name)
	err := r.sync(ctx, name)
	if err == nil || apierrors.IsNotFound(err) {
		r.queue.Forget(name)
		return true
	}
	if !apierrors.IsConflict(err) && ctx.Err() == nil {
		r.config.Log.Error("Cannot carry out an AnalysisRun", "run", name.String(), "error", err)
	}
	r.queue.AddRateLimited(name)
	return true
}

// sync never runs twice at once for one name, so an activeRun needs no lock.
func (r *Runner) sync(ctx context.Context, name cache.ObjectName) (err error) {
	defer func() {
		if problem := recover(); problem != nil {
			err = fmt.Errorf("internal error: %v", problem)
		}
	}()
	run := r.config.Get(name)
	if run == nil || run.DeletionTimestamp != nil {
		r.forget(name)
		return nil
	}
	active := r.remember(name, run.UID)
	if run.ResourceVersion == active.replaced {
		return nil // the event that brings the cache up to date is on its way
	}

	assessment := rules.Assess(run, active.results(), time.Now())
	if len(assessment.ObsoleteJobs) > 0 && assessment.Status.Phase.Completed() {
		active.stopRunning() // or a Job might be created just after it was deleted
	}
	if err := r.write(ctx, run, active, assessment); err != nil {
		return err
	}
	active.keepOnly(assessment.Due)
	for _, task := range assessment.Due {
		if active.flights[task.Turn] == nil {
			active.flights[task.Turn] = r.launch(ctx, run, task)
		}
	}
	if run.Status.Phase.Completed() {
		r.forget(name)
	}
	if !assessment.WakeAt.IsZero() {
		r.queue.AddAfter(name, time.Until(assessment.WakeAt))
	}
	return nil
}

func (r *Runner) write(ctx context.Context, run *v1alpha1.AnalysisRun, active *activeRun, assessment rules.Assessment) error {
	ctx, cancel := context.WithTimeout(ctx, syncTimeout)
	defer cancel()
	// Jobs go first: once status has forgotten one, nothing would.
	for _, job := range assessment.ObsoleteJobs {
		if err := r.providers.deleteJob(ctx, run, job); err != nil {
			return err
		}
	}
	if !equality.Semantic.DeepEqual(run.Status, assessment.Status) {
		return r.writeStatus(ctx, run, active, assessment.Status)
	}
	if assessment.Expired {
		return r.ballast.AnalysisRuns(run.Namespace).Delete(ctx, run.Name, *metav1.NewPreconditionDeleteOptions(string(run.UID)))
	}
	return nil
}

// writeStatus fails while it holds a write back, so that no measurement counts as stored, and the queue tries again.
func (r *Runner) writeStatus(ctx context.Context, run *v1alpha1.AnalysisRun, active *activeRun, status v1alpha1.AnalysisRunStatus) error {
	write, err := contest.Update("AnalysisRun", "status", &run.Status, &status)
	if err != nil {
		return err
	}
	if active.writes.Expire(time.Now()); active.writes.Holds(write, time.Now()) {
		return errors.New(active.writes.Problem())
	}
	updated := *run
	updated.Status = status
	written, err := r.ballast.AnalysisRuns(run.Namespace).UpdateStatus(ctx, &updated, metav1.UpdateOptions{})
	if err != nil {
		return err
	}
	// No event follows a write that changes nothing, as when an older CRD drops a field.
	changed := written.ResourceVersion != run.ResourceVersion
	if active.writes.Wrote(write, changed, time.Now()); changed {
		active.replaced = run.ResourceVersion
	}
	return nil
}

func (r *Runner) launch(ctx context.Context, run *v1alpha1.AnalysisRun, task rules.Task) *flight {
	ctx, cancel := context.WithCancel(ctx)
	// Each flight would otherwise keep its own version of the whole run alive.
	run = &v1alpha1.AnalysisRun{ObjectMeta: metav1.ObjectMeta{Namespace: run.Namespace, Name: run.Name, UID: run.UID, OwnerReferences: run.OwnerReferences}}
	f := &flight{cancel: cancel, done: make(chan struct{})}
	r.running.Go(func() {
		f.result = r.providers.measure(ctx, run, task)
		close(f.done)
		r.Changed(cache.MetaObjectToName(run))
	})
	return f
}

func (r *Runner) remember(name cache.ObjectName, uid types.UID) *activeRun {
	r.mu.Lock()
	defer r.mu.Unlock()
	if active := r.active[name]; active == nil || active.uid != uid {
		active.keepOnly(nil)
		r.active[name] = &activeRun{uid: uid, flights: map[rules.Turn]*flight{}}
	}
	return r.active[name]
}

func (r *Runner) forget(name cache.ObjectName) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.active[name].keepOnly(nil)
	delete(r.active, name)
}

func (f *flight) finished() bool {
	select {
	case <-f.done:
		return true
	default:
		return false
	}
}

func (a *activeRun) results() map[rules.Turn]v1alpha1.Measurement {
	results := map[rules.Turn]v1alpha1.Measurement{}
	for turn, f := range a.flights {
		if f.finished() {
			results[turn] = f.result
		}
	}
	return results
}

// stopRunning ends the unfinished measurements and waits for them. Finished ones stay, for a write that must be repeated.
func (a *activeRun) stopRunning() {
	for turn, f := range a.flights {
		if !f.finished() {
			f.cancel()
			<-f.done
			delete(a.flights, turn)
		}
	}
}

func (a *activeRun) keepOnly(due []rules.Task) {
	if a == nil {
		return
	}
	for turn, f := range a.flights {
		if !slices.ContainsFunc(due, func(task rules.Task) bool { return task.Turn == turn }) {
			f.cancel()
			delete(a.flights, turn)
		}
	}
}
