package e2e

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	jsonpatch "gopkg.in/evanphx/json-patch.v4"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"

	"github.com/ballast-rollouts/ballast/core/names"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

// baseRollout is what a test starts from. It says what differs in modifiers: pieces of YAML that are
// merged into the spec, where a null removes a field.
// Its long drain outlasts a Skipper that is starved of CPU, and holds no test up.
const baseRollout = `
apiVersion: ballast.dev/v1alpha1
kind: Rollout
metadata: {name: "%[1]s"}
spec:
  replicas: 2
  drainSeconds: 20
  selector: {matchLabels: {app: shop}}
  template:
    metadata: {labels: {app: shop, app.kubernetes.io/version: v1}}
    spec:
      containers: [{name: app, image: "shop:v1", ports: [{containerPort: 18080}]}]
  ingress: {hosts: ["%[2]s.example.org"], backendPort: 18080}
  strategy:
    canary: {scaleDownDelaySeconds: 1, abortScaleDownDelaySeconds: 1}
`

// Modifiers.
const (
	onIngress       = `{routegroup: null, ingress: {hosts: [shop.example.org], backendPort: 18080}}`
	onRouteGroup    = `{ingress: null, routegroup: {hosts: [shop.example.org], backendPort: 18080}}`
	withoutRouter   = `{ingress: null, strategy: {canary: {scaleDownDelaySeconds: null, abortScaleDownDelaySeconds: null}}}`
	shrinkingStable = `strategy: {canary: {dynamicStableScale: true}}`
	// quick gives an example the base Rollout's delays.
	quick = `{drainSeconds: 20, strategy: {canary: {scaleDownDelaySeconds: 1, abortScaleDownDelaySeconds: 1}}}`
)

func replicas(count int) string { return fmt.Sprint("replicas: ", count) }

// canary sets fields of the canary strategy: canary("maxSurge: 1, maxUnavailable: 0").
func canary(fields string) string { return "strategy: {canary: {" + fields + "}}" }

// steps sets the steps: steps(weight(20), hold, "pause: {duration: 1}").
func steps(list ...string) string { return canary("steps: [{" + strings.Join(list, "}, {") + "}]") }

const hold = "pause: {}"

func weight(percent float64) string { return fmt.Sprint("setWeight: ", percent) }

// image sets the image's tag, which the pods answer with, and the version label.
func image(version string) string {
	return fmt.Sprintf(`template: {metadata: {labels: {app.kubernetes.io/version: %[1]s}},
  spec: {containers: [{name: app, image: "shop:%[1]s", ports: [{containerPort: 18080}]}]}}`, version)
}

// podAnnotation steers the pods; see sandbox.AnnotationErrorRate and its like.
func podAnnotation(key, value string) string {
	return fmt.Sprintf("template: {metadata: {annotations: {%q: %q}}}", key, value)
}

// onBothRouteKinds runs a test once with each of the modifiers onIngress and onRouteGroup.
func onBothRouteKinds(t *testing.T, test func(e *env, route string)) {
	t.Parallel()
	t.Run("Ingress", func(t *testing.T) { test(newEnv(t), onIngress) })
	t.Run("RouteGroup", func(t *testing.T) { test(newEnv(t), onRouteGroup) })
}

// rollout is a Rollout of a test. Its revisions go by their version: "v1", "v2".
type rollout struct {
	*env
	name, host string
}

// rollout applies the base Rollout, named shop, and waits until it is healthy.
func (e *env) rollout(modifiers ...string) *rollout {
	e.Helper()
	r := e.applyRollout(e.manifest("shop", modifiers...))
	r.waitForHealthy()
	return r
}

// rolloutFromExample applies a file of docs/examples, and waits until its Rollout is healthy.
func (e *env) rolloutFromExample(file string, modifiers ...string) *rollout {
	e.Helper()
	r := e.applyRollout(e.example(file), modifiers...)
	r.waitForHealthy()
	return r
}

// manifest returns the base Rollout under a name, with the host NAME.example.org.
func (e *env) manifest(name string, modifiers ...string) string {
	e.Helper()
	content, err := e.modified(e.decode(fmt.Sprintf(baseRollout, name, names.LabelValue(name)))[0], modifiers).MarshalJSON()
	e.must(err)
	return string(content)
}

// applyRollout applies documents of which one is a Rollout, and does not wait.
func (e *env) applyRollout(documents string, modifiers ...string) *rollout {
	e.Helper()
	var r *rollout
	for _, object := range e.decode(documents) {
		if object.GetKind() == "Rollout" {
			object = e.modified(object, modifiers)
			r = &rollout{env: e, name: object.GetName(), host: names.LabelValue(object.GetName()) + "." + e.domain}
		}
		e.must(e.applyObject(object))
	}
	return r
}

func (e *env) modified(object *unstructured.Unstructured, modifiers []string) *unstructured.Unstructured {
	e.Helper()
	content, err := object.MarshalJSON()
	e.must(err)
	for _, modifier := range modifiers {
		content, err = jsonpatch.MergePatch(content, e.specPatch(modifier))
		e.must(err)
	}
	merged := &unstructured.Unstructured{}
	e.must(merged.UnmarshalJSON(content))
	return merged
}

func (e *env) specPatch(modifier string) []byte {
	e.Helper()
	return fmt.Appendf(nil, `{"spec": %s}`, e.toJSON(modifier))
}

// change applies modifiers to the live Rollout, in one write.
func (r *rollout) change(modifiers ...string) {
	r.Helper()
	r.must(r.tryChange(modifiers...))
}

func (r *rollout) tryChange(modifiers ...string) (err error) {
	r.Helper()
	patch := []byte("{}")
	for _, modifier := range modifiers {
		patch, err = jsonpatch.MergeMergePatches(patch, r.specPatch(modifier))
		r.must(err)
	}
	return r.tryPatch("rollouts", r.name, string(patch))
}

// setImage changes the image's tag and the version label. Unlike the modifier image, it keeps the rest of the container.
func (r *rollout) setImage(version string) {
	r.Helper()
	patch := fmt.Appendf(nil, `[{"op": "add", "path": "/spec/template/metadata/labels/app.kubernetes.io~1version", "value": %q},
		{"op": "add", "path": "/spec/template/spec/containers/0/image", "value": %q}]`, version, "shop:"+version)
	_, err := r.ballast.Rollouts(r.namespace).Patch(r.ctx, r.name, types.JSONPatchType, patch, metav1.PatchOptions{})
	r.must(err)
}

func (r *rollout) promote()     { r.Helper(); r.command("pauseConditions: null") }
func (r *rollout) promoteFull() { r.Helper(); r.command("promoteFull: true") }
func (r *rollout) abort()       { r.Helper(); r.command("abort: true") }
func (r *rollout) retry()       { r.Helper(); r.command("abort: false") }

func (r *rollout) command(field string) {
	r.Helper()
	r.patch("rollouts", r.name, "status: {"+field+"}", "status")
}

func (r *rollout) get() *v1alpha1.Rollout {
	r.Helper()
	object, err := r.ballast.Rollouts(r.namespace).Get(r.ctx, r.name, metav1.GetOptions{})
	r.must(err)
	return object
}

// waitFor returns the first status that describes the current spec and passes the test.
func (r *rollout) waitFor(what string, test func(v1alpha1.RolloutStatus) bool) (status v1alpha1.RolloutStatus) {
	r.Helper()
	r.whenever("rollouts", func() error {
		object, err := r.ballast.Rollouts(r.namespace).Get(r.ctx, r.name, metav1.GetOptions{})
		if err != nil {
			return err
		}
		status = object.Status
		return unless(status.ObservedGeneration == object.Generation && test(status),
			"want %s, but generation %d of %s has %s", what, object.Generation, r.name, summary(status))
	})
	return status
}

func summary(s v1alpha1.RolloutStatus) string {
	return fmt.Sprintf("%s at step %d of generation %d with %v: %s", s.Phase, stepOf(s), s.ObservedGeneration, weightsOf(s), s.Message)
}

func stepOf(s v1alpha1.RolloutStatus) int { return int(ptr.Deref(s.CurrentStepIndex, -1)) }

func (r *rollout) waitForPhase(phase v1alpha1.Phase) v1alpha1.RolloutStatus {
	r.Helper()
	return r.waitFor(string(phase), func(s v1alpha1.RolloutStatus) bool { return s.Phase == phase })
}

func (r *rollout) waitForHealthy() v1alpha1.RolloutStatus {
	r.Helper()
	return r.waitForPhase(v1alpha1.Healthy)
}

// waitForStable waits until the release of a version is complete.
func (r *rollout) waitForStable(version string) v1alpha1.RolloutStatus {
	r.Helper()
	return r.waitFor(version+" to be stable", func(s v1alpha1.RolloutStatus) bool {
		return s.Phase == v1alpha1.Healthy && s.StableRS == revisionOf(s, version).PodTemplateHash
	})
}

// waitForPause waits for the pause at a step, counted from 0. The Skippers then serve its weights.
func (r *rollout) waitForPause(step int) v1alpha1.RolloutStatus {
	r.Helper()
	return r.waitFor(fmt.Sprint("the pause at step ", step), func(s v1alpha1.RolloutStatus) bool {
		return len(s.PauseConditions) > 0 && stepOf(s) == step
	})
}

// waitForMessage waits for a status message that contains text.
func (r *rollout) waitForMessage(text string) v1alpha1.RolloutStatus {
	r.Helper()
	return r.waitFor(fmt.Sprintf("the message %q", text), func(s v1alpha1.RolloutStatus) bool { return strings.Contains(s.Message, text) })
}

// shares are percentages by version. A version with none is left out.
type shares map[string]float64

// waitForWeights waits for weights on the route object. The Skippers may not have seen them yet.
func (r *rollout) waitForWeights(want shares) v1alpha1.RolloutStatus {
	r.Helper()
	return r.waitFor(fmt.Sprint(want), func(s v1alpha1.RolloutStatus) bool { return maps.Equal(weightsOf(s), want) })
}

func weightsOf(s v1alpha1.RolloutStatus) shares {
	weights := shares{}
	for _, revision := range s.Traffic {
		if revision.Weight > 0 {
			weights[revision.Version] += revision.Weight
		}
	}
	return weights
}

// revisionOf returns the newest live revision with a version, or nothing.
func revisionOf(s v1alpha1.RolloutStatus, version string) v1alpha1.RevisionTraffic {
	for _, revision := range slices.Backward(s.Traffic) {
		if revision.Version == version && revision.Experiment == "" {
			return revision
		}
	}
	return v1alpha1.RevisionTraffic{}
}

// sizes are numbers of pods by version. A version with none is left out.
type sizes map[string]int

// waitForSizes waits until the ReplicaSets ask for exactly these pods and have them ready.
func (r *rollout) waitForSizes(want sizes) {
	r.Helper()
	r.whenever("replicasets", func() error { return r.hasSizes(want) })
}

func (r *rollout) hasSizes(want sizes) error {
	r.Helper()
	asked, ready := sizes{}, sizes{}
	for _, set := range r.replicaSets() {
		if version := set.Labels[v1alpha1.VersionLabel]; *set.Spec.Replicas > 0 || set.Status.Replicas > 0 {
			asked[version] += int(*set.Spec.Replicas)
			ready[version] += int(set.Status.AvailableReplicas)
		}
	}
	return unless(maps.Equal(asked, want) && maps.Equal(ready, want), "want the sizes %v, but they are %v, of which %v are ready", want, asked, ready)
}

func (r *rollout) children() metav1.ListOptions {
	return metav1.ListOptions{LabelSelector: v1alpha1.RolloutLabel + "=" + names.LabelValue(r.name)}
}

func (r *rollout) replicaSets() []appsv1.ReplicaSet {
	r.Helper()
	list, err := r.Client.AppsV1().ReplicaSets(r.namespace).List(r.ctx, r.children())
	r.must(err)
	return list.Items
}

// replicaSet waits for a version's ReplicaSet. Its Service and autoscaler have the same name.
func (r *rollout) replicaSet(version string) (found appsv1.ReplicaSet) {
	r.Helper()
	r.eventually(func() error {
		for _, found = range r.replicaSets() {
			if found.Labels[v1alpha1.VersionLabel] == version {
				return nil
			}
		}
		return fmt.Errorf("%s has no ReplicaSet", version)
	})
	return found
}

// pods returns a version's pods that are not being deleted, by name.
func (r *rollout) pods(version string) []corev1.Pod {
	r.Helper()
	list, err := r.Client.CoreV1().Pods(r.namespace).List(r.ctx, r.children())
	r.must(err)
	return slices.DeleteFunc(list.Items, func(pod corev1.Pod) bool {
		return pod.DeletionTimestamp != nil || pod.Labels[v1alpha1.VersionLabel] != version
	})
}

// ofVersion selects pods for Kubelet.Hold.
func ofVersion(version string) map[string]string {
	return map[string]string{v1alpha1.VersionLabel: version}
}
