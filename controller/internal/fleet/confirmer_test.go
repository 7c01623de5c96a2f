package fleet

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/ballast-rollouts/ballast/traffic"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
	"github.com/ballast-rollouts/ballast/traffic/skipper"
)

// ofOneSkipper returns a request, and a function that gives it its Skipper's answer and reports whether that wakes the Rollout.
func ofOneSkipper() (*awaited, func(problem error, readAt time.Time) bool) {
	a := newAwaited(shop, &traffic.Plan{})
	a.ask(members{addresses: []string{"one"}, fleets: map[string][]string{"one": {""}}})
	return a, func(problem error, readAt time.Time) bool {
		a.record("one", skipper.Head{}, problem, readAt)
		return a.conclude()
	}
}

func TestOnlyARouteThatStaysMissingCountsAsDropped(t *testing.T) {
	a, record := ofOneSkipper()
	now, missing := time.Now(), fmt.Errorf("%w the route", skipper.ErrMissing)
	late := now.Add(dropPatience)
	record(missing, now)
	if record(missing, late.Add(-time.Second)); a.verdict.Pending != "does not show the route yet" || a.verdict.Dropped != "" {
		t.Errorf("during Skipper's poll: got %+v", a.verdict)
	}
	if record(missing, late); a.verdict.Pending != "" || !strings.Contains(a.verdict.Dropped, "requests may be failing") {
		t.Errorf("after several polls: got %+v", a.verdict)
	}
	if record(errors.New("shows old weights"), late); a.verdict != (Verdict{Pending: "shows old weights", ReadAt: late}) {
		t.Errorf("with a Skipper that lags: got %+v", a.verdict)
	}
}

var served = Check{Verify: func(*skipper.Table) error { return nil }}

// confirming runs a Confirmer on one Skipper. nextVerdict waits until a Rollout is woken, and returns its verdict.
func confirming(t *testing.T) (c *Confirmer, f *fakeSkipper, nextVerdict func() Verdict) {
	f = newFakeSkipper(t)
	woken := make(chan types.NamespacedName, 10)
	c = NewConfirmer(newFleet(f.URL), func(rollout types.NamespacedName) { woken <- rollout })
	runInBackground(t, c.Run)
	return c, f, func() Verdict {
		t.Helper()
		eventually(t, "a Rollout is woken", func() bool { return len(woken) > 0 })
		return c.Verdict(<-woken)
	}
}

func TestAConfirmationFromBeforeNotBeforeIsReadAgain(t *testing.T) {
	c, f, nextVerdict := confirming(t)
	plan, asked := &traffic.Plan{Name: "shop"}, time.Now()
	c.Await(shop, plan, time.Time{}, served)
	first := nextVerdict()
	if first.Confirmed != plan || first.ReadAt.Before(asked) {
		t.Fatalf("asked at %v, got %+v", asked, first)
	}
	if c.Await(shop, plan, first.ReadAt, served); c.Verdict(shop) != first {
		t.Errorf("a read that began at notBefore should count, got %+v", c.Verdict(shop))
	}

	notBefore := time.Now().Add(3 * pollInterval)
	c.Await(shop, plan, notBefore, served)
	if got := c.Verdict(shop); got != first && got.ReadAt.Before(notBefore) {
		t.Errorf("before the second read: got %+v, want the first verdict", got)
	}
	second := nextVerdict()
	if second.Confirmed != plan || second.ReadAt.Before(notBefore) || f.routeReads.Load() != 2 {
		t.Errorf("got %+v after %d reads, want the plan from the second, not before %v", second, f.routeReads.Load(), notBefore)
	}
}

func TestAReadUnderWayDoesNotMeetALaterNotBefore(t *testing.T) {
	now := time.Now()
	a, record := ofOneSkipper()
	a.notBefore = now
	record(skipper.ErrMissing, now.Add(-time.Hour))
	record(nil, now.Add(-time.Minute))
	if record(nil, now.Add(-time.Millisecond)) || a.fresh() != (Verdict{}) {
		t.Errorf("got %+v, want no verdict and no wake", a.fresh())
	}
	if !record(skipper.ErrMissing, now) || a.fresh().Pending == "" {
		t.Errorf("a route that is missing after a confirmation should get new patience, got %+v", a.fresh())
	}
	if later := now.Add(time.Second); record(skipper.ErrMissing, later) || !a.fresh().ReadAt.Equal(later) {
		t.Errorf("the same answer should move ReadAt and wake nobody, got %+v", a.fresh())
	}
}

func TestAPanicCostsOneCheckAndShowsAsItsError(t *testing.T) {
	c, _, nextVerdict := confirming(t)
	c.Await(shop, &traffic.Plan{}, time.Time{}, Check{Verify: func(*skipper.Table) error { panic("boom") }})
	if got := nextVerdict(); got.Confirmed != nil || !strings.Contains(got.Pending, "panic: boom") {
		t.Errorf("got %+v, want the panic", got)
	}
	c.Await(cart, &traffic.Plan{}, time.Time{}, served)
	if got := nextVerdict(); got.Confirmed == nil {
		t.Errorf("the other Rollout got %+v", got)
	}
}

func TestATrialKeepsItsVerdictUntilItIsDropped(t *testing.T) {
	c, f, _ := confirming(t)
	trial := skipper.Trial{Kind: &k8s.Kind{Name: "Ingress"}, Objects: []k8s.Object{&networkingv1.Ingress{}}}
	c.Try(shop, []Trial{{Trial: trial}})
	eventually(t, "the trial passes", func() bool { return c.TrialVerdicts(shop)[trial.Name()].Passed })
	if c.Try(shop, []Trial{{Trial: trial}}); !c.TrialVerdicts(shop)[trial.Name()].Passed || f.routeReads.Load() != 1 {
		t.Errorf("asked again, got %+v after %d reads", c.TrialVerdicts(shop), f.routeReads.Load())
	}
	if c.Try(shop, nil); len(c.TrialVerdicts(shop)) > 0 {
		t.Errorf("got %+v for no trial", c.TrialVerdicts(shop))
	}
}

func TestARefusedTrialIsReadAgainOnlyNowAndThen(t *testing.T) {
	c, now := NewConfirmer(newFleet("one"), func(types.NamespacedName) {}), time.Now()
	a, record := ofOneSkipper()
	c.trials[shop] = map[string]*awaited{"twin": a}
	record(&skipper.RefusedError{TrialRoute: skipper.TrialRoute{Field: field.NewPath("spec")}}, now)
	if due, next := c.due(t.Context(), now.Add(time.Second)); a.verdict.Refused != "spec" || len(due) > 0 || !next.Equal(now.Add(refusalRecheck)) {
		t.Errorf("got %+v, with %d due and the next at %v", a.verdict, len(due), next)
	}
}
