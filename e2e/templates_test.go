package e2e

import (
	"slices"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

func TestATemplateThatADeploymentAcceptsMeansTheSame(t *testing.T) {
	e := newEnv(t)
	manifest := e.manifest("shop", `template: {spec: {
  containers: [{name: app, image: "shop:v1", resources: {requests: {cpu: 0.5}, limits: {cpu: 1, memory: 1Gi}},
    env: [{name: MODE, value: default}, {name: MODE, value: override}],
    ports: [{containerPort: 18080}]}],
  initContainers: [{name: init, image: init, ports: [{containerPort: 18081, name: a}, {containerPort: 18081, name: b}]}],
  imagePullSecrets: [{name: registry}, {name: registry}],
  topologySpreadConstraints: [{maxSkew: 1, topologyKey: zone, whenUnsatisfiable: ScheduleAnyway, labelSelector: {matchLabels: {app: shop}}, matchLabelKeys: [pod-template-hash]}]}}`)
	e.applyRollout(manifest)
	r := e.applyRollout(manifest) // server-side, like the first
	r.waitForHealthy()

	pod := r.pods("v1")[0].Spec
	if cpu := pod.Containers[0].Resources.Requests.Cpu().MilliValue(); cpu != 500 {
		t.Errorf("the pod asks for %dm of CPU", cpu)
	}
	if env := pod.Containers[0].Env; !slices.Equal(env, []corev1.EnvVar{{Name: "MODE", Value: "default"}, {Name: "MODE", Value: "override"}}) {
		t.Errorf("the pod has the env %v", env)
	}
	if keys := pod.TopologySpreadConstraints[0].MatchLabelKeys; !slices.Equal(keys, []string{v1alpha1.HashLabel}) {
		t.Errorf("the pod is spread by %v", keys)
	}
	for _, value := range []string{"true", "[1]", "{}"} {
		if r.tryChange(container("resources: {limits: {cpu: "+value+"}}")) == nil {
			t.Errorf("%s passed for a quantity", value)
		}
	}
}
