package fleet

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"k8s.io/apimachinery/pkg/types"
)

// crowd is many Skippers in memory, so that their time can be synctest's.
type crowd struct {
	guard *Guard

	mu      sync.Mutex
	scrapes map[string]int
}

// newCrowd starts a guard that watches shop. answer is given a Skipper's number before each scrape, and may fail it.
func newCrowd(t *testing.T, size int, answer func(i int, f *fakeSkipper) error) *crowd {
	c := &crowd{scrapes: map[string]int{}}
	var urls []string
	skippers, numbers := map[string]*fakeSkipper{}, map[string]int{}
	for i := range size {
		host := fmt.Sprint("skipper-", i)
		skippers[host], numbers[host] = &fakeSkipper{services: []string{"old", "new"}}, i
		skippers[host].restart()
		urls = append(urls, "http://"+host)
	}
	fleet := newFleet(urls...)
	fleet.client.Transport = roundTripper(func(r *http.Request) (*http.Response, error) {
		if r.URL.Path == "/metrics" {
			c.mu.Lock()
			c.scrapes[r.URL.Host]++
			c.mu.Unlock()
			if err := answer(numbers[r.URL.Host], skippers[r.URL.Host]); err != nil {
				return nil, err
			}
		}
		recorder := httptest.NewRecorder()
		skippers[r.URL.Host].ServeHTTP(recorder, r)
		return recorder.Result(), nil
	})
	c.guard = NewGuard(fleet, func(types.NamespacedName) {})
	c.guard.Watch(shop, "uid", comparison())
	ctx, stop := context.WithCancel(t.Context())
	var running sync.WaitGroup
	running.Go(func() { c.guard.Run(ctx) })
	t.Cleanup(func() { stop(); running.Wait() })
	return c
}

func (c *crowd) after(duration time.Duration) (skippers, scrapes int) {
	time.Sleep(duration)
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, count := range c.scrapes {
		scrapes += count
	}
	return len(c.scrapes), scrapes
}

func serve(f *fakeSkipper, canaryCode int) {
	f.answer(shop, 0, 200, 9)
	f.answer(shop, 1, canaryCode, 1)
}

func TestTheGuardScrapesAPanelAtABoundedRate(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := newCrowd(t, 100, func(_ int, f *fakeSkipper) error { serve(f, 200); return nil })
		if skippers, scrapes := c.after(time.Minute); skippers != panelSize || scrapes > 61*scrapeRate {
			t.Errorf("a minute has %d scrapes of %d Skippers", scrapes, skippers)
		}
		if skippers, scrapes := c.after(14 * time.Minute); skippers != 100 || scrapes > 901*scrapeRate {
			t.Errorf("15 minutes have %d scrapes of %d Skippers", scrapes, skippers)
		}
		if report := c.guard.Report(shop, "uid"); report.Canary.Requests < 3000 || report.Problem != "" {
			t.Errorf("got %+v", report)
		}
	})
}

func TestThePanelFindsTheSkippersThatTell(t *testing.T) {
	for name, others := range map[string]error{"the others get no request": nil, "the others are down": io.ErrUnexpectedEOF} {
		synctest.Test(t, func(t *testing.T) {
			c := newCrowd(t, 100, func(i int, f *fakeSkipper) error {
				if i != 77 {
					return others
				}
				serve(f, 500)
				return nil
			})
			if _, scrapes := c.after(4 * time.Minute); !c.guard.Report(shop, "uid").Scores.Worse() || scrapes > 241*scrapeRate {
				t.Errorf("%s: after %d scrapes the report is %+v", name, scrapes, c.guard.Report(shop, "uid"))
			}
		})
	}
}

func TestASkipperThatCannotBeScrapedRestsLongerEachTimeAndStaysNamed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := newCrowd(t, 1, func(int, *fakeSkipper) error { return errNoMetric })
		for range 300 {
			if c.after(time.Second + time.Millisecond); !strings.Contains(c.guard.Report(shop, "uid").Problem, "skipper-0") {
				t.Fatalf("got %+v", c.guard.Report(shop, "uid"))
			}
		}
		if _, scrapes := c.after(0); scrapes > 15 || scrapes < 10 {
			t.Errorf("5 minutes have %d scrapes", scrapes)
		}
	})
}
