package fleet

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"github.com/ballast-rollouts/ballast/traffic"
	"github.com/ballast-rollouts/ballast/traffic/skipper"
)

func TestASkipperInTroubleIsNamedAndDelaysOnlyItsOwnAnswer(t *testing.T) {
	for want, trouble := range map[string]func(http.ResponseWriter, <-chan struct{}){
		"got status 503":   func(w http.ResponseWriter, _ <-chan struct{}) { w.WriteHeader(http.StatusServiceUnavailable) },
		"has not answered": func(_ http.ResponseWriter, mended <-chan struct{}) { <-mended },
	} {
		t.Run(want, func(t *testing.T) {
			t.Parallel()
			good, behind, mended := newFakeSkipper(t), newFakeSkipper(t), make(chan struct{})
			var tries atomic.Int32
			bad := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				select {
				case <-mended:
					behind.ServeHTTP(w, r)
				default:
					tries.Add(1)
					trouble(w, mended)
				}
			}))
			t.Cleanup(bad.Close)
			c := NewConfirmer(newFleet(good.URL, bad.URL), func(types.NamespacedName) {})
			runInBackground(t, c.Run)

			c.Await(shop, &traffic.Plan{}, time.Time{}, served)
			eventually(t, "it is named", func() bool {
				pending := c.Verdict(shop).Pending
				return strings.Contains(pending, bad.URL) && strings.Contains(pending, want)
			})
			if want == "got status 503" {
				eventually(t, "it is tried again", func() bool { return tries.Load() > 1 })
				if rest := c.backoff.Get(bad.URL); rest < 2*pollInterval {
					t.Errorf("it rests for %s", rest)
				}
			}
			eventually(t, "the other one has been read", func() bool { return good.routeReads.Load() > 0 })
			if reads := good.routeReads.Load(); reads != 1 {
				t.Errorf("the Skipper that has answered was read %d times", reads)
			}
			close(mended)
			eventually(t, "the plan is confirmed", func() bool { return c.Verdict(shop).Passed })
		})
	}
}

func TestAVerdictSumsUpTheSkippersThatThereAreNow(t *testing.T) {
	now := time.Now()
	lags, dead := errors.New("lags"), unreadError{errors.New("dead")}
	type read struct {
		problem error
		age     time.Duration
	}
	for name, c := range map[string]struct {
		reads   map[string]read
		pending string
		passed  bool
	}{
		"all show it":                   {reads: map[string]read{"a": {age: time.Second}, "b": {}, "c": {}}, passed: true},
		"one has yet to answer":         {reads: map[string]read{"a": {}, "b": {}}},
		"one that has gone lagged":      {reads: map[string]read{"a": {age: time.Second}, "b": {}, "c": {}, "gone": {problem: lags}}, passed: true},
		"one lags":                      {reads: map[string]read{"b": {problem: lags}}, pending: "lags"},
		"the dead come before the slow": {reads: map[string]read{"a": {problem: lags}, "b": {problem: dead}, "c": {problem: dead}}, pending: "dead (2 of 3 Skippers cannot be read)"},
		"one answered long ago":         {reads: map[string]read{"a": {age: time.Minute}, "b": {}, "c": {}}},
	} {
		a := newAwaited(shop, &traffic.Plan{})
		for address, r := range c.reads {
			a.record(address, skipper.Head{}, r.problem, now.Add(-r.age))
		}
		a.ask(newFleet("a", "b", "c").newCensus(t.Context()).of(""))
		if a.conclude(); a.verdict.Passed != c.passed || a.verdict.Pending != c.pending || (c.passed && !a.verdict.ReadAt.Equal(now.Add(-time.Second))) {
			t.Errorf("%s: got %+v", name, a.verdict)
		}
		if _, due := a.dueAt("a"); name == "one answered long ago" && !due {
			t.Errorf("%s, and is not read again", name)
		}
	}
}

func TestAnUnchangedHeadSparesOnlyReadsThatWouldProbablyFailAgain(t *testing.T) {
	large, lags := skipper.Head{Routes: 20_000, Timestamp: "1"}, errors.New("lags")
	for name, c := range map[string]struct {
		problem error
		then    skipper.Head
		age     time.Duration
		read    bool
	}{
		"it has just failed":                 {problem: lags, then: large, age: -time.Hour},
		"a table of the same second may not": {problem: lags, then: large, age: sameHeadFor, read: true},
		"another table":                      {problem: lags, then: skipper.Head{Routes: 20_000, Timestamp: "0"}, age: -time.Hour, read: true},
		"a second confirmation":              {then: large, age: -time.Hour, read: true},
	} {
		a := newAwaited(shop, nil)
		a.record("one", c.then, c.problem, time.Now().Add(-c.age))
		if worth, _ := NewConfirmer(nil, nil).worthReading("one", large, []*awaited{a}); (len(worth) > 0) != c.read {
			t.Errorf("%s: want it read: %t", name, c.read)
		}
	}
}
