package render

import (
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

func TestEveryUseOfADeploymentsHashLabelGetsBallasts(t *testing.T) {
	const uses = `
spec:
  topologySpreadConstraints: [{matchLabelKeys: [app, KEY]}]
  affinity:
    podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{matchLabelKeys: [KEY]}]}
    podAntiAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{podAffinityTerm: {mismatchLabelKeys: [KEY]}}]}
  containers: [{env: [{name: plain}, {valueFrom: &ref {fieldRef: {fieldPath: "metadata.labels['KEY']"}}}]}]
  volumes: [{downwardAPI: {items: [*ref]}}, {projected: {sources: [{downwardAPI: {items: [*ref]}}]}}]
`
	with := func(key string, labels map[string]string) *corev1.PodTemplateSpec {
		template := &corev1.PodTemplateSpec{}
		if err := yaml.UnmarshalStrict([]byte(strings.ReplaceAll(uses, "KEY", key)), template); err != nil {
			t.Fatal(err)
		}
		template.Labels = labels
		return template
	}
	for want, labels := range map[string]map[string]string{v1alpha1.HashLabel: nil, deploymentHashLabel: {deploymentHashLabel: "the user's own"}} {
		got := with(deploymentHashLabel, labels)
		if renameHashLabel(got); !k8s.Equal(got, with(want, labels)) {
			t.Errorf("want %s everywhere, got %s", want, k8s.JSON(got))
		}
	}
}
