package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	authorizationv1 "k8s.io/api/authorization/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/ballast-rollouts/ballast/controller/manifests"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

func (e *env) install(args ...string) string {
	e.Helper()
	output, err := exec.CommandContext(e.ctx, ballastProgram, append([]string{"install", "--kubeconfig=" + e.Kubeconfig}, args...)...).Output()
	if failure, ok := err.(*exec.ExitError); ok {
		e.Fatalf("ballast install: %s", failure.Stderr)
	}
	e.must(err)
	return string(output)
}

// installInNamespace returns the kubeconfig of a controller with rights in the test's namespace alone.
func (e *env) installInNamespace(args ...string) string {
	e.Helper()
	e.install(append(args, "--namespace="+e.namespace)...)
	kubeconfig, err := e.ServiceAccountKubeconfig(e.ctx, e.namespace, "ballast")
	e.must(err)
	return kubeconfig
}

// expectRights takes requests such as "patch rollouts.ballast.dev/status", with a leading ! for those that must be refused.
func (e *env) expectRights(user, namespace string, requests ...string) {
	e.Helper()
	for _, request := range requests {
		verb, target, _ := strings.Cut(strings.TrimPrefix(request, "!"), " ")
		target, subresource, _ := strings.Cut(target, "/")
		resource := schema.ParseGroupResource(target)
		e.eventually(func() error {
			review, err := e.Client.AuthorizationV1().SubjectAccessReviews().Create(e.ctx, &authorizationv1.SubjectAccessReview{
				Spec: authorizationv1.SubjectAccessReviewSpec{User: user, ResourceAttributes: &authorizationv1.ResourceAttributes{
					Namespace: namespace, Verb: verb, Group: resource.Group, Resource: resource.Resource, Subresource: subresource,
				}},
			}, metav1.CreateOptions{})
			e.must(err)
			return unless(review.Status.Allowed != strings.HasPrefix(request, "!"), "for %s in %q, %q does not hold", user, namespace, request)
		})
	}
}

func TestKustomizationAppliesWhatInstallDoes(t *testing.T) {
	e := newEnv(t)
	overlay := t.TempDir()
	e.must(os.CopyFS(filepath.Join(overlay, "base"), os.DirFS("../controller/manifests")))
	e.must(os.WriteFile(filepath.Join(overlay, "kustomization.yaml"), []byte(`
resources: [base]
components: [base/optional/configmap, base/optional/secret, base/optional/pcs]
images: [{name: localhost/ballast, newName: registry.test/ballast, newTag: v1}]
patches:
- target: {kind: Deployment, name: ballast}
  patch: '- {op: add, path: /spec/template/spec/containers/0/args/-, value: --skipper-service=kube-system/skipper-ingress}'
`), 0o600))
	kustomized, err := e.Kubectl(e.ctx, "kustomize", overlay)
	e.must(err)

	byName := func(documents string) map[string]any {
		objects := map[string]any{}
		for _, object := range e.decode(documents) {
			if object.GetKind() == "Deployment" {
				unstructured.RemoveNestedField(object.Object, "spec", "strategy") // empty, from its Go type
			}
			objects[object.GetKind()+" "+object.GetName()] = object.Object
		}
		return objects
	}
	flags := slices.Concat(configurationFlags, []string{"--dry-run", "--image=registry.test/ballast:v1", "--", "--skipper-service=kube-system/skipper-ingress"})
	got, want := byName(kustomized), byName(e.install(flags...))
	for name := range want {
		if !reflect.DeepEqual(got[name], want[name]) || len(got) != len(want) {
			e.Errorf("%s differs, or the number of objects (%d and %d)", name, len(got), len(want))
		}
	}

	_, err = e.Kubectl(e.ctx, "apply", "--dry-run=server", "--kustomize", overlay)
	e.must(err)

	// The namespace enforces the restricted Pod Security Standard.
	e.eventually(func() error {
		pods, err := e.Client.CoreV1().Pods(manifests.Namespace).List(e.ctx, metav1.ListOptions{})
		e.must(err)
		return unless(len(pods.Items) == 2, "%d of the controller's pods were admitted", len(pods.Items))
	})
}

func TestInstallGrantsNoMoreThanIsNeeded(t *testing.T) {
	e := newEnv(t)
	e.expectRights("system:serviceaccount:"+manifests.Namespace+":ballast", e.namespace,
		"create replicasets.apps", "!delete rollouts.ballast.dev", "!create pods", "!create pods/exec", "!delete deployments.apps",
		"!create secrets", "!update leases.coordination.k8s.io", "!create rolebindings.rbac.authorization.k8s.io")

	confined := "system:serviceaccount:" + e.namespace + ":ballast"
	e.installInNamespace("--enable-secret-support")
	e.expectRights(confined, e.namespace, "create replicasets.apps", "update leases.coordination.k8s.io", "list secrets", "!list configmaps")
	e.expectRights(confined, "default", "!create replicasets.apps", "!get secrets", "!list rollouts.ballast.dev")
	e.expectRights(confined, "", "watch clusteranalysistemplates.ballast.dev")
	e.installInNamespace("--image=registry.test/ballast:v1")
	e.expectRights(confined, e.namespace, "!list secrets")
	e.startVerb("install").expect(1, "nothing was done", "registry.test/ballast:v1")

	for _, role := range []string{"view", "edit"} {
		e.apply(fmt.Sprintf(`{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: %[1]s},
  roleRef: {kind: ClusterRole, name: %[1]s}, subjects: [{kind: User, name: %[1]s-user}]}`, role))
	}
	e.expectRights("view-user", e.namespace, "watch rollouts.ballast.dev", "list analysisruns.ballast.dev", "!patch rollouts.ballast.dev/status")
	e.expectRights("edit-user", e.namespace, "get rollouts.ballast.dev", "create rollouts.ballast.dev", "patch rollouts.ballast.dev/status",
		"update rollouts.ballast.dev/scale", "!update analysisruns.ballast.dev/status")
}

func TestTheAPIServerEnforcesTheStatedLimits(t *testing.T) {
	e := newEnv(t)
	rollouts := e.objects("rollouts")
	try := func(modifier string) error {
		_, err := rollouts.Create(e.ctx, e.decode(e.manifest("shop", modifier))[0], metav1.CreateOptions{DryRun: []string{metav1.DryRunAll}})
		return err
	}
	expectRefusal := func(field, modifier string) {
		if err := try(modifier); !apierrors.IsInvalid(err) || !strings.Contains(err.Error(), field+": ") {
			e.Errorf("past the limit of %s, got %v", field, err)
		}
	}
	for _, limit := range []struct {
		field          string
		most           int
		modifier, item string
	}{
		{"steps", 200, canary("steps: [%s]"), "{pause: {duration: %d}}"},
		{"traffic", 20, "traffic: [%s]", "{revision: %d, weight: 1}"},
		{"ingress.hosts", 100, "ingress: {hosts: [%s]}", "h%d.example.org"},
		{"routegroup.hosts", 100, "{ingress: null, routegroup: {backendPort: 18080, hosts: [%s]}}", "h%d.example.org"},
		{"routes", 200, "{ingress: null, routegroup: {backendPort: 18080, hosts: [a.example.org], routes: [%s]}}", "{path: /%d}"},
		{"setHeaderRoute.match", 16, steps("setHeaderRoute: {name: a, match: [%s]}"), "{headerName: h%d, headerValue: {exact: x}}"},
		{"setMirrorRoute.match", 16, steps("setMirrorRoute: {name: a, match: [%s]}"), "{path: {exact: /%d}}"},
	} {
		items := make([]string, limit.most+1)
		for i := range items {
			items[i] = fmt.Sprintf(limit.item, i+1)
		}
		if err := try(fmt.Sprintf(limit.modifier, strings.Join(items[1:], ", "))); err != nil {
			e.Errorf("at the limit of %s, got %v", limit.field, err)
		}
		expectRefusal(limit.field, fmt.Sprintf(limit.modifier, strings.Join(items, ", ")))
	}
	expectRefusal("limits.cpu", `template: {spec: {containers: [{name: app, image: shop, resources: {limits: {cpu: "1e-999999999"}}}]}}`)
}

// This controller serves all namespaces, so only its own care keeps an author at home.
func TestARolloutReachesNoOtherNamespace(t *testing.T) {
	e := newEnv(t)
	other := newEnvOn(t, shared)
	var err error
	e.controllerID = e.namespace
	e.controller, err = e.runController(e.ctx, e.controllerKubeconfig, e.skippers, append([]string{"--controller-id=" + e.controllerID}, configurationFlags...)...)
	e.must(err)
	e.Cleanup(e.controller.Kill)
	other.apply(`
{apiVersion: v1, kind: Secret, metadata: {name: private}, stringData: {token: theirs}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: private}}
---
{apiVersion: v1, kind: Service, metadata: {name: private}, spec: {selector: {app: shop}, ports: [{port: 18080}]}}
---
{apiVersion: v1, kind: PodTemplate, metadata: {name: private}, template: {metadata: {labels: {app: shop}}, spec: {containers: [{name: app, image: theirs}]}}}`)
	contents := func() (versions []string) {
		for _, resource := range []string{"secrets", "configmaps", "services", "podtemplates", "replicasets", "pods", "jobs"} {
			list, err := other.objects(resource).List(e.ctx, metav1.ListOptions{})
			e.must(err)
			for _, item := range list.Items {
				versions = append(versions, resource+"/"+item.GetName()+"@"+item.GetResourceVersion())
			}
		}
		return versions
	}
	before := contents()
	var called atomic.Bool
	check := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { called.Store(true) }))
	defer check.Close()

	for i, form := range []string{"private", "private.%[1]s", "%[1]s/private", "../../%[1]s/%[2]s/private"} {
		spell := func(resource string) string {
			return strings.NewReplacer("%[1]s", other.namespace, "%[2]s", resource).Replace(form)
		}
		for name, modifier := range map[string]string{
			"workload": fmt.Sprintf(`{template: null, workloadRef: {kind: PodTemplate, name: %q}}`, spell("podtemplates")),
			"service":  canary(fmt.Sprintf(`stableService: %q`, spell("services"))),
			"configuration": fmt.Sprintf(`configurationResources: [{secretRef: {name: %q}}, {configMapRef: {name: %q}}]`,
				spell("secrets"), spell("configmaps")),
		} {
			if status := e.applyRollout(e.manifest(fmt.Sprint(name, i), replicas(0), modifier)).waitForPhase(v1alpha1.Degraded); !strings.Contains(status.Message, "private") {
				e.Errorf("%s: %s", modifier, status.Message)
			}
		}
		run := fmt.Sprint("secret", i)
		e.apply(fmt.Sprintf(`{apiVersion: ballast.dev/v1alpha1, kind: AnalysisRun, metadata: {name: %s}, spec: {
  args: [{name: token, valueFrom: {secretKeyRef: {name: %q, key: token}}}],
  metrics: [{name: m, consecutiveErrorLimit: 0, provider: {web: {url: "%s/{{args.token}}"}}}]}}`, run, spell("secrets"), check.URL))
		e.eventually(func() error {
			got, err := e.ballast.AnalysisRuns(e.namespace).Get(e.ctx, run, metav1.GetOptions{})
			e.must(err)
			return unless(got.Status.Phase == v1alpha1.AnalysisError, "the run with the Secret %q is %q", spell("secrets"), got.Status.Phase)
		})
	}
	r := e.rollout("template: {metadata: {namespace: " + other.namespace + "}}")

	if after := contents(); !slices.Equal(before, after) || called.Load() || len(r.pods("v1")) != 2 {
		e.Errorf("the other namespace went from %v to %v; its Secret was sent: %t", before, after, called.Load())
	}
}

func TestUninstallingAsDocumentedDropsNoRequest(t *testing.T) {
	e := newEnv(t)
	controller := e.startController()
	r := e.rollout()
	load := r.startLoad()

	e.must(controller.Stop())
	e.patch("rollouts", r.name, "metadata: {finalizers: null}")
	e.must(e.objects("rollouts").Delete(e.ctx, r.name, metav1.DeleteOptions{PropagationPolicy: new(metav1.DeletePropagationOrphan)}))
	e.eventually(func() error { return unless(len(e.names("rollouts")) == 0, "the Rollout is still there") })
	for _, resource := range []string{"replicasets", "services", "ingresses"} {
		list, err := e.objects(resource).List(e.ctx, r.children())
		e.must(err)
		if len(list.Items) != 1 || len(list.Items[0].GetOwnerReferences()) > 0 {
			e.Errorf("want one of the %s, without an owner, but got %v", resource, list.Items)
		}
	}
	r.expectShares(shares{"v1": 100})
	load.stop()
	e.delete("ingresses", r.name) // it would slow the shared Skippers down
}
