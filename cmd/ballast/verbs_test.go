package main

import (
	"fmt"
	"io/fs"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"

	"github.com/ballast-rollouts/ballast/cmd/ballast/internal/command"
	"github.com/ballast-rollouts/ballast/cmd/ballast/internal/view"
	"github.com/ballast-rollouts/ballast/controller/client"
	"github.com/ballast-rollouts/ballast/controller/manifests"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/e2e/sandbox"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

// TestVerbs runs on a real API server without a controller. The test writes the status in its place,
// so every state stays put and the output can be pinned.
func TestVerbs(t *testing.T) {
	s := sandbox.StartForTest(t, sandbox.Options{NoRouteGroups: true})
	now = func() time.Time { return time.Now().Add(10*time.Hour + time.Minute) }
	t.Cleanup(func() { now = time.Now })

	newTranscript(t, "not-installed", "--kubeconfig", s.Kubeconfig).run("get shop")
	crd, err := fs.ReadFile(manifests.CRDFiles, "crds/ballast.dev_rollouts.yaml")
	check(t, err)
	check(t, s.InstallCRDs(t.Context(), string(crd)))

	for name, test := range map[string]func(*stage){
		"show": showVerbs, "release": releaseVerbs, "weights": weightVerbs, "template": templateVerbs, "workload": workloadVerbs, "race": promoteRaces,
		"rollback": rollbackVerbs, "unanswered": unansweredVerbs, "history": historyVerbs, "lapsing": lapsingVerbs, "held": heldVerbs,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(newStage(t, s, name))
		})
	}
}

func showVerbs(s *stage) {
	s.do("list", "get shop", "traffic shop", "traffic shop -o yaml", "history shop", "get shoe", "get shop --context nowhere", "status shop --no-watch")
	for typed, plain := range map[string]string{"get rollout shop": "get shop", "history ro/shop": "history shop", "get rollouts": "list"} {
		got, _, code := execute(s.t, "", append(strings.Fields(typed), s.hidden...)...)
		if want, _, _ := execute(s.t, "", append(strings.Fields(plain), s.hidden...)...); got != want || code != 0 {
			s.t.Errorf("%s: exit %d with %q, want %q", typed, code, got, want)
		}
	}
	// How much it prints first depends on the machine.
	if _, stderr, code := execute(s.t, "", append([]string{"status", "shop", "--timeout=1s"}, s.hidden...)...); code != 1 || !strings.Contains(stderr, "not healthy after 1s") {
		s.t.Errorf("status --timeout: exit %d, %s", code, stderr)
	}
	s.status(`"phase": "Healthy", "message": null, "stableRS": "h3", "pauseConditions": null`)
	s.answer.Store(new(""))
	s.do("status shop", "pause shop")
	s.comment("the controller has not seen that")
	s.run("status shop --no-watch")
	s.run("list")
}

func releaseVerbs(s *stage) {
	s.do("retry shop", "pause shop", "resume shop", "pause shop", "promote shop")
	s.show("{.spec.paused}{.status.pauseConditions}")
	s.do("promote shop", "pause shop", "promote shop", "abort shop", "abort shop", "status shop", "promote shop", "promote shop --full", "retry shop", "promote shop --full")
	s.show("{.status.abort} {.status.promoteFull}")
	s.patch(`{"spec": {"strategy": {"canary": null, "batches": {"numBatches": 3, "batchPartition": 0}}}}`)
	s.status(`"batches": {"currentBatch": 1}`)
	s.do("promote shop")
	s.status(`"stableRS": "h3"`)
	s.do("promote shop", "abort shop", "restart shop")
	if at := s.rollout().Spec.RestartAt; at == nil || at.After(time.Now()) {
		s.t.Errorf("restartAt is %v, want a time that has come", at)
	}
}

func rollbackVerbs(s *stage) {
	to := "{.status.commands[0].to}"
	s.comment("a release is under way")
	s.do("rollback shop --to-revision 9", "rollback shop --reason "+strings.Repeat("x", 257), "rollback shop --reason=slow")
	s.show(to + " {.status.commands[0].user} {.status.commands[0].reason}")
	s.comment("it is a return to the previous stable revision")
	s.status(`"previousStableRS": "h3"`)
	s.do("rollback shop", "undo shop")
	s.comment("it has ended")
	s.status(`"stableRS": "h3", "previousStableRS": "h2"`)
	s.do("rollback shop")
	s.comment("it has been rolled back")
	s.status(`"stableRS": "h2", "previousStableRS": null, "rolledBackFrom": "h3", "abort": true, "abortMessage": "by request of alice"`)
	s.do("rollback shop", "status shop", "undo shop", "undo shop", "rollback shop --to-revision v1")
	s.comment("there has been only one stable revision")
	s.status(`"stableRS": "h3", "rolledBackFrom": null, "abort": false`)
	s.do("rollback shop")
}

func unansweredVerbs(s *stage) {
	s.answer.Store(new(`"commands": [{"id": %q, "verb": "promote", "refusal": "invalid spec"}], "command": null`))
	s.do("promote shop")
	s.answer.Store(new(`"commands": [{"id": "another than %s", "verb": "abort"}], "command": null`))
	s.do("promote shop")
	s.comment("the controller is not running")
	s.answer.Store(new(""))
	s.do("pause shop", "promote shop -t 100ms", "abort shop -t 100ms", "rollback shop -t 100ms", "abort shop -t 0s")
	s.show("{.spec.paused} {.status.abort}{.status.command}")
	s.comment("only the way back passes a command that waits")
	s.status(`"command": {"id": "left", "verb": "retry", "user": "bob"}`)
	s.do("promote shop --full", "abort shop -t 100ms")
}

// lapsingVerbs shows how long each command would stay in status if its sender were killed.
func lapsingVerbs(s *stage) {
	lifetime := func(line string) {
		s.do(line)
		if expires := s.rollout().Status.Commands[0].Expires; expires != nil {
			s.comment("it expires in about " + view.Duration(time.Until(expires.Time).Round(30*time.Minute)))
		}
	}
	lifetime("promote shop -t 30m")
	lifetime("rollback shop")
	lifetime("abort shop")
	s.comment("no release is under way")
	s.status(`"abort": false, "abortedAt": null, "stableRS": "h3", "previousStableRS": "h1"`)
	lifetime("rollback shop")
}

func heldVerbs(s *stage) {
	s.status(`"freeze": {"name": "weekend", "reason": "nobody is at work", "until": "2030-01-07T07:00:00Z"}`)
	s.do("set image shop app=shop:v4", "undo shop --to-revision 2", "resume shop", "traffic shop --hand-back")
	s.status(`"freeze": null, "message": "invalid spec: spec.selector: wrong", "conditions": [
		{"type": "InvalidSpec", "status": "True", "reason": "InvalidSpec", "message": "", "lastTransitionTime": "2026-03-01T12:00:00Z"}]`)
	s.do("set image shop app=shop:v5")
}

func weightVerbs(s *stage) {
	s.do("traffic shop v2 50", "traffic shop h3 0.5%")
	s.show("{.spec.traffic}")
	s.do("promote shop", "traffic shop stable 100", "traffic shop 1 70", "traffic shop latest 100", "traffic shop latest 0",
		"traffic shop v9 1", "traffic shop trial 1", "traffic shop 1 101", "traffic shop 1 0.001", "traffic shop 1 NaN", "traffic shop 1", "traffic shop --hand-back")
	s.comment("revision 2 was aborted")
	_, err := s.sandbox.Kubectl(s.t.Context(), "annotate", "replicaset/shop-h2", "-n", s.namespace, "ballast.dev/standing=failed")
	check(s.t, err)
	s.do("traffic shop 2 20")
	s.show("{.spec.traffic}")
}

func templateVerbs(s *stage) {
	const source = "{..containers[0].image} {..initContainers[0].image} {.spec.configurationResources}"
	s.do("set image shop app=shop:v4", "set image shop app=shop:v4", "set image shop ap=shop:v4", "set image shop shop:v4", "set image shop *=all:v5 app=shop:v5")
	s.show(source)
	s.do("undo shop")
	s.show(source)
	s.do("undo shop", "undo shop --to-revision 2", "undo shop --to-revision 9")
	s.show(source)
	s.comment("revision 3 is stable, and the release of the template in the spec has not begun")
	s.status(`"stableRS": "h3", "previousStableRS": "h1", "history": null`)
	s.do("undo shop")
	s.comment("revision 2 was never stable")
	s.do("undo shop")
}

func workloadVerbs(s *stage) {
	check(s.t, s.sandbox.Apply(s.t.Context(), `{"apiVersion": "v1", "kind": "PodTemplate", "metadata": {"name": "pods"}, "template": `+podTemplate(3)+`}`, s.namespace))
	s.patch(`{"spec": {"template": null, "workloadRef": {"kind": "PodTemplate", "name": "pods"}}}`)
	s.status(`"phase": "Healthy", "message": null, "workloadObservedGeneration": 1`)
	s.do("status shop", "set image shop app=shop:v4", "status shop --no-watch")
	changes, err := s.sandbox.Client.CoreV1().PodTemplates(s.namespace).Watch(s.t.Context(), metav1.ListOptions{})
	check(s.t, err)
	go func() {
		for change := range changes.ResultChan() {
			if pods, ok := change.Object.(metav1.Object); ok {
				s.answerWith(fmt.Sprintf(`{"status": {"workloadObservedGeneration": %d}}`, pods.GetGeneration()))
			}
		}
	}()
	s.do("undo shop")
	s.showOf("podtemplate/pods", "{..containers[0].image}")
	s.show("{.spec.configurationResources}")
}

// promoteRaces changes the Rollout between a promote's read and its write.
func promoteRaces(s *stage) {
	for _, meanwhile := range []string{`"message": "only the message"`, `"currentStepIndex": 3`, `"attempt": 2`, `"currentPodHash": "h2"`} {
		s.status(pausedRelease)
		var once sync.Once
		config := rest.CopyConfig(s.sandbox.Config)
		config.Wrap(func(next http.RoundTripper) http.RoundTripper {
			return roundTripper(func(request *http.Request) (*http.Response, error) {
				if request.Method == http.MethodPatch {
					once.Do(func() { s.status(meanwhile) })
				}
				return next.RoundTrip(request)
			})
		})
		cluster, err := command.New(config)
		check(s.t, err)
		result, err := cluster.Promote(s.t.Context(), s.namespace, "shop")
		s.comment(fmt.Sprintf("%s: %q, %v; pauses left: %d", meanwhile, result, err, len(s.rollout().Status.PauseConditions)))
	}
	cluster, err := command.New(s.sandbox.Config)
	check(s.t, err)
	_, err = cluster.Provided(func(r *v1alpha1.Rollout) error {
		return fmt.Errorf("it has %s now", r.Status.CurrentPodHash)
	}).PromoteFull(s.t.Context(), s.namespace, "shop")
	s.comment(fmt.Sprintf("in full, from a page that showed h3: %v; promoteFull: %v", err, s.rollout().Status.PromoteFull))
}

type roundTripper func(*http.Request) (*http.Response, error)

func (f roundTripper) RoundTrip(request *http.Request) (*http.Response, error) { return f(request) }

// stage is a namespace with the Rollout shop, paused in the release of its third revision.
type stage struct {
	*transcript
	sandbox   *sandbox.Sandbox
	namespace string
	rollouts  *client.Rollouts
	// answer, if set, is the status that a command gets, with a place for its ID. With "" it gets none, nor does an edit.
	answer atomic.Pointer[string]
}

// answerCommands does as little in the controller's place as lets a verb return.
func (s *stage) answerCommands() {
	effects := map[v1alpha1.Verb]string{
		v1alpha1.VerbPromote: `, "pauseConditions": null`, v1alpha1.VerbPromoteFull: `, "promoteFull": true`,
		v1alpha1.VerbAbort: `, "abort": true, "abortedAt": "2026-03-01T12:00:00Z"`, v1alpha1.VerbRetry: `, "abort": false, "abortedAt": null`,
	}
	changes, err := s.rollouts.Watch(s.t.Context(), metav1.ListOptions{})
	check(s.t, err)
	go func() {
		for change := range changes.ResultChan() {
			r, ok := change.Object.(*v1alpha1.Rollout)
			switch answer := s.answer.Load(); {
			case !ok, answer != nil && *answer == "":
			case r.Status.Command != nil && answer != nil:
				s.answerWith(`{"status": {` + fmt.Sprintf(*answer, r.Status.Command.ID) + "}}")
			case r.Status.Command != nil:
				s.answerWith(`{"status": {"command": null, "commands": [` + k8s.JSON(r.Status.Command) + "]" + effects[r.Status.Command.Verb] + "}}")
			case r.Status.ObservedGeneration != r.Generation:
				s.answerWith(fmt.Sprintf(`{"metadata": {"resourceVersion": %q}, "status": {"observedGeneration": %d}}`, r.ResourceVersion, r.Generation))
			}
		}
	}()
}

// answerWith patches the status from another goroutine. If that fails, so does the verb.
func (s *stage) answerWith(patch string) {
	_, _ = s.rollouts.Patch(s.t.Context(), "shop", types.MergePatchType, []byte(patch), metav1.PatchOptions{}, "status")
}

const pausedRelease = `"phase": "Paused", "message": "paused at step 2", "stableRS": "h1", "currentPodHash": "h3", "currentStepIndex": 1, "attempt": 1,
	"pauseConditions": [{"reason": "CanaryPauseStep", "startTime": "2026-03-01T12:00:00.000000Z"}], "replicas": 5, "readyReplicas": 5, "updatedReplicas": 1,
	"traffic": [
		{"revision": 1, "podTemplateHash": "h1", "version": "v1", "desiredWeight": 80, "weight": 80, "replicas": 4, "readyReplicas": 4},
		{"revision": 3, "podTemplateHash": "h3", "version": "v3", "desiredWeight": 20, "weight": 20, "replicas": 1, "readyReplicas": 1}],
	"history": [{"time": "2026-03-01T12:00:00.000000Z", "cause": "step 1", "weights": [
		{"revision": 1, "podTemplateHash": "h1", "before": 100, "after": 80}, {"revision": 3, "podTemplateHash": "h3", "before": 0, "after": 20}]}]`

func podTemplate(version int) string {
	return fmt.Sprintf(`{"metadata": {"labels": {"app": "shop", "app.kubernetes.io/version": "v%d"}}, "spec": {
		"initContainers": [{"name": "migrate", "image": "migrate:v%[1]d"}], "containers": [{"name": "app", "image": "shop:v%[1]d"}]}}`, version)
}

func newStage(t *testing.T, box *sandbox.Sandbox, name string) *stage {
	ballast, err := client.New(box.Config)
	check(t, err)
	s := &stage{transcript: newTranscript(t, name, "--kubeconfig", box.Kubeconfig, "-n", name), sandbox: box, namespace: name, rollouts: ballast.Rollouts(name)}
	check(t, box.Apply(t.Context(), `{"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "`+name+`"}}
		{"apiVersion": "ballast.dev/v1alpha1", "kind": "Rollout", "metadata": {"name": "shop"}, "spec": {
		"selector": {"matchLabels": {"app": "shop"}}, "template": `+podTemplate(3)+`, "ingress": {"hosts": ["shop.example.org"], "backendPort": 80},
		"configurationResources": [{"configMap": {"name": "settings", "data": {"of": "v3"}}}, {"secretRef": {"name": "keys"}}],
		"strategy": {"canary": {"steps": [{"setWeight": 20}, {"pause": {}}, {"setWeight": 50}, {"pause": {}}]}}}}`, name, "--server-side"))

	owner := fmt.Sprintf(`{"apiVersion": "ballast.dev/v1alpha1", "kind": "Rollout", "name": "shop", "uid": %q, "controller": true}`, s.rollout().UID)
	var sets strings.Builder
	for i, set := range []struct{ hash, label, owner string }{
		{"h1", "", owner}, {"h2", "", owner}, {"h3", "", owner}, {"trial", `, "ballast.dev/experiment": "trial"`, owner}, {"foreign", "", ""},
	} {
		source := fmt.Sprintf(`{"template": %s, "configMaps": [{"name": "settings", "data": {"of": "v%d"}}]}`, podTemplate(i+1), i+1)
		fmt.Fprintf(&sets, `{"apiVersion": "apps/v1", "kind": "ReplicaSet", "metadata": {"name": "shop-%s", "ownerReferences": [%s],
			"labels": {"ballast.dev/rollout": "shop", "rollouts-pod-template-hash": %[1]q%[3]s}, "annotations": {"ballast.dev/revision": "%d", "ballast.dev/source": %q}},
			"spec": {"replicas": 0, "selector": {"matchLabels": {"app": "shop"}}, "template": %s}}`, set.hash, set.owner, set.label, i+1, source, podTemplate(i+1))
	}
	check(t, box.Apply(t.Context(), sets.String(), name))
	s.status(pausedRelease)
	s.answerCommands()
	return s
}

// do runs commands, each after the controller would have seen the spec.
func (s *stage) do(lines ...string) {
	for _, line := range lines {
		s.status()
		s.run(line)
	}
}

func (s *stage) rollout() *v1alpha1.Rollout {
	r, err := s.rollouts.Get(s.t.Context(), "shop", metav1.GetOptions{})
	check(s.t, err)
	return r
}

func (s *stage) patch(patch string, subresource ...string) {
	_, err := s.rollouts.Patch(s.t.Context(), "shop", types.MergePatchType, []byte(patch), metav1.PatchOptions{}, subresource...)
	check(s.t, err)
}

func (s *stage) status(fields ...string) {
	fields = append(fields, fmt.Sprintf(`"observedGeneration": %d`, s.rollout().Generation))
	s.patch(`{"status": {`+strings.Join(fields, ", ")+"}}", "status")
}

// show records what is now stored in the Rollout.
func (s *stage) show(jsonPath string) { s.showOf("rollouts.ballast.dev/shop", jsonPath) }

func (s *stage) showOf(object, jsonPath string) {
	stored, err := s.sandbox.Kubectl(s.t.Context(), "get", object, "-n", s.namespace, "-o", "jsonpath="+jsonPath)
	check(s.t, err)
	s.comment(strings.TrimSpace(jsonPath + " is: " + stored))
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
