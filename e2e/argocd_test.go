package e2e

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"time"

	lua "github.com/yuin/gopher-lua"
	jsonpatch "gopkg.in/evanphx/json-patch.v4"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	luajson "layeh.com/gopher-json"
	kstatus "sigs.k8s.io/cli-utils/pkg/kstatus/status"
	"sigs.k8s.io/yaml"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

// argoCD runs the shipped scripts as Argo CD does: in gopher-lua, with the object in obj and without the string library.
type argoCD struct {
	*rollout
	health  string
	actions struct {
		Discovery   string `json:"discovery.lua"`
		Definitions []struct {
			Name   string `json:"name"`
			Script string `json:"action.lua"`
		} `json:"definitions"`
	}
}

// configureArgoCD follows the manual, and reads the scripts from where Argo CD would.
func configureArgoCD(r *rollout) *argoCD {
	r.apply("{apiVersion: v1, kind: Namespace, metadata: {name: argocd}}\n---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: argocd-cm, namespace: argocd}}")
	r.newReader().withArchive().follow("gitops.md", "Argo CD")
	settings, err := r.Client.CoreV1().ConfigMaps("argocd").Get(r.ctx, "argocd-cm", metav1.GetOptions{})
	r.must(err)
	r.Cleanup(func() {
		r.must(r.Client.CoreV1().ConfigMaps("argocd").Delete(r.ctx, "argocd-cm", metav1.DeleteOptions{}))
	})
	a := &argoCD{rollout: r, health: settings.Data["resource.customizations.health.ballast.dev_Rollout"]}
	r.must(yaml.UnmarshalStrict([]byte(settings.Data["resource.customizations.actions.ballast.dev_Rollout"]), &a.actions))
	return a
}

func (a *argoCD) live() []byte {
	a.Helper()
	object, err := a.object("rollouts", a.name).MarshalJSON()
	a.must(err)
	return object
}

// evaluate returns a script's result as JSON.
func (a *argoCD) evaluate(script string, object []byte) []byte {
	a.Helper()
	state := lua.NewState(lua.Options{SkipOpenLibs: true})
	defer state.Close()
	lua.OpenPackage(state)
	lua.OpenBase(state)
	lua.OpenTable(state)
	state.PreloadModule(lua.OsLibName, lua.OpenOs)
	obj, err := luajson.Decode(state, object)
	a.must(err)
	state.SetGlobal("obj", obj)
	a.must(state.DoString(script))
	result, err := luajson.Encode(state.Get(-1))
	a.must(err)
	return result
}

// expect checks the health and the actions on offer, and what Flux makes of the same status.
func (a *argoCD) expect(health, actions string, flux kstatus.Status) {
	a.Helper()
	var got struct{ Status, Message string }
	var offers map[string]struct{ Disabled bool }
	object := a.live()
	a.must(json.Unmarshal(a.evaluate(a.health, object), &got))
	a.must(json.Unmarshal(a.evaluate(a.actions.Discovery, object), &offers))
	var enabled []string
	for _, action := range a.actions.Definitions {
		if offer, listed := offers[action.Name]; listed && !offer.Disabled {
			enabled = append(enabled, action.Name)
		}
	}
	if got.Status != health || !slices.Equal(enabled, strings.Fields(actions)) || (health != "Healthy" && got.Message == "") {
		a.Fatalf("got %+v with %v, want %s with [%s]", got, enabled, health, actions)
	}
	a.expectKstatus(flux)
}

// act sends what an action changes to the status subresource, and waits until the controller has carried it out.
// A lifetime of 0 is that of a command which never expires.
func (a *argoCD) act(name string, lifetime time.Duration) {
	a.Helper()
	answered := len(a.get().Status.Commands)
	a.send(name, lifetime)
	a.expectAnswer(name, answered)
}

func (a *argoCD) send(name string, lifetime time.Duration) {
	a.Helper()
	object := a.live()
	for _, action := range a.actions.Definitions {
		if action.Name == name {
			before := time.Now().Truncate(time.Second)
			patch, err := jsonpatch.CreateMergePatch(a.evaluate("return obj", object), a.evaluate(action.Script, object))
			a.must(err)
			a.must(unless(strings.HasPrefix(string(patch), `{"status":{"command":`), "%s changes %s", name, patch))
			var sent struct{ Status v1alpha1.RolloutStatus }
			a.must(json.Unmarshal(patch, &sent))
			expires := sent.Status.Command.Expires
			if (expires == nil) != (lifetime == 0) || expires != nil && (expires.Time.Before(before.Add(lifetime)) || time.Until(expires.Time) > lifetime) {
				a.Errorf("%s expires at %v, want a lifetime of %s", name, expires, lifetime)
			}
			a.patch("rollouts", a.name, string(patch), "status")
		}
	}
}

func (a *argoCD) expectAnswer(name string, answered int) {
	a.Helper()
	status := a.waitFor("the answer to "+name, func(s v1alpha1.RolloutStatus) bool { return len(s.Commands) > answered })
	if got := status.Commands[answered]; string(got.Verb) != name || got.Refusal != "" || got.User != "Argo CD" {
		a.Fatalf("%s was answered with %+v", name, got)
	}
}

func TestArgoCDAndFluxFollowARelease(t *testing.T) {
	e := newEnv(t)
	controller := e.startController()
	a := configureArgoCD(e.rollout(steps(weight(20), hold, weight(50), hold)))
	a.startLoad()
	a.expect("Healthy", "", kstatus.CurrentStatus)

	// The status of the earlier spec must not pass for this one's.
	e.must(controller.Stop())
	a.setImage("v2")
	a.expect("Progressing", "", kstatus.InProgressStatus)
	held := e.Kubelet.Hold(e.namespace, ofVersion("v2"))
	controller = e.startController()
	a.waitForPhase(v1alpha1.Progressing)
	a.expect("Progressing", "promote-full abort rollback", kstatus.InProgressStatus)
	held.Release()

	a.waitForPause(1)
	a.expect("Suspended", "promote promote-full abort rollback", kstatus.InProgressStatus)
	// An abort takes the place of a promote that waits for the controller.
	e.must(controller.Stop())
	a.send("promote", 5*time.Minute)
	a.expect("Suspended", "abort rollback", kstatus.InProgressStatus)
	a.send("abort", 0)
	e.startController()
	a.expectAnswer("abort", 0)
	a.waitForWeights(shares{"v1": 100})
	a.expect("Degraded", "retry rollback", kstatus.FailedStatus)
	a.act("retry", 5*time.Minute)
	a.waitForPause(1)
	a.act("promote", 5*time.Minute)
	a.waitForPause(3)
	a.act("promote-full", 5*time.Minute)
	a.waitForStable("v2")
	a.expect("Healthy", "rollback", kstatus.CurrentStatus)

	a.act("rollback", time.Hour)
	a.waitForWeights(shares{"v1": 100})
	a.expect("Degraded", "retry", kstatus.FailedStatus)
	a.setImage("v1")
	a.waitForHealthy()
	a.expect("Healthy", "", kstatus.CurrentStatus)
}
