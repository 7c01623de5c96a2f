package e2e

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/diff"

	"github.com/ballast-rollouts/ballast/e2e/sandbox"
)

func byName(objects []*unstructured.Unstructured) map[string]*unstructured.Unstructured {
	named := map[string]*unstructured.Unstructured{}
	for _, object := range objects {
		if len(object.GetAnnotations()) == 0 {
			object.SetAnnotations(nil)
		}
		named[object.GetKind()+" "+object.GetName()] = object
	}
	return named
}

func (e *env) expectSameObjects(got, want map[string]*unstructured.Unstructured) {
	e.Helper()
	if !reflect.DeepEqual(got, want) {
		e.Error(diff.Diff(want, got))
	}
}

func TestKustomizeWorksAsDocumented(t *testing.T) {
	e := newEnv(t)
	e.newReader("kustomize").withArchive().follow("kustomize.md", "")
	r := &rollout{env: e, name: "prod-shop", host: "shop." + e.domain}
	r.waitForShares(sandbox.Load{}, shares{"v2": 100})
	r.waitForSelector("prod-shop", r.get().Status.StableRS)
	set := r.replicaSets()[0].Spec
	if containers := set.Template.Spec.Containers; *set.Replicas != 3 || len(containers) != 2 || !slices.Contains(e.names("configmaps"), containers[0].EnvFrom[0].ConfigMapRef.Name) {
		t.Errorf("got %d pods with %v", *set.Replicas, containers)
	}
}

const (
	workloadBase = `
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      serviceAccountName: web
      imagePullSecrets: [{name: keys}]
      affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: zone, labelSelector: {matchLabels: {app: web}}}]}}
      topologySpreadConstraints: [{topologyKey: zone, whenUnsatisfiable: DoNotSchedule, maxSkew: 1, labelSelector: {matchLabels: {app: web}}}]
      initContainers: [{name: init, image: "web:v1", env: [{name: KEY, valueFrom: {secretKeyRef: {name: keys, key: KEY}}}]}]
      containers:
      - name: app
        image: web:v1
        ports: [{containerPort: 53, protocol: TCP}, {containerPort: 53, protocol: UDP}]
        env: [{name: A, value: a}, {name: LOG, valueFrom: {configMapKeyRef: {name: settings, key: LOG}}}]
        envFrom: [{configMapRef: {name: settings}}, {secretRef: {name: keys}}]
      - {name: sidecar, image: "proxy:1"}
      volumes:
      - {name: a, configMap: {name: settings}}
      - {name: b, secret: {secretName: keys}}
      - {name: c, projected: {sources: [{configMap: {name: settings}}, {secret: {name: keys}}]}}
      - {name: d, persistentVolumeClaim: {claimName: data}}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: web}
spec:
  scaleTargetRef:
    apiVersion: apps/v1
    kind: Deployment
    name: web
---
{apiVersion: v1, kind: ServiceAccount, metadata: {name: web}}
---
{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data}}
---
{apiVersion: v1, kind: Service, metadata: {name: web}, spec: {ports: [{port: 80, protocol: TCP}]}}
---
{apiVersion: batch/v1, kind: CronJob, metadata: {name: web}, spec: {jobTemplate: {spec: {template: {spec: {containers: [{name: a}, {name: b}]}}}}}}
`
	workloadOverlay = `
resources: [../base]
namespace: prod
namePrefix: prod-
nameSuffix: -eu
labels: [{pairs: {env: prod}, includeSelectors: true}, {pairs: {team: a}, includeTemplates: true}]
commonAnnotations: {owner: a}
images: [{name: web, newTag: v2}]
replicas: [{name: web, count: 3}]
patches:
- patch: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec: {template: {spec: {volumes: [{name: e, emptyDir: {}}], containers: [
      {name: app, env: [{name: A, value: b}], ports: [{containerPort: 53, protocol: UDP, name: dns}]}]}}}
- patch: '{apiVersion: v1, kind: Service, metadata: {name: web}, spec: {ports: [{port: 81, protocol: TCP}]}}'
- patch: '{apiVersion: batch/v1, kind: CronJob, metadata: {name: web}, spec: {jobTemplate: {spec: {template: {spec: {containers: [{name: b, image: b}]}}}}}}'
`
	workloadGenerators = `
resources: [objects.yaml]
configMapGenerator: [{name: settings, literals: [LOG=info]}]
secretGenerator: [{name: keys, literals: [KEY=dummy]}]
`
	withComponent = "components: [../ballast/controller/manifests/kustomize]\n"
)

// What plain kustomize makes of a Deployment is the measure, also for the other kinds, whose schema the component replaces.
func TestKustomizeTreatsARolloutAsADeployment(t *testing.T) {
	r := newEnv(t).newReader("kustomize").withArchive()
	asRollout := strings.NewReplacer("apps/v1", "ballast.dev/v1alpha1", "kind: Deployment", "kind: Rollout").Replace
	for _, build := range []string{"kustomize build prod", "kubectl kustomize prod"} {
		r.write("base/objects.yaml", workloadBase)
		r.write("base/kustomization.yaml", workloadGenerators)
		r.write("prod/kustomization.yaml", workloadOverlay)
		want := asRollout(r.run(build))

		r.write("base/objects.yaml", asRollout(workloadBase))
		r.write("base/kustomization.yaml", workloadGenerators+withComponent)
		r.write("prod/kustomization.yaml", asRollout(workloadOverlay))
		r.expectSameObjects(byName(r.decode(r.run(build))), byName(r.decode(want)))
	}
}

func TestKustomizeFollowsWhatOnlyARolloutNames(t *testing.T) {
	r := newEnv(t).newReader("kustomize").withArchive()
	r.write("base/kustomization.yaml", "resources: [objects.yaml]\n"+withComponent)
	r.write("prod/kustomization.yaml", "{resources: [../base], namespace: prod, namePrefix: prod-, commonAnnotations: {a: b}, labels: [{pairs: {a: b}, includeSelectors: true}]}")
	r.write("base/objects.yaml", `
{apiVersion: apps/v1, kind: Deployment, metadata: {name: pods}}
---
{apiVersion: v1, kind: Service, metadata: {name: canary}}
---
{apiVersion: ballast.dev/v1alpha1, kind: AnalysisTemplate, metadata: {name: near}}
---
{apiVersion: ballast.dev/v1alpha1, kind: ClusterAnalysisTemplate, metadata: {name: far}}
---
{apiVersion: ballast.dev/v1alpha1, kind: Rollout, metadata: {name: web}, spec: {workloadRef: {kind: Deployment, name: pods}, strategy: {canary: {
  canaryService: canary, stableService: elsewhere, steps: [{analysis: {templates: [{templateName: near}, {templateName: far, clusterScope: true}]}}]}}}}`)
	got := byName(r.decode(r.run("kustomize build prod")))
	want := r.decode(`{kind: Rollout, spec: {workloadRef: {kind: Deployment, name: prod-pods}, strategy: {canary: {
  canaryService: prod-canary, stableService: elsewhere, steps: [{analysis: {templates: [{templateName: prod-near}, {templateName: prod-far, clusterScope: true}]}}]}}}}`)[0]
	if spec := got["Rollout prod-web"].Object["spec"]; !reflect.DeepEqual(spec, want.Object["spec"]) {
		t.Error(diff.Diff(want.Object["spec"], spec))
	}
	if namespace := got["ClusterAnalysisTemplate prod-far"].GetNamespace(); namespace != "" {
		t.Errorf("the ClusterAnalysisTemplate has the namespace %s", namespace)
	}
}
