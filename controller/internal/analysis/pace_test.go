package analysis

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

const (
	// anyReply suits every provider, and a token's URL.
	anyReply  = `{"access_token": "t0ken", "status": "success", "data": {"resultType": "scalar", "result": [1, "1"]}}`
	quickWeb  = `provider: {web: {url: "http://quick.test"}}`
	oauth2Web = `provider: {web: {url: "http://quick.test", authentication: {oauth2: {tokenUrl: "http://quick.test", clientId: me, clientSecret: s3cret}}}}`
)

func start(ctx context.Context, t *testing.T, p *providers, rollout, fields string) <-chan v1alpha1.Measurement {
	task, result := taskOf(t, fields), make(chan v1alpha1.Measurement, 1)
	go func() { result <- p.measure(ctx, runOf(rollout), task) }()
	synctest.Wait()
	return result
}

// stalled is a body that never ends.
type stalled struct{ ctx context.Context }

func (s stalled) Read([]byte) (int, error) {
	<-s.ctx.Done()
	return 0, s.ctx.Err()
}

func TestSlowRepliesAreLimitedAndHoldUpNoOtherRollout(t *testing.T) {
	for _, c := range []struct {
		rollouts, requests int
		othersPass         bool
	}{{1, 8, true}, {10, 42, true}, {31, 63, true}, {70, 64, false}} {
		synctest.Test(t, func(t *testing.T) {
			var requests atomic.Int32
			p := providersWith(func(r *http.Request) (io.Reader, error) {
				if r.URL.Host == "quick.test" {
					return strings.NewReader(anyReply), nil
				}
				requests.Add(1)
				return stalled{r.Context()}, nil
			})
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			for i := range c.rollouts * 10 {
				start(ctx, t, p, fmt.Sprint(i/10), `provider: {web: {url: "http://slow.test"}}`)
			}
			if got := int(requests.Load()); got != c.requests {
				t.Errorf("%d Rollouts have %d requests open, want %d", c.rollouts, got, c.requests)
			}
			other := start(ctx, t, p, "other", quickWeb)
			if passed := len(other) == 1; passed != c.othersPass {
				t.Errorf("beside %d slow Rollouts, another is measured at once: %t", c.rollouts, passed)
			}
			expect(t, "the other Rollout", <-other, "Successful")

			cancel()
			synctest.Wait()
			for _, g := range []*gate{p.requests, p.work} {
				if len(g.total)+len(g.further)+len(g.shares) > 0 {
					t.Errorf("%d places, %d further ones and %d shares are left", len(g.total), len(g.further), len(g.shares))
				}
			}
		})
	}
}

func TestNoReplyIsDecodedWithoutAPlaceAndWaitingIsNoError(t *testing.T) {
	for _, fields := range []string{quickWeb, oauth2Web, `provider: {prometheus: {address: "http://quick.test", query: up}}`} {
		synctest.Test(t, func(t *testing.T) {
			var requests atomic.Int32
			p := providersWith(func(*http.Request) (io.Reader, error) {
				requests.Add(1)
				return strings.NewReader(anyReply), nil
			})
			occupy := func(rollout string) func() {
				leave, err := p.work.enter(t.Context(), ownerOf(runOf(rollout)))
				if err != nil {
					t.Fatal(err)
				}
				return leave
			}
			leaveFirst := occupy("first")
			backlog := start(t.Context(), t, p, "first", fields)
			expect(t, "beside one busy Rollout", <-start(t.Context(), t, p, "other", fields), "Successful")

			leaveSecond := occupy("second")
			requests.Store(0)
			other := start(t.Context(), t, p, "other", fields)
			time.Sleep(time.Hour)
			// A second request would show that the token has been decoded.
			if len(backlog)+len(other) > 0 || requests.Load() != 1 {
				t.Errorf("%s: without a place, %d measurements ended and %d requests were made", fields, len(backlog)+len(other), requests.Load())
			}
			leaveFirst()
			leaveSecond()
			expect(t, fields, <-backlog, "Successful")
			expect(t, fields, <-other, "Successful")
		})
	}
}

func TestTheTimeoutCoversAllRequestsOfAMeasurement(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := providersWith(func(r *http.Request) (io.Reader, error) {
			select {
			case <-time.After(6 * time.Second):
				return strings.NewReader(anyReply), nil
			case <-r.Context().Done():
				return nil, r.Context().Err()
			}
		})
		expect(t, "one request", <-start(t.Context(), t, p, "a", quickWeb), "Successful")
		expect(t, "two requests", <-start(t.Context(), t, p, "a", oauth2Web), "Error : no answer within 10s")
	})
}
