package e2e

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/ballast-rollouts/ballast/core/event"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/e2e/sandbox"
)

const (
	testSigningKey = "whsec_dGhlIGtleSBvZiB0aGUgdGVzdCdzIG93biB3ZWJob29r"
	addressToken   = "s3cr3t-path"
)

// inbox is a receiver. While down is set it answers 503.
type inbox struct {
	*env
	address string
	down    atomic.Bool

	mu     sync.Mutex
	bodies []string
}

func (e *env) newInbox() *inbox {
	in := &inbox{env: e}
	verifier, err := standardwebhooks.NewWebhook(testSigningKey)
	e.must(err)
	in.address = e.serveHTTP(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		if in.down.Load() {
			http.Error(w, r.URL.Path, http.StatusServiceUnavailable)
			return
		}
		if strings.Contains(string(body), `"data":`) && verifier.Verify(body, r.Header) != nil {
			e.Errorf("%s has a wrong signature: %v", body, r.Header)
		}
		in.mu.Lock()
		defer in.mu.Unlock()
		in.bodies = append(in.bodies, string(body))
	})
	return in
}

func (in *inbox) inSecret(name string) *inbox {
	in.apply(fmt.Sprintf("apiVersion: v1\nkind: Secret\nmetadata: {name: %s}\nstringData: {url: %q, signingKey: %s}", name, in.address+"/"+addressToken, testSigningKey))
	return in
}

// expect waits until it has just these messages, each given by a pattern, and returns the last.
func (in *inbox) expect(patterns ...string) string {
	in.Helper()
	var bodies []string
	in.eventually(func() error {
		in.mu.Lock()
		defer in.mu.Unlock()
		bodies = slices.Clone(in.bodies)
		return unless(len(bodies) >= len(patterns), "want %q, got %q", patterns, bodies)
	})
	if !slices.EqualFunc(bodies, patterns, func(body, pattern string) bool { return regexp.MustCompile(pattern).MatchString(body) }) {
		in.Fatalf("want %q, got:\n%s", patterns, strings.Join(bodies, "\n"))
	}
	return bodies[len(bodies)-1]
}

func (e *env) waitForMetric(pattern string) {
	e.Helper()
	e.eventually(func() error {
		return unless(regexp.MustCompile(pattern).MatchString(e.fetch(e.controller.url+"/metrics")), "no metric matches %s", pattern)
	})
}

func TestReceiversAreToldOnceAcrossRestartsAndARestore(t *testing.T) {
	e := newEnv(t)
	e.startController()
	slack, teams, hook := e.newInbox().inSecret("team-slack"), e.newInbox().inSecret("oncall-teams"), e.newInbox().inSecret("release-log")
	r := e.rolloutFromExample("notifications.yaml", quick)
	const started, waiting = "has started", "waiting for a person.*at 75%.*at 25%"

	r.setImage("v2")
	slack.expect(started, waiting)
	teams.expect(waiting)
	e.must(e.controller.Restart())
	e.cli("promote shop")
	r.waitForStable("v2")
	hook.expect("Promoted")

	r.setImage("v3")
	r.waitForPause(1)
	r.change("selector: {matchLabels: {app: typo}}")
	r.waitForMessage("invalid spec")
	e.cli("abort shop --reason=<!channel>")
	var aborted event.Notification
	body := hook.expect("Promoted", "Aborted")
	e.must(json.Unmarshal([]byte(body), &aborted))
	if aborted.User == "" || aborted.Reason != "<!channel>" || aborted.Revision.Version != "v3" || len(aborted.Weights) != 2 || aborted.Weights[1].Weight != 25 {
		e.Errorf("got %s", body)
	}
	r.change("selector: {matchLabels: {app: shop}}")
	r.waitForMessage("aborted: ")

	// The rollback's message would come after any that these repeat.
	e.must(e.controller.Stop())
	r.restore()
	e.must(e.controller.Restart())
	r.waitForMessage("aborted: ")
	e.cli("rollback shop --to-revision=1")
	hook.expect("Promoted", "Aborted", "RolledBack.*shop:v1")
	teams.expect(waiting, waiting, `is aborted.*"TextRun","text":"by request[^"]*u003c!channel`, "rolled back to revision 1")
	slack.expect(started, waiting, "is promoted", started, waiting, `is aborted.*"plain_text","text":"Status: by request[^"]*lt;!channel`, "rolled back to revision 1")
}

func TestADeadReceiverDelaysNoReleaseAndShows(t *testing.T) {
	e := newEnv(t)
	e.startController()
	alive, down, late := e.newInbox().inSecret("alive"), e.newInbox().inSecret("down"), e.newInbox()
	down.down.Store(true)
	hangs := (&inbox{env: e, address: e.serveHTTP(func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		<-r.Context().Done()
	})}).inSecret("hangs")
	(&inbox{env: e, address: e.skippers[0].SupportURL}).inSecret("skipper")
	r := e.rollout("guard: {}", steps(weight(50), "pause: {duration: 1h}"), `notifications: [{type: teams, secretName: hangs}, {type: slack, secretName: down},
  {type: slack, secretName: late}, {type: webhook, secretName: skipper}, {type: webhook, secretName: alive}]`)
	load := r.startLoad()
	r.change(image("v2"), podAnnotation(sandbox.AnnotationErrorRate, "1"))
	alive.expect("Started", `Aborted.*"by":"guard".*"verdict":"Failed".*"errors":[1-9]`)
	load.stop()
	r.waitForWeights(shares{"v1": 100})

	e.waitForEvent("NotificationDelayed: Cannot send Started to the slack receiver of the Secret " + e.namespace + "/down, and will try again: it answered with status 503")
	e.waitForEvent(`secrets "late" not found`)
	e.waitForEvent("its address is kept for Skipper's support listener")
	e.waitForMetric(`ballast_notifications_total{result="retried",type="slack"} [1-9]`)
	r.change("notifications: []")
	down.down.Store(false)
	late.inSecret("late")
	down.expect("has started", "is aborted.*Guard: Failed")
	late.expect("has started", "is aborted")

	told := e.fetch(e.controller.url + "/metrics")
	e.must(e.controller.Stop())
	e.waitForEvent("NotificationLost: Gave up sending Aborted to the teams receiver")
	told += e.controller.Log() + strings.Join(e.events(), "\n") + fmt.Sprint(r.get().Status)
	for _, secret := range []string{addressToken, strings.TrimPrefix(down.address, "http://"), strings.TrimPrefix(hangs.address, "http://")} {
		if strings.Contains(told, secret) {
			e.Errorf("%s shows in:\n%s", secret, told)
		}
	}
}

func TestAPassThatHangsCostsNoNotificationItsLastTry(t *testing.T) {
	e := newEnv(t)
	proxy := e.startFaultyController()
	var tries atomic.Int32
	(&inbox{env: e, address: e.serveHTTP(func(w http.ResponseWriter, _ *http.Request) {
		if tries.Add(1) == 1 {
			w.Header().Set("Retry-After", "3000")
			w.WriteHeader(http.StatusTooManyRequests)
		}
	})}).inSecret("busy")
	r := e.rollout(replicas(1), steps(hold), "notifications: [{type: slack, secretName: busy, events: [Waiting]}]")
	r.setImage("v2")
	e.waitForEvent("NotificationDelayed")

	var hangs atomic.Bool
	proxy.FailWrites(1, func(request sandbox.APIRequest) bool {
		if request.Resource != "replicasets" {
			return false
		}
		hangs.Store(true)
		<-t.Context().Done()
		return true
	})
	r.setImage("v3")
	e.eventually(func() error { return unless(hangs.Load(), "no ReplicaSet is being written") })
	e.must(e.controller.Stop())
	if tries.Load() != 2 {
		t.Errorf("the message had %d tries, want a second one as the controller stops", tries.Load())
	}
}

func TestTheDefaultReceiverIsForRolloutsThatNameNone(t *testing.T) {
	e := newEnv(t)
	all := e.newInbox().inSecret("all")
	e.startController("--notify=webhook=" + e.namespace + "/all:Promoted")
	r := e.rollout(replicas(1), "notifications: []")
	for modifier, want := range map[string]string{
		"notifications: [{type: mail, secretName: a}]":                                "Unsupported value",
		"notifications: [{type: slack, secretName: 'https://example.org'}]":           "put the address under its key url",
		"notifications: [{type: slack, secretName: a, events: [Done]}]":               "Unsupported value",
		"notifications: [{type: slack, secretName: a}, {type: slack, secretName: a}]": "Duplicate value",
	} {
		if err := r.tryChange(modifier); err == nil || !strings.Contains(err.Error(), want) {
			e.Errorf("%s: got %v, want %q", modifier, err, want)
		}
	}
	e.cli("set image shop app=shop:quiet")
	r.waitFor("its promotion", func(s v1alpha1.RolloutStatus) bool { return s.PreviousStableRS != "" })
	r.change("notifications: null", image("v3"))
	all.expect("Promoted.*shop:v3")
	e.waitForMetric(`ballast_notifications_total{result="delivered",type="webhook"} 1`)
}
