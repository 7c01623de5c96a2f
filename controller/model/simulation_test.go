package model

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"runtime"
	"runtime/debug"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/ballast-rollouts/ballast/core/hook"
	"github.com/ballast-rollouts/ballast/core/kinds"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

var (
	histories = flag.Int("histories", 1000, "how many histories to simulate")
	firstSeed = flag.Uint64("seed", 0, "the first history's seed; with -histories=1 -v its whole transcript is printed")
)

// TestPromisesHoldInRandomHistories runs the controller's pass against slow pods, lagging endpoints and routers,
// stale caches, failed requests, crashes and a restless user. A seed decides everything.
func TestPromisesHoldInRandomHistories(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(2000))
	var next, failures, writes, moments, excused atomic.Int64
	t.Run("histories", func(t *testing.T) {
		for range runtime.GOMAXPROCS(0) {
			t.Run("worker", func(t *testing.T) {
				t.Parallel()
				for i := next.Add(1); i <= int64(*histories) && failures.Load() < 10; i = next.Add(1) {
					seed := *firstSeed + uint64(i-1)
					s, problem := simulate(seed)
					writes.Add(int64(s.writes))
					moments.Add(int64(s.moments))
					excused.Add(int64(s.excusedMoments))
					if *histories == 1 {
						t.Log("\n" + s.transcript())
					}
					if problem != "" {
						failures.Add(1)
						t.Errorf("-seed=%d -histories=1 (%s): %s", seed, s.shape, problem)
					}
				}
			})
		}
	})
	t.Logf("%d histories, %d writes and %d moments checked, %d moments excused by a fault", *histories, writes.Load(), moments.Load(), excused.Load())
}

func TestASeedRepeatsItsHistory(t *testing.T) {
	for seed := range uint64(20) {
		first, _ := simulate(seed)
		if second, _ := simulate(seed); first.transcript() != second.transcript() {
			t.Fatalf("seed %d gave two different histories", seed)
		}
	}
}

// Each part of the cluster is at most this late. Together they stay below the drain of 10 s, as in a working cluster.
const (
	tick       = time.Second
	maxLateBy  = 3
	chaosTicks = 90
)

type simulation struct {
	*Cluster
	*promises
	habits
	rand   *rand.Rand
	router router
	shape  string
	began  time.Time
	writes int
	log    []func() string

	takesOver bool
	// hasFreezes histories have Freezes, and in those that follow there is a leader.
	hasFreezes, follows bool
	images              int
	// trouble is the chance of each fault. Some histories have none, so that every lost request is the controller's.
	trouble        float64
	routerDownTill time.Time
}

type violation string

func simulate(seed uint64) (s *simulation, problem string) {
	s = &simulation{rand: rand.New(rand.NewPCG(seed, 1))}
	defer func() {
		if value := recover(); value != nil {
			if problem = fmt.Sprint(value); !strings.HasPrefix(problem, "P") {
				problem += "\n" + string(debug.Stack())
			}
		}
	}()
	s.newCluster()
	s.watch()
	if *decisionsDir != "" {
		defer s.recordDecisions(seed)()
	}
	s.runChaos()
	s.converge()
	if s.takesOver && s.Rollout().Status.StableRS != v1alpha1.TakenOver {
		s.finishTakeOver()
	}
	if s.Rollout().Finalizers != nil {
		s.deleteRollout()
	}
	return s, ""
}

// watch checks the promises after every write from now on.
func (s *simulation) watch() {
	s.began, s.promises = s.Now, newPromises(s.Cluster)
	s.trace, s.boundsByImage = s.noteDecision, s.changesBounds
	s.afterWrite = func(kind *k8s.Kind, before, after k8s.Object) {
		s.writes++
		routes := s.routesIfWritten(kind)
		s.note(func() string { return describe(kind, before, after, routes) })
		s.checkWrite(kind, before, after)
	}
}

func (s *simulation) startTrouble() {
	s.trouble = pick(s.rand, 0, 0.05, 0.25)
	s.reliable = s.trouble == 0
	slowest := pick(s.rand, 1, 4, 15)
	s.StartDelay = func() time.Duration { return time.Duration(s.rand.IntN(slowest)) * tick }
	if s.Verifies && s.chance(0.5) {
		s.ListingDelay = func() time.Duration { return time.Duration(s.rand.IntN(9)) * tick }
	}
	s.FindsInvalid = hasInvalidLabel
	s.HookFails = func(*hook.Call) bool { return s.chance(2 * s.trouble) }
	s.fate = func(writes bool) fate {
		switch {
		case writes && s.chance(s.trouble):
			return pick(s.rand, fails, fails, losesReply, killsController)
		case !writes && s.chance(s.trouble/5):
			return fails
		}
		return succeeds
	}
}

func (s *simulation) runChaos() {
	if s.chance(0.8) {
		s.Run(time.Minute)
	}
	s.startTrouble()
	type part struct {
		run  func()
		late int
	}
	poll := func() {
		if s.Now.Before(s.routerDownTill) {
			s.excuse()
		} else {
			s.pollRouter()
		}
	}
	var seen int
	passIfWoken := func() {
		if p := s.controller; seen != s.serial || p.retry || (!p.wakeAt.IsZero() && !s.Now.Before(p.wakeAt)) || s.chance(0.05) {
			s.pass()
			seen = s.serial
		}
	}
	deliverSome := func() {
		for _, r := range s.records {
			if len(r.pending) > 0 && s.chance(0.6) {
				r.deliver(1 + s.rand.IntN(3))
				s.serial++
			}
		}
	}
	background := func() {
		s.answerHook()
		s.scrape()
		s.measure(0.3)
	}
	parts := []*part{
		{run: s.syncReplicaSets}, {run: s.syncEndpoints}, {run: s.syncAutoscalers}, {run: poll}, {run: background},
		{run: deliverSome}, {run: passIfWoken}, {run: passIfWoken},
	}
	restlessness := pick(s.rand, 0.05, 0.15, 0.5)
	s.newImage()
	for range chaosTicks {
		s.Now = s.Now.Add(tick)
		s.syncPods()
		if s.chance(restlessness) {
			s.userAction()
		}
		if s.hasFreezes && s.chance(0.15) {
			s.changeFreezes()
		}
		if s.follows && s.chance(0.3) {
			s.moveLeader()
		}
		if s.chance(s.trouble / 3) {
			s.fault()
		}
		if s.chance(0.1) {
			s.promote()
		} else if status := s.Rollout().Status; len(status.PauseConditions) > 0 && status.Command == nil && s.chance(0.1) {
			s.send(v1alpha1.VerbPromote)
		}
		s.rand.Shuffle(len(parts), func(i, j int) { parts[i], parts[j] = parts[j], parts[i] })
		for _, p := range parts {
			if p.late++; p.late >= maxLateBy || s.chance(0.6) {
				p.late = 0
				p.run()
				s.checkMoment()
			}
		}
	}
}

// converge ends all trouble, approves whatever waits, and expects the cluster to end up as the spec says.
func (s *simulation) converge() {
	s.fate, s.StartDelay, s.HookFails, s.ListingDelay, s.MetricsProblem = nil, nil, nil, nil, ""
	clear(s.listedAt)
	s.putTemplates()
	s.thaw()
	if s.Get(kinds.Deployment, "old") != nil && s.Get(kinds.Service, "live") == nil {
		s.PutOldPods(podLabels, 3)
	}
	s.edit("trouble ends", func(r *v1alpha1.Rollout) {
		if r.Spec.Paused = false; s.autoscaled && r.Spec.Autoscaler == nil && *r.Spec.Replicas == 1 {
			r.Spec.Replicas = ptr.To[int32](2)
		}
		if s.mend(&r.Spec); strings.Contains(r.Status.Message, "put spec.takeOver back") {
			r.Spec.TakeOver = liveService()
		}
		if batches := r.Spec.Strategy.Batches; batches != nil {
			batches.BatchPartition = nil
		}
	})
	s.Settle()
	s.checkNoDeadEnd()
	for _, pod := range s.Pods() {
		if !isReady(pod) && pod.DeletionTimestamp == nil {
			s.SetReady(pod, true)
		}
	}
	if s.follows { // it must come to rest behind its leader, too
		s.putLeader("old", s.Rollout().Spec.Template.Labels[v1alpha1.VersionLabel], 50, false)
		s.Run(time.Minute)
	}
	for range 300 {
		next := s.Settle()
		s.checkMoment()
		serial := s.serial
		s.measure(1)
		next = earliest(next, s.nextMeasurement())
		switch status := s.Rollout().Status; {
		case s.serial != serial:
		case s.follows && s.finishLeader():
		case len(status.PauseConditions) > 0 && s.guardsTesters():
			s.failTesters()
		case len(status.PauseConditions) > 0:
			s.promote()
		case strings.Contains(status.Message, "spec.traffic[") || (strings.Contains(status.Message, "another backend protocol") && status.ManualTraffic):
			s.Edit(func(r *v1alpha1.Rollout) { r.Spec.Traffic = nil })
		case strings.Contains(status.Message, "whose pods are not Ballast's yet"):
			s.edit("promote fully", func(r *v1alpha1.Rollout) { r.Status.PromoteFull = true })
		case strings.Contains(status.Message, "no pod to measure"), strings.Contains(status.Message, "until spec.replicas is above 0"):
			s.edit("scale to 2", func(r *v1alpha1.Rollout) { r.Spec.Replicas = ptr.To[int32](2) })
		case strings.Contains(status.Message, "another backend protocol"):
			s.edit("promote fully", func(r *v1alpha1.Rollout) { r.Status.PromoteFull = true })
		case status.ManualTraffic && status.Guard != nil && (status.Guard.Verdict == v1alpha1.GuardPassing || s.replicas == 0) && s.RequestsPerSecond > 0:
			s.RequestsPerSecond = 0 // the guard watches a split that was set by hand for as long as requests come
		case !next.IsZero():
			s.Now = next
		default:
			s.checkEnd()
			return
		}
	}
	panic(violation("P6: no end in sight: " + s.Rollout().Status.Message))
}

// deleteRollout expects the user's objects to be handed back.
func (s *simulation) deleteRollout() {
	s.StartDelay = func() time.Duration { return 3 * tick }
	var before int32
	if workload := s.workload(); workload != nil {
		before = *workload.Spec.Replicas
	}
	s.edit("delete the Rollout", func(r *v1alpha1.Rollout) { r.DeletionTimestamp = &metav1.Time{Time: s.Now} })
	s.Run(5 * tick)
	if status := s.Rollout().Status; strings.Contains(status.Message, "the template that was aborted") {
		require(status.Abort && *s.workload().Spec.Replicas <= before, "P10: the Deployment comes back with the aborted template")
		s.newImage()
		s.Run(5 * tick)
	}
	require(len(s.Rollout().Finalizers) == 0, "P6: the deletion does not end: %s", s.Rollout().Status.Message)
}

func (s *simulation) chance(probability float64) bool {
	return probability >= 1 || s.rand.Float64() < probability
}

func pick[T any](r *rand.Rand, choices ...T) T {
	return choices[r.IntN(len(choices))]
}
