package e2e

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"sync"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/e2e/sandbox"
)

func TestTheChartHasWhatInstallApplies(t *testing.T) {
	e := newEnv(t)
	r := e.newReader("helm").withArchive()
	const providerValues = "dashboard.oidc.issuer=https://login.example.org,dashboard.oidc.clientID=ballast"
	const providerFlags = "--dashboard-oidc-issuer=https://login.example.org --dashboard-oidc-client-id=ballast"
	for values, flags := range map[string]string{
		"-n ballast-system": "",
		"-n ballast-system --set support.secret=true,support.pcs=true,flags={--controller-id=a}": "--enable-secret-support --enable-pcs-support -- --controller-id=a",
		"-n team --set singleNamespace=true,support.configmap=true":                              "-n team --enable-configmap-support",

		"-n ballast-system --set dashboard.url=https://a.example.org," + providerValues: "--dashboard-url=https://a.example.org " + providerFlags,
		"-n team --set singleNamespace=true,dashboard.url=https://a.example.org:8443/b/c/,dashboard.oidc.scopes={groups},dashboard.ingress.className=internal,dashboard.ingress.tlsSecret=tls," +
			providerValues: "-n team --dashboard-url=https://a.example.org:8443/b/c/ --dashboard-oidc-scope=groups --dashboard-ingress-class=internal --dashboard-tls-secret=tls " + providerFlags,
	} {
		charted := e.decode(r.run("helm template ballast/controller/manifests/chart --set image=ballast:v1 " + values))
		for _, object := range charted {
			unstructured.RemoveNestedField(object.Object, "metadata", "annotations", "helm.sh/resource-policy")
		}
		installed := e.install(strings.Fields("--dry-run --image=ballast:v1 " + flags)...)
		want := byName(e.decode(installed))
		delete(want, "Namespace ballast-system")
		e.expectSameObjects(byName(charted), want)
	}
}

func TestTheChartInstallsAsDocumentedAndLeavesTheCRDs(t *testing.T) {
	t.Parallel()
	// The shared cluster has Ballast already.
	e := &env{T: t, ctx: t.Context(), cluster: &cluster{Sandbox: sandbox.StartForTest(t, sandbox.Options{NoRouteGroups: true})}, namespace: "default", domain: "example.org", skippers: shared.skippers}
	r := e.newReader("helm").withArchive()
	r.follow("helm.md", "Installing Ballast")
	r.run("helm install team ballast/controller/manifests/chart --set image=ballast:v1,singleNamespace=true,shared=false,nodeSelector.pool=system")
	r.run("helm uninstall ballast -n ballast-system && kubectl get rollouts.ballast.dev")
}

func TestHelmFollowsAReleaseAsDocumented(t *testing.T) {
	t.Parallel()
	for heading, program := range map[string]string{"Helm 4": "helm", "Helm 3": "helm@3"} {
		t.Run(heading, func(t *testing.T) {
			e := newEnv(t)
			r, shop := e.newReader(program).withArchive(), &rollout{env: e, name: "shop", host: "shop." + e.domain}
			r.run(e.localize("sed -i 's/8080/18080/; s/pause: 1m/pause: 1s/; s/^host: .*/host: shop.example.org/' ballast/docs/examples/helm/values.yaml"))
			e.runHookJobs()
			r.afterCommand = sync.OnceFunc(func() { shop.startLoad() })
			r.follow("helm.md", heading)

			// Each command has waited, so nothing is awaited here.
			var outcomes []string
			status := shop.get().Status
			for _, release := range status.Releases {
				outcomes = append(outcomes, fmt.Sprint(release.Images, " ", release.Outcome))
			}
			const want = "[shop:v1] Promoted, [shop:v2] Promoted, [shop:unpullable] Aborted, [shop:v1] Promoted"
			if got := strings.Join(outcomes, ", "); got != want || status.Phase != v1alpha1.Healthy {
				t.Errorf("Helm has returned while the Rollout is %s, after the releases %s", summary(status), got)
			}
			shop.expectShares(shares{"v1": 100})
		})
	}
}

// runHookJobs stands in for the containers of Jobs that run Ballast's image: it runs the program with the pod's
// arguments and rights, and ends the pod with its exit code.
func (e *env) runHookJobs() {
	ctx, cancel := context.WithCancel(e.ctx)
	pods := e.Client.CoreV1().Pods(e.namespace)
	watcher, err := pods.Watch(ctx, metav1.ListOptions{LabelSelector: "job-name", ResourceVersion: "0"})
	e.must(err)
	var running sync.WaitGroup
	e.Cleanup(func() { cancel(); running.Wait() })
	running.Go(func() {
		for change := range watcher.ResultChan() {
			pod, ok := change.Object.(*corev1.Pod)
			if !ok || change.Type != "ADDED" {
				continue
			}
			kubeconfig, err := e.ServiceAccountKubeconfig(ctx, e.namespace, pod.Spec.ServiceAccountName)
			program := exec.CommandContext(ctx, ballastProgram, append(pod.Spec.Containers[0].Args, "--kubeconfig="+kubeconfig)...)
			output, _ := program.CombinedOutput()
			e.Logf("%s: %s", pod.Name, output)
			exit := fmt.Appendf(nil, `{"metadata": {"annotations": {%q: "%d"}}}`, sandbox.AnnotationExitCode, program.ProcessState.ExitCode())
			_, patchErr := pods.Patch(ctx, pod.Name, types.MergePatchType, exit, metav1.PatchOptions{})
			if err := errors.Join(err, patchErr); err != nil && ctx.Err() == nil {
				e.Error(err)
			}
		}
	})
}
