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

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

const shopPath = "/rollouts/prod/store/shop"

var abort = url.Values{"command": {"abort"}}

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
			stranger := site{t: t, url: strings.TrimSuffix(host, "/") + guess}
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
	before := cluster.get("shop")
	s := start(t, cluster)
	s.await(shopPath, "Promote")
	earlier := healthy("shop", shifted(10, 0, ""), pausedAt(1)).Status.Position()
	for name, test := range map[string]struct {
		path   string
		form   url.Values
		status int
		says   string
	}{
		"promote of an earlier pause": {shopPath, url.Values{"command": {"promote"}, "position": {earlier}}, 409, "moved on"},
		"the same in full":            {shopPath, url.Values{"command": {"promote-full"}, "position": {earlier}}, 409, "moved on"},
		"what the cluster refuses":    {shopPath, url.Values{"command": {"retry"}}, 409, "nothing to retry"},
		"a weight in words":           {shopPath, url.Values{"command": {"set-weight"}, "weight": {"half"}}, 400, "0 to 100"},
		"a rollback to nowhere":       {shopPath, url.Values{"command": {"rollback"}}, 400, "must name the revision"},
		"no such command":             {shopPath, url.Values{"command": {"delete"}}, 400, `no command "delete"`},
		"too large a form":            {shopPath, url.Values{"command": {"abort"}, "x": {strings.Repeat("x", maxFormBytes)}}, 400, "too large"},
		"another namespace":           {"/rollouts/prod/other/shop", abort, 404, "no rollout other/shop"},
		"another context":             {"/rollouts/other/store/shop", abort, 404, "not found"},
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
