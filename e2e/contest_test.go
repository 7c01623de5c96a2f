package e2e

import (
	"encoding/json"
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	admissionv1 "k8s.io/api/admission/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

// mutate has an admission webhook apply a JSON patch, in which NOW is the time, to each write of a resource in the namespace.
func (e *env) mutate(resource, patch string) (writes *atomic.Int32) {
	e.Helper()
	writes = &atomic.Int32{}
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		writes.Add(1)
		var review admissionv1.AdmissionReview
		if err := json.NewDecoder(r.Body).Decode(&review); err != nil {
			e.Error(err)
			return
		}
		review.Response = &admissionv1.AdmissionResponse{
			UID: review.Request.UID, Allowed: true, PatchType: new(admissionv1.PatchTypeJSONPatch),
			Patch: []byte(strings.ReplaceAll(e.localize(patch), "NOW", fmt.Sprint(time.Now().UnixNano()))),
		}
		_ = json.NewEncoder(w).Encode(review)
	}))
	e.Cleanup(server.Close)
	authority, err := json.Marshal(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}))
	e.must(err)
	e.apply(fmt.Sprintf(`{apiVersion: admissionregistration.k8s.io/v1, kind: MutatingWebhookConfiguration, metadata: {name: %[1]s}, webhooks: [{
  name: rival.ballast.test, admissionReviewVersions: [v1], sideEffects: None, failurePolicy: Ignore, clientConfig: {url: %[2]q, caBundle: %[3]s},
  namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: %[1]s}},
  rules: [{apiGroups: ["*"], apiVersions: ["*"], operations: [CREATE, UPDATE], resources: [%[4]s], scope: Namespaced}]}]}`, e.namespace, server.URL, authority, resource))
	e.Cleanup(func() {
		e.must(e.Client.AdmissionregistrationV1().MutatingWebhookConfigurations().Delete(e.ctx, e.namespace, metav1.DeleteOptions{}))
	})
	return writes
}

// expectFewChanges allows each of a few objects the writes that are left after the free ones. Without back-off there are hundreds.
func (e *env) expectFewChanges() {
	e.Helper()
	before := len(e.recorder.sorted())
	e.consistently(4*time.Second, func() error {
		count := len(e.recorder.sorted()) - before
		return unless(count <= 60, "%d changes within 4 s", count)
	})
	e.Logf("%d changes in 4 s", len(e.recorder.sorted())-before)
}

func TestAWriteThatAWebhookKeepsUndoingBacksOff(t *testing.T) {
	const stamp = `{"op": "add", "path": "/metadata/annotations/admitted-at", "value": "NOW"}`
	t.Parallel()
	for name, test := range map[string]struct{ resource, patch, says string }{
		"Ingress": {"ingresses", `[{"op": "add", "path": "/spec/tls", "value": [{"hosts": ["shop.example.org"], "secretName": "aNOW"}]},
			{"op": "add", "path": "/metadata/labels/team", "value": "theirs"}, ` + stamp + `]`, "changing metadata.labels.team of the Ingress shop"},
		"without a stamp": {"ingresses", `[{"op": "add", "path": "/metadata/labels/team", "value": "theirs"}]`, "changing metadata.labels.team of the Ingress shop"},
		"ReplicaSet":      {"replicasets", `[{"op": "add", "path": "/spec/minReadySeconds", "value": 1}, ` + stamp + `]`, "changing spec.minReadySeconds of the ReplicaSet shop-"},
		// The reply to a status write has no status, so the controller sees this change only if its watch comes first.
		"status": {"rollouts/status", `[{"op": "add", "path": "/status/selector", "value": "at=NOW"}]`, ""},
	} {
		t.Run(name, func(t *testing.T) {
			e := newEnv(t)
			e.mutate(test.resource, test.patch)
			r := e.rollout("ingress: {metadata: {labels: {team: ours}}}", steps(weight(20), hold, weight(50), hold))
			r.startLoad()
			r.setImage("v2")
			r.waitForPause(1)
			if test.says != "" {
				r.waitForMessage("something keeps " + test.says)
			}
			e.expectFewChanges()

			r.promote()
			r.waitForPause(3)
			r.expectShares(shares{"v1": 50, "v2": 50})
			r.abort()
			r.waitForSizes(sizes{"v1": 2})
			r.expectShares(shares{"v1": 100})
		})
	}
}

func TestAStatusThatAnotherWriterKeepsUndoingBacksOff(t *testing.T) {
	e := newEnv(t)
	r := e.rollout()
	e.eventually(func() error {
		r.command("selector: theirs")
		message := r.get().Status.Message
		return unless(strings.Contains(message, "something keeps resetting status.selector of the Rollout"), "the message is %q", message)
	})
}

func TestARunWhoseStatusKeepsBeingUndoneBacksOffAndEnds(t *testing.T) {
	e := newEnv(t)
	e.startController()
	writes := e.mutate("analysisruns/status", `[{"op": "add", "path": "/status/metricResults/0/metadata", "value": {"ResolvedWebURL": "NOW"}}]`)
	scores := e.startScores("count: 1", "check")
	r := e.rollout(steps("analysis: " + uses("check")))
	r.setImage("v2")
	e.eventually(func() error {
		return unless(strings.Contains(e.controller.Log(), "ResolvedWebURL of the AnalysisRun"), "the log tells of no contest")
	})
	e.consistently(2*time.Second, func() error { return unless(writes.Load() <= 20, "%d writes", writes.Load()) })
	scores.set("check", goodScore)
	r.waitForStable("v2")
}

func TestWhatAWebhookOnlyAddsIsNoContest(t *testing.T) {
	e := newEnv(t)
	e.mutate("ingresses", `[{"op": "add", "path": "/spec/tls", "value": [{"hosts": ["shop.example.org"], "secretName": "aNOW"}]},
		{"op": "add", "path": "/metadata/annotations/admitted-at", "value": "NOW"}]`)
	r := e.rollout(steps(weight(20), hold))
	r.setImage("v2")
	r.waitForPause(1)
	route := r.watchUsersObject("ingresses")
	route.waitFor("admitted-at")
	route.expectQuiet()
	if slices.ContainsFunc(r.statuses(), func(s v1alpha1.RolloutStatus) bool { return strings.Contains(s.Message, "something keeps") }) {
		t.Error("status has told of a contest")
	}
}

func TestTwoControllersWithDifferentFlagsBackOff(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct{ first, second, spec string }{
		"hosts":       {"--cluster-domain=example.org", "", "{}"},
		"annotations": {"--sync-ingress-annotation=team", "", "{}"},
		"weights":     {"", "--backend-weights-key=ballast.test/weights", "{}"},
		// To the second the spec is invalid.
		"status": {"--enable-configmap-support", "", "configurationResources: [{configMap: {name: settings, data: {a: b}}}]"},
	} {
		t.Run(name, func(t *testing.T) {
			e := newEnv(t)
			e.ignorePromises() // they hold for one controller
			e.startController(strings.Fields(e.localize(test.first))...)
			r := e.rollout(steps(weight(20), hold), test.spec)
			e.patch("rollouts", r.name, "metadata: {annotations: {team: ours}}")
			r.setImage("v2")
			r.waitForPause(1)
			e.startController(strings.Fields(test.second)...)
			r.waitForMessage("something keeps")
			e.expectFewChanges()
			r.abort()
			r.waitForWeights(shares{"v1": 100})
		})
	}
}
