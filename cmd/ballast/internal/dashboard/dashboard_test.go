package dashboard

import (
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"path"
	"reflect"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

const shopPath = "/rollouts/prod/store/shop"

var abort = ordered("abort", shop())

func TestOnlyTheDashboardsOwnPagesMayCommand(t *testing.T) {
	for name, test := range map[string]struct {
		headers map[string]string
		allowed bool
	}{
		"its own page":               {map[string]string{"Sec-Fetch-Site": "same-origin"}, true},
		"localhost through a tunnel": {map[string]string{"Host": "LocalHost:9000"}, true},
		"IPv6 loopback":              {map[string]string{"Host": "[::1]:3100"}, true},
		"another site":               {map[string]string{"Sec-Fetch-Site": "cross-site"}, false},
		"another port":               {map[string]string{"Sec-Fetch-Site": "same-site"}, false},
		"an old browser elsewhere":   {map[string]string{"Origin": "http://other.example"}, false},
		"a foreign name":             {map[string]string{"Host": "other.example:3100", "Sec-Fetch-Site": "same-origin"}, false},
		"a name that starts alike":   {map[string]string{"Host": "localhost.other.example"}, false},
	} {
		t.Run(name, func(t *testing.T) {
			cluster := inMemory("prod", shop())
			s := start(t, cluster)
			s.await(shopPath, "Abort")
			status, _, body := s.request(shopPath, abort, test.headers)
			if done := cluster.get("shop").Status.Abort; done != test.allowed || (status == http.StatusForbidden) == test.allowed {
				t.Errorf("aborted: %v, want %v; answered %d %s", done, test.allowed, status, body)
			}
		})
	}
}

func TestWithoutTheTokenNothingIsReadOrDone(t *testing.T) {
	for name, listener := range map[string]net.Listener{"loopback": listen(t, "127.0.0.1:0"), "another address": everywhere{listen(t, "127.0.0.1:0")}} {
		cluster := inMemory("prod", shop())
		s := startOn(t, listener, Options{}, cluster)
		s.await(shopPath, "waiting at a pause")
		if _, header, _ := s.request("/", nil, nil); header.Get("Set-Cookie") != "" {
			t.Error("the browser gets a cookie, which it would send to every other port")
		}
		host, token := path.Split(s.url)
		_, othersToken := path.Split(start(t).url)
		for _, guess := range []string{"", "/" + token[1:], "/" + token[:len(token)-1], "/" + token + "A", "/" + othersToken, "/static/.."} {
			stranger := site{t: t, client: http.DefaultClient, url: strings.TrimSuffix(host, "/") + guess}
			for page, form := range map[string]url.Values{"/": nil, "/live/": nil, "/static/live.js": nil, "/live" + shopPath: nil, shopPath + "?": nil, shopPath: abort} {
				status, header, body := stranger.request(page, form, nil)
				if answer := fmt.Sprint(header, body); status != http.StatusForbidden || strings.Contains(answer, token) || strings.Contains(answer, "shop") {
					t.Errorf("%s: %s answered %d %s", name, guess+page, status, answer)
				}
			}
		}
		if cluster.get("shop").Status.Abort {
			t.Errorf("%s: a stranger has aborted the release", name)
		}
	}
}

func TestAForeignHostReadsNothing(t *testing.T) {
	s := start(t, inMemory("prod", shop()))
	for _, path := range []string{"/", "/live/", shopPath, "/live" + shopPath} {
		if status, _, _ := s.request(path, nil, map[string]string{"Host": "other.example"}); status != http.StatusForbidden {
			t.Errorf("%s answered %d", path, status)
		}
	}
}

func TestPagesLoadNothingFromOutsideAndCannotBeFramed(t *testing.T) {
	_, header, _ := start(t, inMemory("prod")).request("/", nil, nil)
	policy := header.Get("Content-Security-Policy")
	if !strings.Contains(policy, "default-src 'none'") || !strings.Contains(policy, "frame-ancestors 'none'") || strings.Contains(policy, "unsafe") {
		t.Errorf("the policy is %q", policy)
	}
}

// everywhere listens on loopback, but says that it does so on all interfaces.
type everywhere struct{ net.Listener }

func (e everywhere) Addr() net.Addr {
	return &net.TCPAddr{IP: net.IPv6unspecified, Port: e.Listener.Addr().(*net.TCPAddr).Port}
}

func TestReadOnly(t *testing.T) {
	for name, test := range map[string]struct {
		listener net.Listener
		options  Options
		host     string
	}{
		"on another address": {everywhere{listen(t, "127.0.0.1:0")}, Options{}, "ballast.example"},
		"when asked":         {listen(t, "127.0.0.1:0"), Options{ReadOnly: true}, "localhost"},
	} {
		t.Run(name, func(t *testing.T) {
			cluster := inMemory("prod", shop())
			s := startOn(t, test.listener, test.options, cluster)
			if page := s.await(shopPath, "read-only", "waiting at a pause"); strings.Contains(page, `name="command"`) {
				t.Error("the page offers commands")
			}
			if status, _, _ := s.request(shopPath, nil, map[string]string{"Host": test.host}); status != http.StatusOK {
				t.Errorf("reading as %s answered %d", test.host, status)
			}
			if status, _, _ := s.request(shopPath, abort, nil); status != http.StatusForbidden || cluster.get("shop").Status.Abort {
				t.Errorf("an abort was not refused: %d", status)
			}
		})
	}
}

func TestARefusedCommandSaysWhyAndChangesNothing(t *testing.T) {
	cluster := inMemory("prod", shop())
	cluster.only = "store"
	before := cluster.get("shop")
	s := start(t, cluster)
	s.await(shopPath, "Promote")
	earlier, edited, otherRelease, otherObject := healthy("shop", shifted(10, 0, ""), pausedAt(1)), shop(), shop(), shop()
	edited.Spec.Template.Spec.Containers[0].Image, otherRelease.Status.CurrentPodHash, otherObject.UID = "other", "other", "other"
	for name, test := range map[string]struct {
		path   string
		form   url.Values
		status int
		says   string
	}{
		"promote of an earlier pause":  {shopPath, ordered("promote", earlier), 409, "moved on"},
		"the same in full":             {shopPath, ordered("promote-full", earlier), 409, "moved on"},
		"resume with another template": {shopPath, ordered("resume", edited), 409, "an edit"},
		"abort of another release":     {shopPath, ordered("abort", otherRelease), 409, "latest revision is now rev 3 · v3"},
		"rollback of another release":  {shopPath, ordered("rollback", otherRelease, "to", firstHash), 409, "moved on"},
		"abort of a namesake":          {shopPath, ordered("abort", otherObject), 409, "moved on"},
		"nothing seen":                 {shopPath, url.Values{"command": {"abort"}}, 400, "load the page again"},
		"only a preview":               {shopPath, ordered("set-weight", before, "revision", newHash, "weight", " 2,5 %", "preview", ""), 200, "v3 gets 2.5%, rev 2 · v2 gets 97.5%"},
		"stable to 0":                  {shopPath, ordered("set-weight", before, "revision", oldHash, "weight", "0", "preview", ""), 200, "rev 3 · v3 then becomes stable"},
		"a weight past 100":            {shopPath, ordered("set-weight", before, "revision", newHash, "weight", "101", "preview", ""), 409, "0 to 100"},
		"what the cluster refuses":     {shopPath, ordered("retry", before), 409, "nothing to retry"},
		"a weight in words":            {shopPath, ordered("set-weight", before, "revision", newHash, "weight", "half"), 400, "0 to 100"},
		"a rollback to nowhere":        {shopPath, ordered("rollback", before), 400, "must name the revision"},
		"no such command":              {shopPath, ordered("delete", before), 400, `no command "delete"`},
		"too large a form":             {shopPath, ordered("abort", before, "x", strings.Repeat("x", maxFormBytes)), 400, "too large"},
		"another namespace":            {"/rollouts/prod/other/shop", abort, 404, "no rollout other/shop"},
		"another context":              {"/rollouts/other/store/shop", abort, 404, "no rollout store/shop in other"},
	} {
		t.Run(name, func(t *testing.T) {
			if status, _, body := s.request(test.path, test.form, nil); status != test.status || !strings.Contains(body, test.says) {
				t.Errorf("answered %d %q, want %d %q", status, body, test.status, test.says)
			}
			if after := cluster.get("shop"); !reflect.DeepEqual(after, before) {
				t.Errorf("the Rollout changed to %+v", after)
			}
		})
	}
}

func TestTheWayBackWorksAtAnyStepOfTheReleaseThatWasShown(t *testing.T) {
	for _, command := range []string{"abort", "rollback"} {
		shown := healthy("shop", withPast(""), shifted(10, 0, ""), pausedAt(1))
		cluster := inMemory("prod", healthy("shop", withPast(""), shifted(50, 0, ""), pausedAt(3), frozen, func(r *v1alpha1.Rollout) {
			r.Spec.Paused, r.Status.Attempt, r.Status.Command = true, 2, &v1alpha1.Command{Verb: v1alpha1.VerbPromote}
		}))
		cluster.failReviews(errors.New("no answer"))
		s := start(t, cluster)
		s.await(shopPath, `value="`+command+`"`)
		s.request(shopPath, ordered(command, shown, "to", firstHash), nil)
		if status := cluster.get("shop").Status; !status.Abort && status.StableRS != firstHash {
			t.Errorf("%s has not acted", command)
		}
	}
}

func TestARollbackDoesNotUndoAColleaguesToAnEarlierRevision(t *testing.T) {
	shown := healthy("shop", withPast(""))
	cluster := inMemory("prod", healthy("shop", withPast(""), func(r *v1alpha1.Rollout) {
		r.Status.StableRS, r.Status.RolledBackFrom = "earlier", oldHash
		r.Status.Commands = append(r.Status.Commands, v1alpha1.Command{Verb: v1alpha1.VerbRollback, User: "dev"})
	}))
	_, _, body := start(t, cluster).request(shopPath, ordered("rollback", shown, "to", firstHash), nil)
	if cluster.get("shop").Status.StableRS != "earlier" || !strings.Contains(body, "meanwhile: rollback by dev.") {
		t.Errorf("the answer is %s", body)
	}
}

func TestAnEditIsPendingUntilTheControllerHasSeenIt(t *testing.T) {
	r := healthy("shop", pausedByHand)
	r.Generation, r.Annotations = 1, map[string]string{v1alpha1.CommandAnnotation: `{"verb": "pause", "user": "dev", "generation": 1}`}
	cluster := inMemory("prod", r.DeepCopy())
	s := start(t, cluster)
	s.await(shopPath, "Pending:</b> pause by dev")
	if status, _, body := s.request(shopPath, ordered("resume", r), nil); status == http.StatusOK || !strings.Contains(body, "resumed, but the controller has not seen") {
		t.Errorf("the answer is %d %s", status, body)
	}
	cluster.edit("shop", func(r *v1alpha1.Rollout) { r.Status.ObservedGeneration = 1 })
	if page := s.await(shopPath, `id="phase">Healthy`); strings.Contains(page, "Pending") {
		t.Error("it stays pending")
	}
}

func TestAShortenedAddressLeadsOn(t *testing.T) {
	s := start(t, inMemory("prod", shop(), healthy("cart", in("other"))))
	for _, path := range []string{"/rollouts", "/rollouts/prod/", "/rollouts/prod/store", "/rollouts/prod/store/"} {
		if page := s.await(path, ">shop<"); strings.Contains(page, ">cart<") == strings.Contains(path, "store") {
			t.Errorf("%s lists the wrong Rollouts", path)
		}
	}
	if status, _, page := s.request("/roll", nil, nil); status != http.StatusNotFound || !strings.Contains(page, "All Rollouts") {
		t.Errorf("an unknown page answered %d %s", status, page)
	}
}

func TestACommandGoesToItsOwnCluster(t *testing.T) {
	const arn = "arn:aws:eks:eu-west-1:1:cluster/a b?#%"
	prod, eks := inMemory("prod", shop()), inMemory(arn, shop())
	s := start(t, prod, eks)
	path := newRollout(arn, shop()).Path()
	s.await("/", `href="`+path+`"`)
	s.request("/"+path, abort, nil)
	if prod.get("shop").Status.Abort || !eks.get("shop").Status.Abort {
		t.Error("the abort did not reach exactly the cluster in the path")
	}
}

func TestAClusterThatIsDownHoldsUpNoOther(t *testing.T) {
	silent, refusing, prod := inMemory("silent"), inMemory("refusing", healthy("cart")), inMemory("prod", shop())
	silent.hangs = true
	refusing.fail(errors.New("connection refused"))
	s := start(t, silent, refusing, prod)
	s.await("/", ">shop<", "Connecting to silent", "Cannot read refusing", "connection refused")
	if status, _, _ := s.request("/rollouts/refusing/store/cart", nil, nil); status != http.StatusServiceUnavailable {
		t.Errorf("a Rollout of which nothing is known answered %d", status)
	}
	refusing.fail(nil)
	if page := s.await("/", ">cart<"); strings.Contains(page, "Cannot read") {
		t.Error("the notice outlasts the outage")
	}
}

func TestALostClusterIsShownAsLastSeenUntilItIsBack(t *testing.T) {
	cluster := inMemory("prod", shop(), healthy("cart"))
	s := start(t, cluster)
	s.await(shopPath, "Promote")
	cluster.fail(errors.New("no route to host"))
	if page := s.await(shopPath, "shown as last seen", "waiting at a pause"); strings.Contains(page, `name="command"`) {
		t.Error("a page that is out of date offers commands")
	}
	cluster.remove("cart")
	cluster.fail(nil)
	s.await("/rollouts/prod/store/cart", "There is no Rollout store/cart")
}

func TestOddStatusesStillRender(t *testing.T) {
	for name, test := range map[string]struct {
		change func(*v1alpha1.Rollout)
		shows  string
	}{
		"no status":          {func(r *v1alpha1.Rollout) { r.Status = v1alpha1.RolloutStatus{} }, "waiting for the controller"},
		"an unseen spec":     {func(r *v1alpha1.Rollout) { r.Generation = 2 }, "waiting for the controller"},
		"does not decode":    {func(r *v1alpha1.Rollout) { r.Spec, r.DecodeError = v1alpha1.RolloutSpec{}, "bad quantity" }, "bad quantity"},
		"being deleted":      {func(r *v1alpha1.Rollout) { r.DeletionTimestamp = new(metav1.Now()) }, "being deleted"},
		"past the last step": {func(r *v1alpha1.Rollout) { shifted(5, 0, "")(r); pausedAt(99)(r) }, "waiting at a pause"},
		"empty parts": {func(r *v1alpha1.Rollout) {
			r.Spec.Guard, r.Status.Guard = &v1alpha1.Guard{}, &v1alpha1.GuardStatus{}
			r.Status.History, r.Status.Traffic = make([]v1alpha1.TrafficSwitch, 2), make([]v1alpha1.RevisionTraffic, 2)
			r.Status.Releases, r.Status.Commands = make([]v1alpha1.Release, 2), make([]v1alpha1.Command, 2)
			r.Status.PreviousStableRS, r.Status.Command = "forgotten", &v1alpha1.Command{}
			r.Status.AnalysisRuns = make([]v1alpha1.RolloutAnalysisRunStatus, 1)
		}, "Healthy"},
	} {
		t.Run(name, func(t *testing.T) {
			s := start(t, inMemory("prod", healthy("shop", test.change)))
			for _, path := range []string{"/", shopPath} {
				if page := s.await(path, test.shows, "</html>"); strings.Contains(page, "NaN") {
					t.Errorf("%s divides by zero:\n%s", path, page)
				}
			}
		})
	}
}
