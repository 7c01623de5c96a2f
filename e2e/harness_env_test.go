package e2e

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/yaml"
	"k8s.io/client-go/dynamic"
	sigsyaml "sigs.k8s.io/yaml"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/e2e/sandbox"
)

// env is one test's namespace, with the Skippers and the controller that serve it.
type env struct {
	*testing.T
	*cluster
	ctx       context.Context
	namespace string
	// domain takes the place of example.org in all that the test applies.
	domain string
	// skippers get the load, and a controller that is started later asks them.
	skippers     []*sandbox.Skipper
	controller   *controller
	controllerID string
	recorder     *recorder
}

// newEnv makes the test parallel and gives it a namespace on the shared cluster. When the test ends, its
// Rollouts must have kept their promises. If it fails, their status, events and log lines are shown.
func newEnv(t *testing.T) *env {
	t.Helper()
	t.Parallel()
	return newEnvOn(t, shared)
}

// newEnvOnOwnCluster is for a test that disturbs the API server or needs other CRDs.
// It has one Skipper, and no controller until startController.
func newEnvOnOwnCluster(t *testing.T, options sandbox.Options) *env {
	t.Helper()
	t.Parallel()
	options, err := withBallastCRDs(options)
	if err != nil {
		t.Fatal(err)
	}
	c, err := newCluster(t.Context(), sandbox.StartForTest(t, options), nil, sandbox.TrafficPredicate)
	if err != nil {
		t.Fatal(err)
	}
	c.noRouteGroups = options.NoRouteGroups
	return newEnvOn(t, c)
}

func newEnvOn(t *testing.T, c *cluster) *env {
	t.Helper()
	// Unlike the test's own context, this one lasts through the clean-up.
	ctx, cancel := context.WithCancel(context.Background())
	t.Cleanup(cancel)
	e := &env{T: t, cluster: c, ctx: ctx, skippers: c.skippers, controller: c.controller}
	var err error
	e.namespace, err = c.CreateNamespace(ctx, "test")
	e.must(err)
	e.domain = e.namespace + ".test"
	e.recorder = e.startRecorder()
	t.Cleanup(func() {
		e.checkPromises()
		if t.Failed() {
			t.Log(e.describe())
		}
		// Deleting the namespace would cost more than most tests. Its routes are what slows the others down.
		rollouts := e.Dynamic.Resource(v1alpha1.GroupVersion.WithResource("rollouts")).Namespace(e.namespace)
		e.must(rollouts.DeleteCollection(ctx, metav1.DeleteOptions{}, metav1.ListOptions{}))
	})
	return e
}

// startSkipper gives the test a Skipper of its own, in place of the shared ones. Start its controller afterwards.
func (e *env) startSkipper(options sandbox.SkipperOptions) *sandbox.Skipper {
	e.Helper()
	options.Flags = append(options.Flags, "-kubernetes-namespace="+e.namespace)
	skipper, err := e.StartSkipper(e.ctx, options)
	e.must(err)
	e.Cleanup(skipper.Stop)
	if slices.Equal(e.skippers, e.cluster.skippers) {
		e.skippers = nil
	}
	e.skippers = append(e.skippers, skipper)
	return skipper
}

// startController gives the test a controller of its own, for the Rollouts that it applies from now on.
func (e *env) startController(flags ...string) *controller {
	e.Helper()
	return e.startControllerAs(e.controllerKubeconfig, e.skippers, flags...)
}

// startFaultyController is startController behind a proxy that counts and spoils its requests.
func (e *env) startFaultyController(flags ...string) *sandbox.FaultProxy {
	e.Helper()
	proxy, err := e.StartFaultProxy(e.controllerKubeconfig)
	e.must(err)
	e.startControllerAs(proxy.Kubeconfig, e.skippers, flags...)
	return proxy
}

func (e *env) startControllerAs(kubeconfig string, skippers []*sandbox.Skipper, flags ...string) *controller {
	e.Helper()
	e.controllerID = e.namespace
	started, err := e.runController(e.ctx, kubeconfig, skippers,
		append([]string{"--namespace=" + e.namespace, "--controller-id=" + e.controllerID}, flags...)...)
	e.must(err)
	e.Cleanup(started.Kill)
	e.controller = started
	return started
}

func (e *env) must(err error) {
	e.Helper()
	if err != nil {
		e.Fatal(err)
	}
}

// eventually waits until check returns nil.
func (e *env) eventually(check func() error) {
	e.Helper()
	e.must(sandbox.Eventually(e.ctx, patience, func(context.Context) error {
		err := check()
		if err != nil {
			time.Sleep(300 * time.Millisecond) // dozens of tests ask the API server at once
		}
		return err
	}))
}

// consistently is for showing that something does not happen: check must return nil for a while.
func (e *env) consistently(duration time.Duration, check func() error) {
	e.Helper()
	for end := time.Now().Add(duration); time.Now().Before(end); time.Sleep(500 * time.Millisecond) {
		e.must(check())
	}
}

// unless returns an error if a condition does not hold.
func unless(holds bool, format string, args ...any) error {
	if holds {
		return nil
	}
	return fmt.Errorf(format, args...)
}

func (e *env) localize(text string) string {
	return strings.ReplaceAll(text, "example.org", e.domain)
}

// example returns a file of docs/examples. Its port is changed to one that a developer's machine has free.
func (e *env) example(file string) string {
	e.Helper()
	content, err := os.ReadFile(filepath.Join("..", "docs", "examples", file))
	e.must(err)
	return strings.ReplaceAll(string(content), "ort: 8080", "ort: 18080")
}

// apply applies YAML documents on the server side.
func (e *env) apply(documents string) {
	e.Helper()
	for _, object := range e.decode(documents) {
		e.must(e.applyObject(object))
	}
}

func (e *env) decode(documents string) []*unstructured.Unstructured {
	e.Helper()
	var objects []*unstructured.Unstructured
	for decoder := yaml.NewYAMLToJSONDecoder(strings.NewReader(e.localize(documents))); ; {
		object := &unstructured.Unstructured{}
		err := decoder.Decode(object)
		if errors.Is(err, io.EOF) {
			return objects
		}
		e.must(err)
		if object.GetKind() == "Rollout" && e.controllerID != "" {
			object.SetAnnotations(labels.Merge(object.GetAnnotations(), labels.Set{v1alpha1.ControllerAnnotation: e.controllerID}))
		}
		objects = append(objects, object)
	}
}

func (e *env) applyObject(object *unstructured.Unstructured) error {
	return e.applyObjectBy(object, true)
}

func (e *env) applyObjectBy(object *unstructured.Unstructured, force bool) error {
	kind := object.GroupVersionKind()
	mapping, err := e.mapper.RESTMapping(kind.GroupKind(), kind.Version)
	if meta.IsNoMatchError(err) {
		e.mapper.Reset()
		mapping, err = e.mapper.RESTMapping(kind.GroupKind(), kind.Version)
	}
	if err != nil {
		return err
	}
	namespace := cmp.Or(object.GetNamespace(), e.namespace)
	if mapping.Scope == meta.RESTScopeRoot {
		namespace = ""
	}
	_, err = e.Dynamic.Resource(mapping.Resource).Namespace(namespace).
		Apply(e.ctx, object.GetName(), object, metav1.ApplyOptions{FieldManager: "e2e", Force: force})
	return err
}

// objects reaches a resource, such as "ingresses", in the test's namespace.
func (e *env) objects(resource string) dynamic.ResourceInterface {
	e.Helper()
	full, err := e.mapper.ResourceFor(schema.ParseGroupResource(resource).WithVersion(""))
	e.must(err)
	return e.Dynamic.Resource(full).Namespace(e.namespace)
}

// names lists the objects of a resource, sorted.
func (e *env) names(resource string) []string {
	e.Helper()
	list, err := e.objects(resource).List(e.ctx, metav1.ListOptions{})
	e.must(err)
	var names []string
	for _, item := range list.Items {
		names = append(names, item.GetName())
	}
	return names
}

// patch merges YAML into an object. A null removes a field.
func (e *env) patch(resource, name, patch string, subresource ...string) {
	e.Helper()
	e.must(e.tryPatch(resource, name, patch, subresource...))
}

func (e *env) tryPatch(resource, name, patch string, subresource ...string) error {
	e.Helper()
	_, err := e.objects(resource).Patch(e.ctx, name, types.MergePatchType, e.toJSON(patch),
		metav1.PatchOptions{FieldValidation: metav1.FieldValidationStrict}, subresource...)
	return err
}

func (e *env) delete(resource, name string) {
	e.Helper()
	e.must(e.objects(resource).Delete(e.ctx, name, metav1.DeleteOptions{}))
}

func (e *env) toJSON(text string) []byte {
	e.Helper()
	content, err := sigsyaml.YAMLToJSONStrict([]byte(e.localize(text)))
	e.must(err)
	return content
}

// kubectl runs the real one in the test's namespace. It is slow; most tests use apply and patch.
func (e *env) kubectl(args ...string) string {
	e.Helper()
	output, err := e.Kubectl(e.ctx, append(args, "--namespace="+e.namespace)...)
	e.must(err)
	return output
}

// fetch returns the body of a page on loopback, such as a controller's metrics.
func (e *env) fetch(url string) string {
	e.Helper()
	response, err := http.Get(url)
	e.must(err)
	body, err := io.ReadAll(response.Body)
	e.must(errors.Join(err, response.Body.Close()))
	return string(body)
}

// events returns the events about the namespace's Rollouts, oldest first, as "Reason: message".
func (e *env) events() []string {
	e.Helper()
	list, err := e.Client.CoreV1().Events(e.namespace).List(e.ctx, metav1.ListOptions{FieldSelector: "involvedObject.kind=Rollout"})
	e.must(err)
	slices.SortFunc(list.Items, func(a, b corev1.Event) int { return cmp.Compare(versionOf(&a), versionOf(&b)) })
	var events []string
	for _, event := range list.Items {
		events = append(events, event.Reason+": "+event.Message)
	}
	return events
}

// waitForEvent waits for an event whose "Reason: message" contains text.
func (e *env) waitForEvent(text string) {
	e.Helper()
	e.eventually(func() error {
		return unless(strings.Contains(strings.Join(e.events(), "\n"), text), "no event says %q", text)
	})
}

func (e *env) describe() string {
	var text strings.Builder
	fmt.Fprintf(&text, "namespace %s\n--- changes\n%s", e.namespace, e.recorder)
	fmt.Fprintf(&text, "--- events\n%s\n", strings.Join(e.events(), "\n"))
	if e.controller != nil {
		lines := strings.Split(e.controller.Log(), "\n")
		if e.controller == e.cluster.controller {
			lines = slices.DeleteFunc(lines, func(line string) bool { return !strings.Contains(line, e.namespace) })
		}
		fmt.Fprintf(&text, "--- controller (running: %t)\n%s", e.controller.Running(), strings.Join(lines[max(0, len(lines)-30):], "\n"))
	}
	return text.String()
}
