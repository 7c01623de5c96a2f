package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/e2e/sandbox"
)

// These tests follow docs/migration.md. The other tools do not run: their objects stand in for them.

const (
	// oldPods have no preStop hook, and a port that the Rollout's have not.
	oldPods = `
apiVersion: apps/v1
kind: Deployment
metadata: {name: old}
spec:
  replicas: 2
  selector: {matchLabels: {%[1]s}}
  template:
    metadata: {labels: {%[1]s}}
    spec:
      containers: [{name: app, image: "shop:old", ports: [{name: web, containerPort: 18081}]}]
---
apiVersion: v1
kind: Service
metadata: {name: old}
spec:
  selector: {%[1]s}
  ports: [{name: by-name, port: 80, targetPort: web}, {name: by-number, port: 81, targetPort: 18081}]
`
	oldIngress = `
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: %s, annotations: {%s}}
spec:
  rules:
  - host: shop.example.org
    http:
      paths: [{%s, backend: {service: {name: old, port: {number: 80}}}}]
`
	oldRouteGroup = `
apiVersion: zalando.org/v1
kind: RouteGroup
metadata: {name: shop}
spec:
  hosts: [shop.example.org]
  backends: [{name: old, type: service, serviceName: old, servicePort: 81}]
  defaultBackends: [{backendName: old}]
  routes: [{pathSubtree: /}]
`
	prefixPath, anyPath = "path: /, pathType: Prefix", "pathType: ImplementationSpecific"

	takeOver = "takeOver: {serviceName: old, servicePort: 80}"
)

// servedByOldPods returns the Rollout to come, with load on its host.
func (e *env) servedByOldPods(labels, route string) *rollout {
	e.Helper()
	e.apply(fmt.Sprintf(oldPods, labels) + "---" + route)
	r := &rollout{env: e, name: "shop", host: "shop." + e.domain}
	r.waitForShares(sandbox.Load{}, shares{"old": 100})
	r.startLoad()
	return r
}

func (e *env) converted(manifest string) string {
	e.Helper()
	file := filepath.Join(e.TempDir(), "old.yaml")
	e.must(os.WriteFile(file, []byte(manifest), 0o600))
	objects, err := exec.CommandContext(e.ctx, ballastProgram, "convert", "-f", file).Output() // without its notes
	e.must(err)
	return string(objects)
}

// secondMerge deletes all the old objects at once, as a GitOps tool prunes them.
func (r *rollout) secondMerge(resource, route string) {
	r.Helper()
	r.waitForMessage("delete them with their route")
	r.waitForShares(sandbox.Load{}, shares{"v1": 100})
	r.delete("deployments", "old")
	r.delete("services", "old")
	r.change("takeOver: null")
	r.delete(resource, route)
	r.waitFor("no more word of the take-over", func(s v1alpha1.RolloutStatus) bool { return s.Phase == v1alpha1.Healthy && s.Message == "" })
	r.expectShares(shares{"v1": 100})
}

func TestATakeOverIsACanaryThatCanBeAborted(t *testing.T) {
	t.Parallel()
	const subtree = `{ingress: null, routegroup: {hosts: [shop.example.org], backendPort: 18080, routes: [{pathSubtree: /}]}}`
	for name, old := range map[string]struct{ labels, resource, name, route, modifier string }{
		// Its Service selects the Rollout's pods too, and its Ingress has the Rollout's name.
		"Deployment": {"app: shop", "ingresses", "shop", fmt.Sprintf(oldIngress, "shop", "", prefixPath), "ingress: {paths: [{" + prefixPath + "}]}"},
		"StackSet": {"stackset: shop, stack-version: v1", "ingresses", "shop-v1-traffic-segment",
			fmt.Sprintf(oldIngress, "shop-v1-traffic-segment", `zalando.org/skipper-predicate: "TrafficSegment(0.00, 1.00)"`, anyPath), onIngress},
		"Argo Rollout": {"app: shop, rollouts-pod-template-hash: argo", "routegroups", "shop", oldRouteGroup, subtree},
		"Flagger Canary": {"app: shop-primary", "ingresses", "shop-canary",
			fmt.Sprintf(oldIngress, "shop-canary", `zalando.org/skipper-predicate: "Weight(100)"`, anyPath), onIngress},
	} {
		t.Run(name, func(t *testing.T) {
			e := newEnv(t)
			r := e.servedByOldPods(old.labels, old.route)
			e.applyRollout(e.manifest("shop", takeOver, old.modifier, steps(weight(50), hold)))
			r.waitForPause(1)
			r.waitForShares(sandbox.Load{}, shares{"old": 50, "v1": 50})
			e.cli("traffic shop latest 40", "60.0% for revision oldservice")
			e.cli("abort shop")
			r.waitForShares(sandbox.Load{}, shares{"old": 100})

			e.cli("retry shop")
			e.cli("promote shop --full")
			r.waitForHealthy()
			r.secondMerge(old.resource, old.name)
		})
	}
}

func TestDeletingARolloutInMidTakeOverLeavesTheOldRouteServing(t *testing.T) {
	e := newEnv(t)
	e.apply(fmt.Sprintf(oldPods, "app: shop") + "---" + fmt.Sprintf(oldIngress, "old", "", anyPath))
	r := e.applyRollout(e.manifest("shop", takeOver, steps(weight(50), hold)))
	r.waitForPause(1)
	r.waitForShares(sandbox.Load{}, shares{"old": 50, "v1": 50})
	r.deleteWith(metav1.DeletePropagationBackground)
	e.waitForNames("ingresses", "old")
	e.waitForNames("services", "old")
	r.waitForShares(sandbox.Load{}, shares{"old": 100})
}

func TestTheGuardWithdrawsATakeOverAndARollbackReturnsToTheOldPods(t *testing.T) {
	e := newEnv(t)
	r := e.servedByOldPods("app: shop", fmt.Sprintf(oldIngress, "shop", "", prefixPath))
	e.applyRollout(e.example("take-over.yaml"), quick, takeOver, "guard: {minRequests: 20}", steps(weight(50), hold), podAnnotation(sandbox.AnnotationErrorRate, "1"),
		"ingress: {paths: null}")
	r.waitForMessage("the same paths and path types")
	r.change("ingress: {paths: [{" + prefixPath + "}]}")
	r.waitForMessage("aborted: the guard")
	r.waitForShares(sandbox.Load{}, shares{"old": 100})

	r.change("template: {metadata: {annotations: null}}")
	r.waitForPause(1)
	e.cli("promote shop --full")
	r.waitForHealthy()
	e.expectLines(e.cli("rollback shop"), "rollout shop rolled back to revision oldservice")
	r.waitForShares(sandbox.Load{}, shares{"old": 100})
}

func TestWhatConvertWritesMovesADeploymentInTwoMerges(t *testing.T) {
	e := newEnv(t)
	const autoscaler = `
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: old}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: old}
  minReplicas: 2
  maxReplicas: 4
  metrics: [{type: External, external: {metric: {name: queue}, target: {type: AverageValue, averageValue: 10}}}]
`
	sharedMetrics.Set(e.namespace, "queue", func(sandbox.MetricQuery) float64 { return 20 })
	rest := fmt.Sprintf(oldIngress, "old", "", prefixPath) + autoscaler
	e.servedByOldPods("app: shop", rest)
	converted := e.converted(fmt.Sprintf(oldPods, "app: shop") + "---" + rest)
	if objects := e.decode(converted); len(objects) != 1 {
		t.Fatalf("the first merge has more than the Rollout:\n%s", converted)
	}
	// Only so that the answers tell the new pods from the old.
	converted = strings.Replace(converted, "shop:old", "shop:v1", 1)
	r := e.applyRollout(converted, quick, "template: {metadata: {labels: {app.kubernetes.io/version: v1}}}")
	r.host = "shop." + e.domain
	r.waitForHealthy()
	r.delete("horizontalpodautoscalers", "old")
	r.secondMerge("ingresses", "old")
}

func TestTakingOverAServiceDropsNoRequest(t *testing.T) {
	e := newEnv(t)
	r := e.servedByOldPods("app: shop, rollouts-pod-template-hash: argo", fmt.Sprintf(oldIngress, "front", "", prefixPath))
	held := e.Kubelet.Hold(e.namespace, ofVersion("v1"))
	e.applyRollout(e.converted(`
apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata: {name: shop}
spec:
  replicas: 2
  selector: {matchLabels: {app: shop}}
  template:
    metadata: {labels: {app: shop, app.kubernetes.io/version: v1}}
    spec:
      containers: [{name: app, image: "shop:v1", ports: [{name: web, containerPort: 18080}]}]
  strategy:
    blueGreen: {activeService: old}
`))
	_, err := held.ReleaseOne(e.ctx)
	e.must(err)
	r.waitForMessage("1 of 2")
	r.expectShares(shares{"old": 100})
	held.Release()
	r.waitForHealthy()
	r.waitForShares(sandbox.Load{}, shares{"v1": 100})
	e.delete("deployments", "old")
	r.expectShares(shares{"v1": 100})
}
