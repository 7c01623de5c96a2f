package dashboard

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/utils/ptr"

	"github.com/ballast-rollouts/ballast/cmd/ballast/internal/signin"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/e2e/sandbox/oidcprovider"
	"github.com/ballast-rollouts/ballast/traffic"
)

// patience is generous because test machines are busy. Nothing waits this long unless it fails.
const patience = time.Minute

const firstHash, oldHash, newHash = "69d4f8c7b5", "5f7c9d8b64", "7b64c5d9f8"

// healthy returns a Rollout whose revision 2 has had all requests for three days.
func healthy(name string, changes ...func(*v1alpha1.Rollout)) *v1alpha1.Rollout {
	r := &v1alpha1.Rollout{
		ObjectMeta: metav1.ObjectMeta{Namespace: "store", Name: name},
		Spec: v1alpha1.RolloutSpec{
			Template: &corev1.PodTemplateSpec{Spec: corev1.PodSpec{Containers: []corev1.Container{{Image: name + ":v2"}}}},
			Ingress:  &traffic.IngressSpec{},
			Strategy: v1alpha1.Strategy{Canary: &v1alpha1.CanaryStrategy{Steps: []v1alpha1.CanaryStep{
				{SetWeight: ptr.To(10.0)}, {Pause: &v1alpha1.Pause{Duration: ptr.To(intstr.FromString("5m"))}},
				{SetWeight: ptr.To(50.0)}, {Pause: &v1alpha1.Pause{}},
			}}},
		},
		Status: v1alpha1.RolloutStatus{
			Phase: v1alpha1.Healthy, CurrentPodHash: oldHash, StableRS: oldHash, Replicas: 4, ReadyReplicas: 4,
			Traffic: []v1alpha1.RevisionTraffic{
				{Revision: 2, PodTemplateHash: oldHash, Version: "v2", DesiredWeight: 100, Weight: 100, Replicas: 4, ReadyReplicas: 4},
			},
			History: []v1alpha1.TrafficSwitch{{Time: ago(72 * time.Hour), Cause: "promotion", Weights: []v1alpha1.WeightChange{
				{Revision: 1, PodTemplateHash: firstHash, Before: 100}, {Revision: 2, PodTemplateHash: oldHash, After: 100},
			}}},
		},
	}
	for _, change := range changes {
		change(r)
	}
	return r
}

func ago(d time.Duration) metav1.MicroTime { return metav1.NewMicroTime(time.Now().Add(-d)) }

// shifted gives revision 3 a weight, and starts its release if need be.
func shifted(weight float64, since time.Duration, cause string) func(*v1alpha1.Rollout) {
	return func(r *v1alpha1.Rollout) {
		status := &r.Status
		if len(status.Traffic) == 1 {
			status.Traffic = append(status.Traffic, v1alpha1.RevisionTraffic{Revision: 3, PodTemplateHash: newHash, Version: "v3", Replicas: 2, ReadyReplicas: 2})
			status.CurrentPodHash, status.Replicas, status.ReadyReplicas = newHash, 6, 6
			r.Spec.Template.Spec.Containers[0].Image = r.Name + ":v3"
		}
		status.Phase, status.Message = v1alpha1.Progressing, "waiting for pods of revision 3"
		stable, canary := &status.Traffic[0], &status.Traffic[1]
		status.History = append(status.History, v1alpha1.TrafficSwitch{Time: ago(since), Cause: cause, Weights: []v1alpha1.WeightChange{
			{Revision: 2, PodTemplateHash: oldHash, Before: stable.Weight, After: 100 - weight},
			{Revision: 3, PodTemplateHash: newHash, Before: canary.Weight, After: weight},
		}})
		stable.Weight, stable.DesiredWeight, canary.Weight, canary.DesiredWeight = 100-weight, 100-weight, weight, weight
	}
}

func pausedAt(step int32) func(*v1alpha1.Rollout) {
	return func(r *v1alpha1.Rollout) {
		r.Status.Phase, r.Status.Message, r.Status.CurrentStepIndex = v1alpha1.Paused, "waiting at a pause", &step
		r.Status.PauseConditions = []v1alpha1.PauseCondition{{Reason: v1alpha1.CanaryPauseStep, StartTime: ago(time.Minute)}}
	}
}

func aborted(r *v1alpha1.Rollout) {
	shifted(0, 10*time.Minute, "abort")(r)
	r.Status.Phase, r.Status.Message, r.Status.Abort = v1alpha1.Degraded, "revision 3 failed 6.1% of its requests, and stable 0.1%", true
}

func guarded(r *v1alpha1.Rollout) {
	r.Spec.Guard = &v1alpha1.Guard{}
	r.Status.Guard = &v1alpha1.GuardStatus{
		Verdict: v1alpha1.GuardPassing, Message: "nothing speaks against revision 3", ComparedSeconds: 480, UpdatedAt: ptr.To(metav1.Now()),
		Canary: v1alpha1.GuardSide{Requests: 8000, Errors: 4, MeanLatencyMillis: 21.5},
		Stable: v1alpha1.GuardSide{Requests: 30000, Errors: 18, MeanLatencyMillis: 22.25},
	}
	r.Status.AnalysisRuns = []v1alpha1.RolloutAnalysisRunStatus{{Name: "shop-3-orders", Type: v1alpha1.BackgroundRun, Status: v1alpha1.AnalysisRunning}}
}

// caused gives the last switch an origin.
func caused(by v1alpha1.Agent, user, reason string) func(*v1alpha1.Rollout) {
	return func(r *v1alpha1.Rollout) {
		r.Status.History[len(r.Status.History)-1].Origin = v1alpha1.Origin{By: by, User: user, Reason: reason}
	}
}

// withPast adds the releases of revisions 1 and 2, and two commands, all with one text wherever a user writes one.
func withPast(text string) func(*v1alpha1.Rollout) {
	return func(r *v1alpha1.Rollout) {
		at := func(since time.Duration) *metav1.Time { return &metav1.Time{Time: ago(since).Time} }
		person := v1alpha1.Origin{By: v1alpha1.ByPerson, User: "oncall@example.org", Reason: text}
		r.Status.PreviousStableRS = firstHash
		r.Status.Releases = []v1alpha1.Release{
			{Revision: 1, PodTemplateHash: firstHash, Images: []string{"shop:v1"}, StartedAt: *at(99 * time.Hour), Outcome: v1alpha1.Promoted, EndedAt: at(98 * time.Hour)},
			{Revision: 2, PodTemplateHash: oldHash, Images: []string{"shop:v2"}, StartedAt: *at(75 * time.Hour), Outcome: v1alpha1.Aborted, EndedAt: at(74 * time.Hour), Ended: person},
			{Revision: 2, PodTemplateHash: oldHash, Images: []string{"shop:v2"}, StartedAt: *at(73 * time.Hour), Outcome: v1alpha1.Promoted, EndedAt: at(72 * time.Hour), ChangeCause: text},
		}
		r.Status.Commands = []v1alpha1.Command{
			{ID: "a", Verb: v1alpha1.VerbAbort, User: person.User, Reason: text, Time: new(ago(74 * time.Hour))},
			{ID: "b", Verb: v1alpha1.VerbPromote, User: "pipeline", Refusal: "the release is aborted; retry it first", Time: new(ago(74 * time.Hour))},
		}
	}
}

func in(namespace string) func(*v1alpha1.Rollout) {
	return func(r *v1alpha1.Rollout) { r.Namespace = namespace }
}

// heldFor gives the phase a reason.
func heldFor(reason, message string) func(*v1alpha1.Rollout) {
	return func(r *v1alpha1.Rollout) {
		r.Status.Message, r.Status.Conditions = message, []metav1.Condition{{Type: v1alpha1.ConditionReady, Reason: reason}}
	}
}

func frozen(r *v1alpha1.Rollout) {
	heldFor(v1alpha1.ReasonFrozen, "the Freeze year-end holds the release")(r)
	r.Status.Phase, r.Status.Freeze = v1alpha1.Paused, &v1alpha1.RolloutFreeze{Name: "year-end", Reason: "stocktaking", Until: &metav1.Time{Time: ago(-30 * time.Hour).Time}}
}

func follows(leader string) func(*v1alpha1.Rollout) {
	return func(r *v1alpha1.Rollout) { r.Spec.Follows = append(r.Spec.Follows, v1alpha1.Leader{Name: leader}) }
}

// replaced is a colleague's release of revision 4, in place of 3.
func replaced(r *v1alpha1.Rollout) {
	r.Status.CurrentPodHash, r.Status.Abort = "8c5d7f6b49", false
	r.Status.Releases = append(r.Status.Releases, v1alpha1.Release{Revision: 4, PodTemplateHash: "8c5d7f6b49", Images: []string{"shop:v4"}})
	r.Status.Commands = append(r.Status.Commands, v1alpha1.Command{ID: "image", Verb: v1alpha1.VerbSetImage, User: "pipeline"})
}

// shop waits for a promote at 50%.
func shop() *v1alpha1.Rollout {
	return healthy("shop", shifted(10, 8*time.Minute, "step 1/4"), shifted(50, 3*time.Minute, "step 3/4"), pausedAt(3), guarded)
}

func healthyFleet(size int) []*v1alpha1.Rollout {
	var rollouts []*v1alpha1.Rollout
	for i := range size {
		rollouts = append(rollouts, healthy(fmt.Sprintf("app-%04d", i)))
	}
	return rollouts
}

// site is a running dashboard.
type site struct {
	t    testing.TB
	url  string
	stop func()
	// client has the cookies of someone who has signed in.
	client *http.Client
}

func listen(t testing.TB, address string) net.Listener {
	t.Helper()
	listener, err := net.Listen("tcp", address)
	if err != nil {
		t.Fatal(err)
	}
	return listener
}

func start(t *testing.T, clusters ...*memory) site {
	t.Helper()
	return startOn(t, listen(t, "127.0.0.1:0"), Options{}, clusters...)
}

func startOn(t testing.TB, listener net.Listener, options Options, clusters ...*memory) site {
	options.Explain = func(err error) error { return err }
	for _, m := range clusters {
		options.Clusters = append(options.Clusters, Cluster{Name: m.name, Namespace: m.only, Rollouts: m, As: m.as})
	}
	ctx, cancel := context.WithCancel(context.Background())
	ended := make(chan error)
	d := New(listener, options)
	go func() { ended <- d.Serve(ctx) }()
	stop := sync.OnceFunc(func() {
		cancel()
		if err := <-ended; err != nil {
			t.Errorf("serving: %v", err)
		}
	})
	t.Cleanup(stop)
	return site{t, fmt.Sprintf("http://127.0.0.1:%d%s", listener.Addr().(*net.TCPAddr).Port, strings.TrimSuffix(d.root, "/")), stop, http.DefaultClient}
}

// startShared serves under a path prefix, to those who sign in.
func startShared(t testing.TB, options Options, clusters ...*memory) site {
	t.Helper()
	listener := listen(t, "127.0.0.1:0")
	address := "http://" + listener.Addr().String() + "/tools/ballast"
	var err error
	if options.SignIn, err = signin.New(signin.Config{
		URL: address, Issuer: oidcprovider.Start(t, (*httptest.Server).Start, address+"/callback").URL,
		ClientID: oidcprovider.ClientID, ClientSecret: oidcprovider.ClientSecret, SessionKey: rand.Text() + rand.Text(),
	}); err != nil {
		t.Fatal(err)
	}
	return startOn(t, listener, options, clusters...)
}

func (s site) as(user string) site {
	s.t.Helper()
	jar, err := cookiejar.New(nil)
	s.client = &http.Client{Jar: jar}
	if err == nil {
		_, err = oidcprovider.SignIn(s.client, s.url+"/", user)
	}
	if err != nil {
		s.t.Fatal(err)
	}
	return s
}

// ordered is the form of a command from a page that shows a Rollout. More fields follow as names and values.
func ordered(command string, shown *v1alpha1.Rollout, fields ...string) url.Values {
	form := url.Values{"command": {command}, "seen": {sightOf(shown).String()}}
	for pair := range slices.Chunk(fields, 2) {
		form.Set(pair[0], pair[1])
	}
	return form
}

// request is a GET, or with a form a POST. The header Host is honoured.
func (s site) request(path string, form url.Values, headers map[string]string) (status int, header http.Header, body string) {
	s.t.Helper()
	method := http.MethodGet
	if form != nil {
		method = http.MethodPost
	}
	request, err := http.NewRequestWithContext(s.t.Context(), method, s.url+path, strings.NewReader(form.Encode()))
	if err != nil {
		s.t.Fatal(err)
	}
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	for name, value := range headers {
		request.Header.Set(name, value)
	}
	request.Host = headers["Host"]
	response, err := s.client.Do(request)
	if err != nil {
		s.t.Fatal(err)
	}
	content, err := io.ReadAll(response.Body)
	if err := errors.Join(err, response.Body.Close()); err != nil {
		s.t.Fatal(err)
	}
	return response.StatusCode, response.Header, string(content)
}

// await returns the page once it holds all the texts.
func (s site) await(path string, texts ...string) (body string) {
	s.t.Helper()
	err := wait.PollUntilContextTimeout(s.t.Context(), 20*time.Millisecond, patience, true, func(context.Context) (bool, error) {
		_, _, body = s.request(path, nil, nil)
		return !slices.ContainsFunc(texts, func(text string) bool { return !strings.Contains(body, text) }), nil
	})
	if err != nil {
		s.t.Fatalf("%s never showed all of %q:\n%s", path, texts, body)
	}
	return body
}
