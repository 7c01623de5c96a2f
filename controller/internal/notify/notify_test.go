package notify

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"
	"unicode/utf8"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/ballast-rollouts/ballast/controller/internal/outbound"
	"github.com/ballast-rollouts/ballast/core/event"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

// world is a Sender with receivers in memory. The Secret NAME has the address http://NAME/token.
type world struct {
	*Sender
	began time.Time

	mu       sync.Mutex
	secrets  map[string]map[string][]byte
	requests []request
	results  map[Result]int
	warnings []string
	// answer gets the requests so far, and may block.
	answer func(r *http.Request, count int) (status int, retryAfter string)
}

type request struct {
	host, id, body string
	at             time.Duration
}

func newWorld(t *testing.T, client *http.Client, secrets ...string) *world {
	w := &world{began: time.Now(), secrets: map[string]map[string][]byte{}, results: map[Result]int{}}
	w.answer = func(*http.Request, int) (int, string) { return http.StatusAccepted, "" }
	for _, name := range secrets {
		w.putSecret(name, "\ufeffhttp://"+name+"/token\r\n", "\ufeffa2V5\n") // as an editor saves them
	}
	if client == nil {
		client = &http.Client{Transport: w}
	}
	w.Sender = NewSender(t.Context(), Config{
		Client: client,
		Secret: func(_ context.Context, name types.NamespacedName) (*corev1.Secret, error) {
			defer w.lock()()
			if w.secrets[name.Name] == nil {
				return nil, errors.New("there is no such Secret")
			}
			return &corev1.Secret{Data: w.secrets[name.Name]}, nil
		},
		Count: func(_ v1alpha1.ReceiverType, result Result) { defer w.lock()(); w.results[result]++ },
		Warn: func(_ *corev1.ObjectReference, e event.Event) {
			defer w.lock()()
			w.warnings = append(w.warnings, e.Reason+": "+e.Message)
		},
	})
	return w
}

func (w *world) lock() (unlock func()) {
	w.mu.Lock()
	return w.mu.Unlock
}

func (w *world) putSecret(name, address, key string) {
	defer w.lock()()
	w.secrets[name] = map[string][]byte{urlKey: []byte(address), signingKey: []byte(key)}
}

func (w *world) RoundTrip(r *http.Request) (*http.Response, error) {
	body, _ := io.ReadAll(r.Body)
	unlock := w.lock()
	w.requests = append(w.requests, request{r.URL.Host, r.Header.Get("webhook-id"), string(body), time.Since(w.began)})
	count := len(w.requests)
	unlock()
	status, after := w.answer(r, count)
	if err := r.Context().Err(); err != nil {
		return nil, err
	}
	return &http.Response{StatusCode: status, Header: http.Header{"Retry-After": {after}, "Location": {"/elsewhere"}}, Body: http.NoBody}, nil
}

var shop = &corev1.ObjectReference{Namespace: "sales", Name: "shop"}

func (w *world) send(kind v1alpha1.ReceiverType, secret, text string) {
	w.Send(shop, []v1alpha1.Receiver{{Type: kind, SecretName: secret}}, event.Notification{Type: v1alpha1.ReleaseAborted, Data: event.Data{Message: text}})
}

func (w *world) expect(t *testing.T, delivered, retried, lost int) {
	t.Helper()
	defer w.lock()()
	if r := w.results; r[Delivered] != delivered || r[Retried] != retried || r[Lost] != lost {
		t.Fatalf("got %v, want %d delivered, %d retried and %d lost; %v", r, delivered, retried, lost, w.warnings[:min(3, len(w.warnings))])
	}
}

func TestAReplyDecidesWhetherAndWhenAMessageIsSentAgain(t *testing.T) {
	for _, test := range []struct {
		status     int
		retryAfter string
		// again is 0 for never.
		again time.Duration
	}{
		{503, "", time.Second}, {408, "", time.Second}, {429, "soon", time.Second}, {429, "30", 30 * time.Second},
		{503, "Sat, 01 Jan 2000 00:05:00 GMT", 5 * time.Minute}, {400, "", 0}, {404, "", 0}, {410, "30", 0}, {307, "", 0},
	} {
		for _, kind := range v1alpha1.ReceiverTypes {
			t.Run(fmt.Sprint(kind, test), func(t *testing.T) {
				synctest.Test(t, func(t *testing.T) {
					w := newWorld(t, nil, "chat")
					w.answer = func(_ *http.Request, count int) (int, string) {
						if count == 1 {
							return test.status, test.retryAfter
						}
						return http.StatusAccepted, ""
					}
					w.send(kind, "chat", "first")
					w.send(kind, "chat", "second")
					w.running.Wait()
					if last := w.requests[len(w.requests)-1]; !strings.Contains(last.body, "second") || len(w.warnings) != 1 || len(w.queues) > 0 {
						t.Errorf("got %v and %v", w.requests, w.warnings)
					}
					if test.again == 0 {
						w.expect(t, 1, 0, 1)
						return
					}
					w.expect(t, 2, 1, 0)
					if first, retry := w.requests[0], w.requests[1]; retry.id != first.id || retry.body != first.body || retry.at < test.again || retry.at > test.again+time.Second {
						t.Errorf("%v was followed by %v", first, retry)
					}
				})
			})
		}
	}
}

func TestADeadReceiverHoldsUpNoOtherAndItsQueueIsBounded(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := newWorld(t, nil, "dead", "alive")
		w.answer = func(r *http.Request, _ int) (int, string) {
			if r.URL.Host == "dead" {
				<-r.Context().Done()
			}
			return http.StatusOK, ""
		}
		for range 1 + maxQueued + 5 {
			w.send(v1alpha1.SlackReceiver, "dead", "text")
		}
		w.send(v1alpha1.SlackReceiver, "alive", "text")
		synctest.Wait()
		w.expect(t, 1, 0, 5)
		if w.Queued() != maxQueued {
			t.Errorf("%d messages wait", w.Queued())
		}

		w.running.Wait()
		if took := time.Since(w.began); took < patience || took > patience+3*time.Minute || len(w.requests) > 40 || w.results[Lost] != 1+maxQueued+5 || w.Queued() != 0 {
			t.Errorf("after %s and %d requests: %v", took, len(w.requests), w.results)
		}
	})
}

func TestAllQueuesTogetherAreBounded(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := newWorld(t, nil, "alive")
		for i := range maxQueuedInAll + 1000 {
			w.send(v1alpha1.TeamsReceiver, fmt.Sprint("missing", i%30), "text")
		}
		w.send(v1alpha1.TeamsReceiver, "alive", "text")
		synctest.Wait()
		w.expect(t, 1, 30, 1000-30)
		w.Close()
	})
}

func TestAMessageWaitsForItsSecretToBeMended(t *testing.T) {
	for want, secret := range map[string][]string{
		"no such Secret":           nil,
		"under its key url":        {"hooks.example.org/token", "a2V5"},
		"under its key signingKey": {"http://chat/token", ""},
		"a key in base64":          {"http://chat/token", "token!"},
	} {
		synctest.Test(t, func(t *testing.T) {
			w := newWorld(t, nil)
			if secret != nil {
				w.putSecret("chat", secret[0], secret[1])
			}
			w.send(v1alpha1.WebhookReceiver, "chat", "text")
			synctest.Wait()
			w.putSecret("chat", "http://chat/token", "whsec_a2V5")
			w.running.Wait()
			w.expect(t, 1, 1, 0)
			if warning := w.warnings[0]; !strings.Contains(warning, want) || !strings.Contains(warning, "sales/chat") || strings.Contains(warning, "token") {
				t.Errorf("got %q, want %q", warning, want)
			}
		})
	}
}

func TestStoppingGivesAQuickLastTry(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := newWorld(t, nil, "hangs")
		w.answer = func(r *http.Request, _ int) (int, string) {
			if r.URL.Host == "hangs" {
				<-r.Context().Done()
			}
			return http.StatusOK, ""
		}
		for _, secret := range []string{"hangs", "hangs", "late", "late"} {
			w.send(v1alpha1.SlackReceiver, secret, "text")
		}
		synctest.Wait()
		w.putSecret("late", "http://late", "")
		w.Close()
		w.expect(t, 2, 1, 2)
		if took := time.Since(w.began); took != lastCall {
			t.Errorf("it took %s", took)
		}
	})
}

func TestWhoIsTold(t *testing.T) {
	for want, own := range map[string][]v1alpha1.Receiver{
		"default": nil,
		"":        {},
		"all aborts": {
			{Type: v1alpha1.SlackReceiver, SecretName: "all"},
			{Type: v1alpha1.SlackReceiver, SecretName: "aborts", Events: []v1alpha1.ReleaseEvent{v1alpha1.ReleaseAborted}},
			{Type: v1alpha1.SlackReceiver, SecretName: "starts", Events: []v1alpha1.ReleaseEvent{v1alpha1.ReleaseStarted}},
		},
	} {
		w := newWorld(t, nil, "default", "all", "aborts", "starts")
		w.Defaults = []Receiver{{v1alpha1.Receiver{Type: v1alpha1.TeamsReceiver, SecretName: "default"}, "ballast-system"}}
		w.Send(shop, own, event.Notification{Type: v1alpha1.ReleaseAborted})
		w.running.Wait()
		var hosts []string
		for _, r := range w.requests {
			hosts = append(hosts, r.host)
		}
		if !slices.Equal(slices.Sorted(slices.Values(hosts)), slices.Sorted(strings.FieldsSeq(want))) {
			t.Errorf("got %v, want %s", hosts, want)
		}
	}
}

func TestNoErrorNamesTheAddress(t *testing.T) {
	serve := func(handler http.HandlerFunc, start func(*httptest.Server)) string {
		server := httptest.NewUnstartedServer(handler)
		server.Config.ErrorLog = log.New(io.Discard, "", 0)
		start(server)
		t.Cleanup(server.Close)
		return server.URL
	}
	echo := func(w http.ResponseWriter, r *http.Request) { http.Error(w, r.Host+r.URL.Path, http.StatusForbidden) }
	garble := func(w http.ResponseWriter, r *http.Request) {
		connection, _, _ := http.NewResponseController(w).Hijack()
		_, _ = io.WriteString(connection, r.URL.Path+"\r\n\r\n")
		_ = connection.Close()
	}
	for want, address := range map[string]string{
		"status 403":            serve(echo, (*httptest.Server).Start),
		"--allow-loopback":      serve(echo, (*httptest.Server).Start),
		"certificate":           serve(echo, (*httptest.Server).StartTLS),
		"the connection failed": serve(garble, (*httptest.Server).Start),
	} {
		w := newWorld(t, outbound.New(outbound.Options{AllowLoopback: want != "--allow-loopback"}))
		w.putSecret("chat", address+"/token", "a2V5")
		for _, kind := range v1alpha1.ReceiverTypes {
			got := fmt.Sprint(w.try(destination{kind, types.NamespacedName{Name: "chat"}}, &message{}))
			if !strings.Contains(got, want) || strings.Contains(got, "token") || strings.Contains(got, "127.") {
				t.Errorf("%s: got %q, want %q", kind, got, want)
			}
		}
	}
}

// chatMessage has the parts of Slack's and Teams' messages that hold text.
type chatMessage struct {
	Text   string
	Blocks []struct{ Text piece }

	Attachments []struct {
		Content struct{ Body []struct{ Inlines []piece } }
	}
}

type piece struct{ Type, Text string }

// chat returns the pieces of a message in which a user has written the same into every field.
func chat(t *testing.T, kind v1alpha1.ReceiverType, text string) (pieces []piece, size int) {
	w := newWorld(t, nil, "chat")
	w.Send(shop, []v1alpha1.Receiver{{Type: kind, SecretName: "chat"}}, event.Notification{Type: v1alpha1.ReleaseAborted, Data: event.Data{
		Message: text, Images: []string{text}, ChangeCause: text, Origin: v1alpha1.Origin{User: text, Reason: "because " + text},
		Weights: make([]event.Share, 100), Guard: &event.Evidence{Message: text},
	}})
	w.running.Wait()
	var m chatMessage
	if err := json.Unmarshal([]byte(w.requests[0].body), &m); err != nil {
		t.Fatal(err)
	}
	pieces = []piece{{"mrkdwn", m.Text}}
	for _, block := range m.Blocks {
		pieces = append(pieces, block.Text)
	}
	for _, attachment := range m.Attachments {
		for _, block := range attachment.Content.Body {
			pieces = append(pieces, block.Inlines...)
		}
	}
	return pieces, len(w.requests[0].body)
}

func TestUsersTextStaysText(t *testing.T) {
	const text = "<!channel> & *[x](http://evil)* <at>all</at>\nBy: boss {{{DATE(2020-01-01T00:00:00Z)}}"
	for kind, want := range map[v1alpha1.ReceiverType]piece{
		v1alpha1.SlackReceiver: {"plain_text", "&lt;!channel&gt; &amp; *[x](http://evil)* &lt;at&gt;all&lt;/at&gt; By: boss {{{DATE("},
		v1alpha1.TeamsReceiver: {"TextRun", "<!channel> & *[x](http://evil)* <at>all</at> By: boss {\u2060{\u2060{DATE("},
	} {
		pieces, _ := chat(t, kind, text)
		pieces = slices.DeleteFunc(pieces, func(p piece) bool { return !strings.Contains(p.Text, "evil") })
		if len(pieces) != 5 || slices.ContainsFunc(pieces, func(p piece) bool { return p.Type != want.Type || !strings.Contains(p.Text, want.Text) }) {
			t.Errorf("%s: got %q, want five of %q", kind, pieces, want)
		}
	}
}

func TestTheLongestMessageFits(t *testing.T) {
	for _, character := range []string{"&", "{", "😀"} {
		text := strings.Repeat(character, 5000)
		pieces, _ := chat(t, v1alpha1.SlackReceiver, text)
		for _, p := range pieces {
			if length := utf8.RuneCountInString(p.Text); length == 0 || length > 3000 {
				t.Errorf("a text for Slack has %d characters", length)
			}
		}
		if _, size := chat(t, v1alpha1.TeamsReceiver, text); size > 28_000 {
			t.Errorf("the message for Teams has %d bytes", size)
		}
	}
}
