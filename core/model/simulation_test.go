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

	"github.com/ballast-rollouts/ballast/core/spec"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

var (
	histories = flag.Int("histories", 1000, "how many histories to simulate")
	firstSeed = flag.Uint64("seed", 0, "the first history's seed; with -histories=1 -v its whole transcript is printed")
)

// TestPromisesHoldInRandomHistories runs core against slow pods, lagging endpoints and routers, stale
// caches, failed writes, crashes and a restless user. A seed decides everything.
func TestPromisesHoldInRandomHistories(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(1000))
	var next, failures, writes, switches atomic.Int64
	t.Run("histories", func(t *testing.T) {
		for range runtime.GOMAXPROCS(0) {
			t.Run("worker", func(t *testing.T) {
				t.Parallel()
				for i := next.Add(1); i <= int64(*histories) && failures.Load() < 5; i = next.Add(1) {
					seed := *firstSeed + uint64(i-1)
					s, problem := simulate(seed)
					writes.Add(int64(s.writes))
					switches.Add(int64(len(s.Rollout().Status.History)))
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
	t.Logf("%d histories, %d writes checked, %d traffic switches in their status", *histories, writes.Load(), switches.Load())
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
	rand   *rand.Rand
	shape  string
	began  time.Time
	writes int
	log    []func() string

	images int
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
	if *decisionsDir != "" {
		defer s.recordDecisions(seed)()
	}
	s.setUp()
	s.runChaos()
	s.converge()
	return s, ""
}

func (s *simulation) setUp() {
	s.began, s.promises = s.Now, newPromises(s.Cluster)
	s.trouble = pick(s.rand, 0, 0.05, 0.25)
	s.afterWrite = func(kind *k8s.Kind, before, after any) {
		s.writes++
		s.note(func() string { return describe(kind, before, after) })
		s.checkWrite(kind, before, after)
	}
	if s.chance(0.8) {
		s.Run(time.Minute)
	}
	slowest := pick(s.rand, 1, 4, 15)
	s.StartDelay = func() time.Duration { return time.Duration(s.rand.IntN(slowest)) * tick }
	s.fate = func() fate {
		if s.chance(s.trouble) {
			return pick(s.rand, fails, fails, losesReply, killsController)
		}
		return succeeds
	}
}

func (s *simulation) runChaos() {
	type part struct {
		run  func()
		late int
	}
	poll := func() {
		if !s.Now.Before(s.routerDownTill) {
			s.pollRouter()
		}
	}
	var wakeAt time.Time
	var seen int
	passIfWoken := func() {
		if seen != s.serial || (!wakeAt.IsZero() && !s.Now.Before(wakeAt)) || s.chance(0.1) {
			seen = s.serial
			wakeAt = s.pass().WakeAt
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
	parts := []*part{
		{run: s.syncReplicaSets}, {run: s.syncEndpoints}, {run: s.syncAutoscalers}, {run: poll},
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
		if s.chance(s.trouble / 3) {
			s.fault()
		}
		if s.chance(0.15) {
			s.promote()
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
	s.fate, s.StartDelay = nil, nil
	s.say("trouble ends")
	s.Edit(func(r *v1alpha1.Rollout) {
		r.Spec.Paused = false
		if batches := r.Spec.Strategy.Batches; batches != nil {
			batches.BatchPartition = nil
		}
		if len(spec.Validate(r, s.Options)) > 0 {
			r.Spec.Selector.MatchLabels["app"] = "shop"
		}
	})
	s.Settle()
	s.checkNoDeadEnd()
	for _, pod := range s.Pods() {
		if !isReady(pod) && pod.DeletionTimestamp == nil {
			s.SetReady(pod, true)
		}
	}
	for range 200 {
		next := s.Settle()
		s.checkMoment()
		switch status := s.Rollout().Status; {
		case len(status.PauseConditions) > 0:
			s.promote()
		case strings.Contains(status.Message, "no such revision"):
			s.Edit(func(r *v1alpha1.Rollout) { r.Spec.Traffic = nil })
		case !next.IsZero():
			s.Now = next
		default:
			s.checkEnd()
			return
		}
	}
	panic(violation("P6: no end in sight: " + s.Rollout().Status.Message))
}

func (s *simulation) chance(probability float64) bool {
	return s.rand.Float64() < probability
}

func pick[T any](r *rand.Rand, choices ...T) T {
	return choices[r.IntN(len(choices))]
}

func (s *simulation) note(line func() string) {
	at := s.Now.Sub(s.began)
	s.log = append(s.log, func() string { return fmt.Sprintf("%6s %s", at, line()) })
}

func (s *simulation) say(format string, args ...any) {
	s.note(func() string { return "== " + fmt.Sprintf(format, args...) })
}

func (s *simulation) transcript() string {
	lines := make([]string, len(s.log))
	for i, line := range s.log {
		lines[i] = line()
	}
	return strings.Join(lines, "\n")
}
