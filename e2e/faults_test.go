package e2e

import (
	"math/rand/v2"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/e2e/sandbox"
)

// rolloutToDisturb is under load and pauses at 50%. Its stable revision shrinks, so a wrong move costs requests.
// Its pods drain for long enough that a busy machine's late EndpointSlices do not.
func (e *env) rolloutToDisturb(modifiers ...string) *rollout {
	e.Helper()
	r := e.rollout(append([]string{shrinkingStable, steps(weight(50), hold), "drainSeconds: 20"}, modifiers...)...)
	r.startLoad()
	return r
}

// release takes v2 to the pause and on to the end.
func (r *rollout) release() {
	r.Helper()
	r.setImage("v2")
	r.waitForPause(1)
	r.finishRelease()
}

func (r *rollout) finishRelease() {
	r.Helper()
	r.promote()
	r.waitForStable("v2")
	r.waitForSizes(sizes{"v2": 2})
	r.expectShares(shares{"v2": 100})
	if sets := r.replicaSets(); len(sets) != 2 {
		r.Errorf("two templates made %d ReplicaSets", len(sets))
	}
}

// onWrite tells of each write on its way to the API server, but for those of leases and events.
func onWrite(proxy *sandbox.FaultProxy, do func()) (undo func()) {
	return proxy.FailWrites(0, func(request sandbox.APIRequest) bool {
		if request.Resource != "leases" && request.Resource != "events" {
			do()
		}
		return false
	})
}

func TestReleaseSurvivesKillsOfTheController(t *testing.T) {
	e := newEnv(t)
	proxy := e.startFaultyController()
	r := e.rolloutToDisturb()

	// Counting writes instead of time lets each life get somewhere, however slow the machine. A promotion
	// takes up to five in one life: two records put back while the routes are unconfirmed, the two new ones, and status.
	var kills, writesLeft atomic.Int32
	writesLeft.Store(1)
	defer onWrite(proxy, func() {
		if writesLeft.Add(-1) == 0 {
			writesLeft.Store(2 + rand.Int32N(6))
			kills.Add(1)
			time.AfterFunc(rand.N(10*time.Millisecond), func() {
				if t.Context().Err() == nil {
					_ = e.controller.Restart() // if it fails, the release does not finish
				}
			})
		}
	})()
	r.release()
	if kills.Load() < 3 {
		e.Errorf("the controller was killed only %d times", kills.Load())
	}
}

// replica is one of two controllers that share a lease.
type replica struct {
	*controller
	*sandbox.FaultProxy
	writes atomic.Int32
}

// startReplicas fails the test if the leader writes after the standby has begun to, until stopComparing.
func (e *env) startReplicas() (leader, standby *replica, stopComparing func()) {
	e.Helper()
	kubeconfig := e.installInNamespace()
	leader, standby = &replica{}, &replica{}
	for _, one := range []*replica{leader, standby} {
		var err error
		one.FaultProxy, err = e.StartFaultProxy(kubeconfig)
		e.must(err)
		onWrite(one.FaultProxy, func() { one.writes.Add(1) })
		one.controller = e.startControllerAs(one.Kubeconfig, e.skippers, "--leader-elect")
	}
	var overlapped atomic.Bool
	undo := onWrite(leader.FaultProxy, func() { overlapped.CompareAndSwap(false, standby.writes.Load() > 0) })
	return leader, standby, func() {
		if undo(); overlapped.Load() {
			e.Error("the first replica wrote after the second had begun")
		}
	}
}

// endlessSteps outlast a lease, so that both replicas always have something to write.
var endlessSteps = steps(slices.Repeat([]string{weight(40), "pause: {duration: 2}", weight(50), "pause: {duration: 2}"}, 30)...)

func TestOnlyTheLeaderWrites(t *testing.T) {
	e := newEnv(t)
	first, second, stopComparing := e.startReplicas()
	r := e.rolloutToDisturb(endlessSteps)
	heal := first.FailWrites(1, func(request sandbox.APIRequest) bool { return request.Resource == "leases" })
	r.setImage("v2")
	e.eventually(func() error {
		return unless(!first.Running() && second.writes.Load() > 0, "the second replica has not taken over from the first")
	})
	stopComparing()
	heal()

	e.must(first.Restart())
	e.must(first.WaitHTTP(e.ctx, first.url+"/readyz"))
	holder := e.leaseHolder()
	e.must(second.Stop())
	if e.leaseHolder() == holder {
		e.Error("a leader that was asked to stop kept its lease")
	}
	r.promoteFull()
	r.waitForStable("v2")
	r.waitForSizes(sizes{"v2": 2})
}

func TestLeaderThatStalledPastItsLeaseWritesNoMore(t *testing.T) {
	e := newEnv(t)
	first, second, stopComparing := e.startReplicas()
	r := e.rolloutToDisturb(endlessSteps)
	e.must(first.Signal(syscall.SIGSTOP))
	r.setImage("v2")
	e.eventually(func() error { return unless(second.writes.Load() > 0, "the second replica has not taken over") })
	e.must(first.Signal(syscall.SIGCONT))
	e.eventually(func() error { return unless(!first.Running(), "the first replica has not ended") })
	stopComparing()

	// A command is about the release that status shows.
	r.waitFor("the release of v2", func(s v1alpha1.RolloutStatus) bool { return s.CurrentPodHash != s.StableRS })
	r.promoteFull()
	r.waitForStable("v2")
}

func TestStoppedControllerFinishesItsPass(t *testing.T) {
	e := newEnv(t)
	proxy := e.startFaultyController()
	r := e.rollout()

	// The signal comes amid the pass that starts the release, whose last write is the status.
	proxy.FailWrites(0, func(request sandbox.APIRequest) bool {
		if request.Verb == "create" && request.Resource == "replicasets" {
			_ = e.controller.Signal(syscall.SIGTERM) // if it fails, the controller does not end
			time.Sleep(time.Second)                  // a slow write, which a hasty exit would not see the end of
		}
		return false
	})
	r.setImage("v2")
	e.eventually(func() error { return unless(!e.controller.Running(), "the controller has not ended") })
	e.must(e.controller.Stop())
	if status := r.get().Status; status.ObservedGeneration != 2 {
		e.Errorf("the pass was cut short, and left %s", summary(status))
	}
}

func (e *env) leaseHolder() string {
	e.Helper()
	lease, err := e.Client.CoordinationV1().Leases(e.namespace).Get(e.ctx, "ballast-"+e.controllerID, metav1.GetOptions{})
	e.must(err)
	return *lease.Spec.HolderIdentity
}

func TestReleaseSurvivesARestartOfTheAPIServer(t *testing.T) {
	e := newEnvOnOwnCluster(t, sandbox.Options{})
	e.ignorePromises()
	e.startController()
	r := e.rolloutToDisturb()
	r.setImage("v2")
	r.waitForWeights(shares{"v1": 50, "v2": 50})
	e.must(e.RestartAPIServer(e.ctx))
	r.waitForPause(1)
	r.finishRelease()
}

func TestReleaseSurvivesFailingWrites(t *testing.T) {
	e := newEnv(t)
	proxy := e.startFaultyController()
	proxy.FailWrites(0.25, nil)
	proxy.LoseReplies(0.1, nil)
	e.rolloutToDisturb(onRouteGroup).release()
}

func TestReleaseSurvivesLateAndExpiredWatches(t *testing.T) {
	e := newEnv(t)
	proxy := e.startFaultyController()
	r := e.rolloutToDisturb()
	proxy.DelayWatches(time.Second)

	// Each expiry takes with it the events that are on their way.
	r.setImage("v2")
	proxy.ExpireWatches()
	r.waitForWeights(shares{"v1": 50, "v2": 50})
	proxy.ExpireWatches()
	r.waitForPause(1)
	r.finishRelease()
}

func TestChildrenDeletedByHandComeBack(t *testing.T) {
	e := newEnv(t)
	skipper := e.startSkipper(sandbox.SkipperOptions{PollInterval: quickPoll})
	e.startController("--interval=1h") // so that only the deletion can bring the pass about
	r := e.rolloutToDisturb("drainSeconds: 120")
	r.setImage("v2")
	r.waitForPause(1)
	canary := r.replicaSet("v2").Name

	// A Skipper that looks in the moment that an object is missing does drop requests. This one looks away.
	skipper.API.Freeze()
	for _, child := range [][2]string{{"ingresses", r.name}, {"services", canary}, {"replicasets", canary}} {
		e.tampering(func() {
			e.delete(child[0], child[1])
			e.eventually(func() error { return unless(slices.Contains(e.names(child[0]), child[1]), "%v is not back", child) })
			e.eventually(func() error { return r.hasEndpoints(canary) })
		})
	}
	skipper.API.Thaw()
	r.waitForWeights(shares{"v1": 50, "v2": 50})
	r.waitForPause(1)
	r.finishRelease()
}

// hasEndpoints checks that the present Service of a revision leads to the pods of its present ReplicaSet.
func (r *rollout) hasEndpoints(name string) error {
	service, err := r.Client.CoreV1().Services(r.namespace).Get(r.ctx, name, metav1.GetOptions{})
	if err != nil {
		return err
	}
	set := r.replicaSet("v2")
	list, err := r.Client.DiscoveryV1().EndpointSlices(r.namespace).List(r.ctx, r.children())
	r.must(err)
	for _, pod := range r.pods("v2") {
		for _, slice := range list.Items {
			for _, endpoint := range slice.Endpoints {
				if ownerOf(&slice) == service.UID && ownerOf(&pod) == set.UID && endpoint.TargetRef.UID == pod.UID && *endpoint.Conditions.Ready {
					return nil
				}
			}
		}
	}
	return unless(false, "%s has no ready endpoint", name)
}

func TestPodsWaitForTheSlowestSkipper(t *testing.T) {
	e := newEnv(t)
	slow := e.startSkipper(sandbox.SkipperOptions{PollInterval: quickPoll})
	other := e.startSkipper(sandbox.SkipperOptions{PollInterval: quickPoll, Algorithm: sandbox.TrafficSegmentPredicate})
	e.startController()
	r := e.rollout(steps(weight(50), hold), "drainSeconds: 20")
	both := r.startLoad()

	// The pause comes only once the slow one has the weights too.
	slow.API.SetLag(3 * time.Second)
	r.setImage("v2")
	r.waitForPause(1)
	r.expectShares(shares{"v1": 50, "v2": 50})
	slow.API.SetLag(0)
	both.stop()

	// A load balancer would take a stopped Skipper out.
	e.skippers = []*sandbox.Skipper{slow}
	r.startLoad()
	other.Stop()
	r.promote()
	r.waitFor("a word about the stopped Skipper", func(s v1alpha1.RolloutStatus) bool {
		return revisionOf(s, "v2").Weight == 100 && strings.Contains(s.Message, other.SupportURL)
	})
	e.consistently(2*time.Second, func() error { return r.hasSizes(sizes{"v1": 2, "v2": 2}) })

	e.must(other.Restart(e.ctx))
	e.skippers = append(e.skippers, other)
	r.waitForStable("v2")
	r.waitForSizes(sizes{"v2": 2})
	r.expectShares(shares{"v2": 100})
}
