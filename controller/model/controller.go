package model

import (
	"context"
	"maps"
	"math"
	"reflect"
	"slices"
	"time"

	appsv1 "k8s.io/api/apps/v1"

	"github.com/ballast-rollouts/ballast/controller/internal/fleet"
	"github.com/ballast-rollouts/ballast/controller/internal/pass"
	"github.com/ballast-rollouts/ballast/core/compare"
	"github.com/ballast-rollouts/ballast/core/event"
	"github.com/ballast-rollouts/ballast/core/hook"
	"github.com/ballast-rollouts/ballast/core/kinds"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic"
)

const hookRetry = 5 * time.Second

// controller is what the controller's process holds, and loses when it is killed. It implements pass.Background.
type controller struct {
	c      *Cluster
	memory *pass.Memory
	wakeAt time.Time
	// retry says that the queue would bring another pass, with nothing else happening.
	retry bool

	awaited   *traffic.Plan
	notBefore time.Time
	verdict   fleet.Verdict
	trials    []fleet.Trial
	tried     map[string]fleet.Verdict

	call     *hook.Call
	result   *hook.Result
	calledAt time.Time

	watch     *compare.Watch
	evidence  compare.Evidence
	scrapedAt time.Time
}

// restartController begins with fresh caches, as a new leader does.
func (c *Cluster) restartController() {
	c.deliverAll()
	c.controller = &controller{c: c, memory: pass.NewMemory(c.Rollout()), retry: true, tried: map[string]fleet.Verdict{}}
}

func (c *Cluster) pass() {
	cluster, p := &api{c: c}, c.controller
	p.wakeAt = time.Time{}
	again, err := pass.Pass{Cluster: cluster, Background: p, Options: c.Options, Memory: p.memory, Trace: c.trace}.Run(context.Background())
	if p.retry = again || err != nil; cluster.killed {
		c.restartController()
	}
}

// nextEvent is when a timer is due, a hook is tried again, or the guard gets evidence that it waits for.
func (p *controller) nextEvent() time.Time {
	next := p.wakeAt
	if p.call != nil && p.result != nil && p.result.Error != "" {
		next = earliest(next, p.calledAt.Add(hookRetry))
	}
	if p.watch != nil && p.GuardReport().Seeing && p.c.splitRate(p.watch.Canary)+p.c.headerRate(p.watch.Canary) > 0 && p.c.splitRate(p.watch.Stable) > 0 {
		if standing := p.watch.Standing(*p.GuardReport()); standing != compare.NoWorse && standing != compare.Worse {
			next = earliest(next, p.scrapedAt.Add(5*time.Second))
		}
	}
	return next
}

func (p *controller) Now() time.Time      { return p.c.Now }
func (p *controller) WakeAt(at time.Time) { p.wakeAt = earliest(p.wakeAt, at) }

func (p *controller) Record(_ *v1alpha1.Rollout, events []event.Event, notifications []event.Notification) {
	p.c.Events = append(p.c.Events, events...)
	p.c.Notifications = append(p.c.Notifications, notifications...)
}

func (p *controller) Measure(*v1alpha1.AnalysisRun) {}

func (p *controller) Serves([]string)                         {}
func (p *controller) Neighbours([]string) []*v1alpha1.Rollout { return nil }

func (p *controller) KnowsSkippers() bool { return p.c.Verifies }
func (p *controller) ForgetSkippers()     { p.awaited, p.verdict = nil, fleet.Verdict{} }

func (p *controller) AskSkippers(plan *traffic.Plan, notBefore time.Time, _ []fleet.Check) {
	if !reflect.DeepEqual(p.awaited, plan) {
		p.awaited, p.verdict = plan, fleet.Verdict{}
	}
	p.notBefore = notBefore
}

func (p *controller) SkippersSay() fleet.Verdict { return p.verdict }

// confirm answers for a router that has just read the route objects.
func (p *controller) confirm() {
	if p.awaited != nil && (p.verdict.Confirmed == nil || p.verdict.ReadAt.Before(p.notBefore)) && maps.Equal(p.awaited.Split(), p.c.served.Split) {
		p.verdict = fleet.Verdict{Passed: true, Confirmed: p.awaited, ReadAt: p.c.Now}
		p.c.serial++
	}
}

func (p *controller) CallHook(call *hook.Call) { p.call = call }
func (p *controller) HookResult() *hook.Result { return p.result }

func (c *Cluster) answerHook() {
	p := c.controller
	if p.call == nil || (p.result != nil && p.result.ID == p.call.ID && (p.result.Error == "" || c.Now.Sub(p.calledAt) < hookRetry)) {
		return
	}
	if p.result, p.calledAt = (&hook.Result{ID: p.call.ID}), c.Now; c.HookFails != nil && c.HookFails(p.call) {
		p.result.Error = "status 500 is above 202"
	}
	c.serial++
}

func (p *controller) WatchGuard(watch *compare.Watch, _ ...string) {
	if watch != nil && (p.watch == nil || p.watch.Attempt != watch.Attempt) {
		p.evidence, p.scrapedAt = compare.Resume(watch.Recorded), p.c.Now
		p.c.serial++
	}
	p.watch = watch
}

func (p *controller) GuardReport() *compare.Report {
	if p.watch == nil {
		return nil
	}
	seeing := p.c.Verifies && p.c.MetricsProblem == "" && p.watch.Compares()
	return &compare.Report{Attempt: p.watch.Attempt, Summary: p.evidence.Summary, Seeing: seeing, Problem: p.c.MetricsProblem}
}

// splitRate and headerRate are the requests a second that a Service gets by its weight, and by header.
func (c *Cluster) splitRate(service string) float64 {
	return float64(c.RequestsPerSecond) * c.served.weightOf(service).Percent() / 100
}

func (c *Cluster) headerRate(service string) float64 {
	if !slices.Contains(c.served.byHeader, service) {
		return 0
	}
	return float64(c.HeaderRequestsPerSecond)
}

// scrape gives the guard what both sides have answered since the last time, at the weights that the router has now.
func (c *Cluster) scrape() {
	p := c.controller
	if p.watch == nil || !p.GuardReport().Seeing || !c.Now.After(p.scrapedAt) {
		return
	}
	seconds, before := c.Now.Sub(p.scrapedAt).Seconds(), p.watch.Standing(*p.GuardReport())
	answers := func(service string, rate func(string) float64) (sample compare.Sample) {
		sample.Requests = int64(math.Ceil(rate(service) * seconds))
		set := get[*appsv1.ReplicaSet](c, kinds.ReplicaSet, service)
		if c.Failing != nil && set != nil && c.Failing(set.Spec.Template.Spec.Containers[0].Image) {
			sample.Errors = sample.Requests
		}
		sample.Seconds = 0.01 * float64(sample.Successes())
		return sample
	}
	p.evidence.Observe(compare.Interval{
		Canary: answers(p.watch.Canary, c.splitRate), Stable: answers(p.watch.Stable, c.splitRate), Seconds: seconds,
		ByHeader: answers(p.watch.Canary, c.headerRate).Totals, HeaderOnly: c.served.weightOf(p.watch.Canary) == 0,
	}, p.watch.Limits)
	if p.scrapedAt = c.Now; p.watch.Standing(*p.GuardReport()) != before {
		c.serial++
	}
}

// Answer adds good answers on both sides to the guard's evidence, with no time passing. It reports whether the guard lacked any.
func (c *Cluster) Answer(requests int64) bool {
	p := c.controller
	if p.watch == nil || p.watch.HeaderOnly || p.watch.Standing(*p.GuardReport()) != compare.ShortOfRequests {
		return false
	}
	p.evidence.Canary.Requests += requests
	p.evidence.Stable.Requests += requests
	return true
}
