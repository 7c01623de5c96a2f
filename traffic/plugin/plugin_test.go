package plugin

import (
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"sigs.k8s.io/yaml"

	"github.com/ballast-rollouts/ballast/traffic"
	"github.com/ballast-rollouts/ballast/traffic/plugin/plugintest"
)

var recorder string

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "recorder")
	if err == nil {
		recorder, err = plugintest.Build(dir)
	}
	code := 1
	if err == nil {
		code = m.Run()
	}
	if err := errors.Join(err, os.RemoveAll(dir)); err != nil {
		fmt.Println(err)
	}
	os.Exit(code)
}

func newHost(t *testing.T) *Host {
	host := NewHost(map[string]Program{plugintest.Name: {Path: recorder}, "ballast/missing": {Path: recorder + ".missing"}}, slog.New(slog.DiscardHandler))
	host.patience, host.timeout, host.restartDelay, host.repeatAfter = time.Minute, time.Minute, 0, time.Hour
	t.Cleanup(host.Close)
	return host
}

type fixture struct {
	t *testing.T
	router
	dir plugintest.Dir
}

func newFixture(t *testing.T, host *Host, name string) *fixture {
	dir := plugintest.Dir(t.TempDir())
	t.Cleanup(host.Close) // before the directory goes
	settings := traffic.PluginSettings{Namespace: "prod", Name: name, UID: "1", Config: dir.Config(), MaxWeight: 100, ManagedRoutes: []string{"beta", "shadow"}}
	return &fixture{t, host.Router(plugintest.Name, settings).(router), dir}
}

func (f *fixture) try(plan traffic.Plan) error { return f.Write(f.t.Context(), nil, plan) }

// write returns the calls that a plan caused.
func (f *fixture) write(plan traffic.Plan) string {
	f.t.Helper()
	before := len(f.state().Calls)
	if err := f.try(plan); err != nil {
		f.t.Fatal(err)
	}
	return strings.Join(f.state().Calls[before:], " ")
}

func (f *fixture) state() plugintest.State {
	f.t.Helper()
	state, err := f.dir.State()
	if err != nil {
		f.t.Fatal(err)
	}
	return state
}

func (f *fixture) fail(method string, fault plugintest.Fault) {
	f.t.Helper()
	if err := f.dir.SetFault(method, fault); err != nil {
		f.t.Fatal(err)
	}
}

func eventually(t *testing.T, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func failsWith(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("got the error %v, want one with %q", err, text)
	}
}

var (
	canary = traffic.Backend{Service: "canary", Hash: "new"}
	beta   = traffic.ManagedRoute{To: canary, Header: &traffic.HeaderRoute{Name: "beta", Match: []traffic.HeaderMatch{
		{HeaderName: "X-A", HeaderValue: traffic.StringMatch{Exact: `"a"`}},
		{HeaderName: "X-B", HeaderValue: traffic.StringMatch{Prefix: "b"}},
		{HeaderName: "X-C", HeaderValue: traffic.StringMatch{Regex: "c+"}},
	}}}
	shadow = mirror(35)
)

func mirror(percentage int32) traffic.ManagedRoute {
	return traffic.ManagedRoute{To: canary, Mirror: &traffic.MirrorRoute{Name: "shadow", Percentage: &percentage, Match: []traffic.RequestMatch{{
		Method: &traffic.StringMatch{Exact: "GET"}, Path: &traffic.StringMatch{Prefix: "/api"}, Headers: map[string]traffic.StringMatch{"X-D": {Exact: "d"}},
	}}}}
}

func planOf(weight traffic.Weight, routes ...traffic.ManagedRoute) traffic.Plan {
	plan := traffic.Plan{Routes: routes, Stable: traffic.Backend{Service: "stable", Hash: "old", Weight: traffic.Full - weight}, Canary: canary}
	plan.Canary.Weight = weight
	for _, backend := range []traffic.Backend{plan.Stable, plan.Canary} {
		if backend.Weight > 0 {
			plan.Backends = append(plan.Backends, backend)
		}
	}
	return plan
}

func TestArgosCodeReadsWhatTheHostSends(t *testing.T) {
	f := newFixture(t, newHost(t), "shop")
	f.settings.Labels, f.settings.Annotations = map[string]string{"team": "a"}, map[string]string{"note": "b"}
	f.write(planOf(1000))
	plan := planOf(2000, beta, shadow)
	plan.Stable.Weight = 7500
	plan.Backends = []traffic.Backend{plan.Stable, plan.Canary, {Service: "shop-trial", Hash: "trial", Weight: 500}}
	f.write(plan)

	state := f.state()
	equal(t, "weights", state.Weights, map[string]int32{"stable": 75, "canary": 20, "shop-trial": 5})
	equal(t, "hashes", state.Hashes, map[string]string{"stable": "old", "canary": "new", "shop-trial": "trial"})
	equal(t, "header routes", state.Headers, []traffic.HeaderRoute{*beta.Header})
	equal(t, "mirrors", state.Mirrors, []traffic.MirrorRoute{*shadow.Mirror})

	var got, want struct {
		Kind     string
		Metadata any
		Spec     struct{ Strategy any }
		Status   struct{ StableRS, CurrentPodHash, Canary any }
	}
	err := errors.Join(json.Unmarshal(state.Rollout, &got), yaml.Unmarshal(fmt.Appendf(nil, `
kind: Rollout
metadata: {namespace: prod, name: shop, uid: "1", labels: {team: a}, annotations: {note: b}}
spec:
  strategy:
    canary:
      stableService: stable
      canaryService: canary
      trafficRouting: {plugins: {ballast/recorder: %s}, managedRoutes: [{name: beta}, {name: shadow}], maxTrafficWeight: 100}
status:
  stableRS: old
  currentPodHash: new
  canary:
    currentExperiment: shop
    weights:
      stable: {serviceName: stable, podTemplateHash: old, weight: 90}
      canary: {serviceName: canary, podTemplateHash: new, weight: 10}
`, f.dir.Config()), &want))
	if err != nil {
		t.Fatal(err)
	}
	equal(t, "the Rollout", got, want)
}

func TestThePluginIsCalledOnlyForAChange(t *testing.T) {
	f := newFixture(t, newHost(t), "shop")
	for _, step := range []struct {
		name  string
		plan  traffic.Plan
		calls string
	}{
		{"routes of an earlier controller may be left", planOf(0), "RemoveManagedRoutes UpdateHash SetWeight"},
		{"the same plan", planOf(0), ""},
		{"a weight that rounds to the same", planOf(40), ""},
		{"a header route", planOf(0, beta), "UpdateHash SetWeight SetHeaderRoute"},
		{"a weight leaves the route alone", planOf(1000, beta), "UpdateHash SetWeight"},
		{"a mirror of nothing", planOf(1000, beta, mirror(0)), ""},
		{"a mirror", planOf(1000, beta, shadow), "UpdateHash SetWeight SetMirrorRoute"},
		{"a changed mirror", planOf(1000, beta, mirror(50)), "RemoveManagedRoutes UpdateHash SetWeight SetHeaderRoute SetMirrorRoute"},
		{"an abort", planOf(0), "RemoveManagedRoutes UpdateHash SetWeight"},
	} {
		equal(t, step.name, f.write(step.plan), step.calls)
	}
	f.host.Forget("prod", "shop")
	equal(t, "once forgotten", f.write(planOf(0)), "RemoveManagedRoutes UpdateHash SetWeight")
	f.settings.UID = "2"
	equal(t, "a new Rollout of that name", f.write(planOf(0)), "RemoveManagedRoutes UpdateHash SetWeight")
}

func TestARouteThatTheSpecDroppedIsRemoved(t *testing.T) {
	f := newFixture(t, newHost(t), "shop")
	f.write(planOf(0, beta))
	f.settings.ManagedRoutes = nil
	f.write(planOf(0))
	equal(t, "header routes", len(f.state().Headers), 0)
}

func TestAFailedCallIsRepeated(t *testing.T) {
	for _, fault := range []plugintest.Fault{plugintest.Refuse, plugintest.Crash} {
		for _, method := range []string{"RemoveManagedRoutes", "UpdateHash", "SetWeight", "SetHeaderRoute", "SetMirrorRoute"} {
			t.Run(string(fault)+" in "+method, func(t *testing.T) {
				f := newFixture(t, newHost(t), "shop")
				f.write(planOf(1000, mirror(1)))
				before := f.state().PID
				f.fail(method, fault)
				failsWith(t, f.try(planOf(3000, beta, shadow)), method)
				f.fail(method, plugintest.None)
				f.write(planOf(3000, beta, shadow))

				state := f.state()
				equal(t, "weight", state.Weights["canary"], 30)
				equal(t, "header routes", state.Headers, []traffic.HeaderRoute{*beta.Header})
				equal(t, "mirrors", state.Mirrors, []traffic.MirrorRoute{*shadow.Mirror})
				equal(t, "restarted", state.PID != before, fault == plugintest.Crash)
			})
		}
	}
}

func TestGoingBackAfterAFailureIsAChange(t *testing.T) {
	f := newFixture(t, newHost(t), "shop")
	f.write(planOf(0))
	f.fail("SetHeaderRoute", plugintest.Refuse)
	failsWith(t, f.try(planOf(3000, beta)), "told to refuse")
	f.write(planOf(0))
	equal(t, "weight", f.state().Weights["canary"], 0)
}

func TestAnAbortGetsPastRoutesThatCannotBeRemoved(t *testing.T) {
	for _, fault := range []plugintest.Fault{plugintest.Refuse, plugintest.Crash} {
		t.Run(string(fault), func(t *testing.T) {
			f := newFixture(t, newHost(t), "shop")
			f.write(planOf(3000, beta))
			f.fail("RemoveManagedRoutes", fault)
			for range 2 {
				failsWith(t, f.try(planOf(6000)), "RemoveManagedRoutes")
			}
			equal(t, "the weight of a release that goes on", f.state().Weights["canary"], 30)
			failsWith(t, f.try(planOf(0)), "RemoveManagedRoutes")
			equal(t, "the weight after an abort", f.state().Weights["canary"], 0)

			f.fail("RemoveManagedRoutes", plugintest.None)
			f.write(planOf(0))
			equal(t, "header routes", len(f.state().Headers), 0)
		})
	}
}

func TestAPluginThatDiesWhileIdleIsRestartedAndToldAgain(t *testing.T) {
	f := newFixture(t, newHost(t), "shop")
	f.write(planOf(1000, beta))
	before := f.state()
	process, err := os.FindProcess(before.PID)
	if err != nil {
		t.Fatal(err)
	}
	if err := process.Kill(); err != nil {
		t.Fatal(err)
	}
	eventually(t, "it is restarted", func() bool { return f.try(planOf(1000, beta)) == nil && f.state().PID != before.PID })
	equal(t, "calls", f.state().Calls[len(before.Calls):], []string{"UpdateHash", "SetWeight", "SetHeaderRoute"})
}

func TestAHungPluginHoldsNoPass(t *testing.T) {
	host := newHost(t)
	hung, other := newFixture(t, host, "hung"), newFixture(t, host, "other")
	hung.write(planOf(0))
	hung.fail("SetWeight", plugintest.Hang)
	other.fail("SetWeight", plugintest.Hang)
	host.patience = time.Millisecond
	failsWith(t, hung.try(planOf(1000)), errBusy.Error())

	// A pass that waited now would get the error of the call's timeout.
	host.mu.Lock()
	host.patience = time.Hour
	host.mu.Unlock()
	failsWith(t, hung.try(planOf(0)), errBusy.Error())
	failsWith(t, other.try(planOf(1000)), errBusy.Error())
	if verified, err := hung.Verified(t.Context(), nil, planOf(1000), time.Time{}); verified || err != nil {
		t.Errorf("Verified = %v, %v while the plugin hangs", verified, err)
	}

	process, err := os.FindProcess(hung.state().PID)
	if err != nil {
		t.Fatal(err)
	}
	host.Close()
	if err := process.Signal(syscall.Signal(0)); err == nil {
		t.Error("the plugin outlived its host")
	}
}

func TestAHungPluginIsReplaced(t *testing.T) {
	f := newFixture(t, newHost(t), "shop")
	f.write(planOf(0))
	before := f.state().PID
	f.host.plugins[plugintest.Name].process.timeout = 100 * time.Millisecond
	f.fail("UpdateHash", plugintest.Hang)
	failsWith(t, f.try(planOf(1000)), "did not answer UpdateHash within 100ms")

	f.fail("UpdateHash", plugintest.None)
	f.write(planOf(1000))
	equal(t, "weight", f.state().Weights["canary"], 10)
	equal(t, "restarted", f.state().PID != before, true)
}

func TestASlowPluginGetsThereInLaterPasses(t *testing.T) {
	f := newFixture(t, newHost(t), "shop")
	f.host.patience = 0
	eventually(t, "the write succeeds", func() bool { return f.try(planOf(1000)) == nil })
	eventually(t, "it is verified", func() bool { verified, _ := f.Verified(t.Context(), nil, planOf(1000), time.Time{}); return verified })
	equal(t, "calls", f.state().Calls, []string{"RemoveManagedRoutes", "UpdateHash", "SetWeight", "VerifyWeight"})
}

func TestASlowVerificationFailsNoWrite(t *testing.T) {
	f := newFixture(t, newHost(t), "shop")
	f.write(planOf(1000))
	f.fail("VerifyWeight", plugintest.Hang)
	f.host.patience = 0
	if verified, err := f.Verified(t.Context(), nil, planOf(1000), time.Time{}); verified || err != nil {
		t.Errorf("Verified = %v, %v", verified, err)
	}
	equal(t, "calls", f.write(planOf(1000)), "")
}

func TestRoutesToTheStableNameSwapTheRoles(t *testing.T) {
	f := newFixture(t, newHost(t), "shop")
	plan := planOf(9000, beta)
	plan.Routes[0].To = plan.Stable
	f.write(plan)
	equal(t, "weights", f.state().Weights, map[string]int32{"stable": 10, "canary": 90})
	equal(t, "the canary is the route's target", strings.Contains(string(f.state().Rollout), `"canaryService":"stable"`), true)
}

func TestVerification(t *testing.T) {
	host := newHost(t)
	for _, test := range []struct {
		fault            plugintest.Fault
		verified, failed bool
		lastCall         string
	}{
		{plugintest.None, true, false, "VerifyWeight"},
		{plugintest.Unimplemented, true, false, "VerifyWeight"},
		{plugintest.Unverified, false, false, "SetWeight"},
		{plugintest.Refuse, false, true, "SetWeight"},
	} {
		f := newFixture(t, host, "shop"+string(test.fault))
		f.write(planOf(1000))
		f.fail("VerifyWeight", test.fault)
		verified, err := f.Verified(t.Context(), nil, planOf(1000), time.Time{})
		if calls := f.state().Calls; verified != test.verified || (err != nil) != test.failed || calls[len(calls)-1] != test.lastCall {
			t.Errorf("with the fault %q: got %v, %v after the calls %v", test.fault, verified, err, calls)
		}
	}
}

func TestAnAnswerFromBeforeADrainDoesNotEndIt(t *testing.T) {
	f := newFixture(t, newHost(t), "shop")
	f.write(planOf(1000))
	if verified, err := f.Verified(t.Context(), nil, planOf(1000), time.Time{}); !verified || err != nil {
		t.Fatalf("Verified = %v, %v", verified, err)
	}
	f.fail("VerifyWeight", plugintest.Unverified)
	if verified, err := f.Verified(t.Context(), nil, planOf(1000), time.Now()); verified || err != nil {
		t.Errorf("Verified = %v, %v after the weights were undone", verified, err)
	}
}

func TestAPluginThatCannotStartSaysWhyAndIsNotRetriedAtOnce(t *testing.T) {
	host := newHost(t)
	host.restartDelay = time.Hour
	missing := host.Router("ballast/missing", traffic.PluginSettings{MaxWeight: 100})
	failsWith(t, missing.Write(t.Context(), nil, planOf(0)), "no such file")
	failsWith(t, missing.Write(t.Context(), nil, planOf(0)), "waiting to restart it")
}

func TestAnUnknownPluginIsRefusedWithTheFlagToSet(t *testing.T) {
	unknown := newHost(t).Router("/bin/sh", traffic.PluginSettings{MaxWeight: 100})
	failsWith(t, unknown.Validate(field.NewPath("plugins"), traffic.Needs{}).ToAggregate(), "--traffic-router-plugin /bin/sh=PATH")
	failsWith(t, unknown.Write(t.Context(), nil, planOf(0)), "no such plugin")
}
