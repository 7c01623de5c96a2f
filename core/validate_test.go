package core_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/ballast-rollouts/ballast/core/spec"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

func TestValidationNamesTheField(t *testing.T) {
	const canary = "spec.strategy.canary."
	for _, test := range []struct {
		field string
		spec  []string
	}{
		{"spec.selector", []string{"selector: {matchLabels: {app: other}}"}},
		{"spec.template.spec.containers[0].image", []string{`template: {spec: {containers: [{name: app, image: " "}]}}`}},
		{"spec.template.metadata.labels[rollouts-pod-template-hash]", []string{"template: {metadata: {labels: {rollouts-pod-template-hash: x}}}"}},
		{"spec.template", []string{"configurationResources: [{configMap: {name: big, data: {a: " + strings.Repeat("x", 200<<10) + "}}}]"}},
		{"spec.ingress.backendPort", []string{withIngress, "ingress: {backendPort: 80}"}},
		{"spec.service.ports[0].targetPort", []string{"service: {ports: [{port: 80, targetPort: nowhere}]}"}},
		{"spec.service.ports[0].name", []string{"service: {ports: [{name: Admin_UI, port: 80}]}"}},
		{"spec.service.ports[0].port", []string{"service: {ports: [{port: 80800}]}"}},
		{"spec.service.ports[0].targetPort", []string{"service: {ports: [{port: 80, targetPort: 80800}]}"}},
		{"spec.service.ports[0].protocol", []string{"service: {ports: [{port: 80, protocol: tcp}]}"}},
		{"spec.service.ports[0].appProtocol", []string{"service: {ports: [{port: 80, appProtocol: HTTP 2}]}"}},
		{"spec.service.ports[0].nodePort", []string{"service: {ports: [{port: 80, nodePort: 30080}]}"}},
		{"spec.service.ports[1].name", []string{"service: {ports: [{name: http, port: 80}, {name: http, port: 81}]}"}},
		{"spec.service.ports[2].port", []string{"service: {ports: [{port: 80}, {port: 80, protocol: UDP}, {port: 80, protocol: TCP}]}"}},
		{"spec.configurationResources[0].configMap.data[conf/app.yaml]", []string{"configurationResources: [{configMap: {name: a, data: {conf/app.yaml: x}}}]"}},
		{"spec.traffic", []string{withIngress, "traffic: [{revision: 1, weight: 0}]"}},
		{"spec.autoscaler", []string{"autoscaler: {maxReplicas: 3}"}},
		{"spec.autoscaler", []string{"autoscaler: {maxReplicas: 3}", "strategy: {batches: {numBatches: 2, rolloutStrategy: DecreaseFirst}}"}},
		{"spec.minReadySeconds", []string{"minReadySeconds: 600"}},
		{"spec.guard", []string{"guard: {}"}},
		{"spec.guard", []string{withIngress, "guard: {}", "strategy: {blueGreen: {}}"}},
		{"spec.configurationResources[0]", []string{"configurationResources: [{}]"}},
		{canary + "steps[1]", []string{steps("{pause: {}}, {}")}},
		{canary + "steps[0].pause.duration", []string{steps("{pause: {duration: 1d}, analysis: {}}")}},
		{"spec.stickiness", []string{"stickiness: {enabled: true}"}},
		{"spec.configurationResources[0].secretRef.name", []string{"configurationResources: [{secretRef: {name: ../other}}]"}},
		{canary + "steps[0].setWeight", []string{steps("{setWeight: 101}")}},
		{canary + "steps[0].setWeight", []string{steps("{setWeight: 0.005}")}},
		{canary + "steps[0].pause.duration", []string{steps("{pause: {duration: 1d}}")}},
		{canary + "steps[0].pause.duration", []string{steps("{pause: {duration: -5s}}")}},
		{canary + "steps[0].setCanaryScale", []string{steps("{setCanaryScale: {replicas: 1}}")}},
		{canary + "steps[1]", []string{withIngress, steps("{setWeight: 5}, {setCanaryScale: {replicas: 0}}")}},
		{canary + "steps[0].setHeaderRoute", []string{steps("{setHeaderRoute: {name: a}}")}},
		{canary + "steps[0].experiment.duration", []string{steps("{experiment: {duration: 1d, templates: [{name: a, specRef: stable}]}}")}},
		{canary + "steps[1].experiment.templates[0].weight", []string{withIngress, steps("{setWeight: 90}, {experiment: {duration: 1m, templates: [{name: a, specRef: stable, weight: 20}]}}")}},
		{canary + "maxSurge", []string{steps("", "maxSurge: lots")}},
		{canary + "maxSurge", []string{withIngress, steps("", "maxSurge: 0", "dynamicStableScale: true")}},
		{canary + "maxUnavailable", []string{steps("", "maxSurge: 0", "maxUnavailable: 0")}},
		{canary + "scaleDownDelaySeconds", []string{steps("", "scaleDownDelaySeconds: 5")}},
		{canary + "canaryService", []string{steps("", "stableService: one", "canaryService: one")}},
		{canary + "canaryMetadata.labels[app]", []string{steps("", "canaryMetadata: {labels: {app: other}}")}},
		{canary + "stableMetadata.labels[role]", []string{"selector: {matchExpressions: [{key: role, operator: DoesNotExist}]}", steps("", "stableMetadata: {labels: {role: stable}}")}},
		{"spec.strategy.batches.rolloutWebhooks[0].expectedStatus[1]", []string{"strategy: {batches: {numBatches: 2, rolloutWebhooks: [{url: 'http://hooks', expectedStatus: [200, 2004]}]}}"}},
		{"spec.strategy.blueGreen.activeService", []string{"strategy: {blueGreen: {}}"}},
		{"spec.strategy.batches.rolloutStrategy", []string{withIngress, "strategy: {batches: {numBatches: 2, rolloutStrategy: DecreaseFirst}}"}},
		{"spec.strategy.batches.rolloutBatches[0].replicas", []string{"strategy: {batches: {rolloutBatches: [{}, {}]}}"}},
	} {
		if errs := spec.Validate(shop(t, test.spec...), spec.Options{}); len(errs) != 1 || errs[0].Field != test.field {
			t.Errorf("want one error at %s, got %v", test.field, errs)
		}
	}
}

func TestAValueThatDoesNotDecodeSpoilsOnlyItsOwnRollout(t *testing.T) {
	var list v1alpha1.RolloutList
	err := json.Unmarshal([]byte(`{"items": [
		{"metadata": {"name": "bad"}, "spec": {"template": {"spec": {"containers": [{"ports": [{"containerPort": 99999999999}]}]}}}, "status": {"stableRS": "kept"}},
		{"metadata": {"name": "good"}, "spec": {"replicas": 3}}]}`), &list)
	if err != nil {
		t.Fatal(err)
	}
	bad, good := &list.Items[0], &list.Items[1]
	if errs := spec.Validate(bad, spec.Options{}); bad.Name != "bad" || bad.Status.StableRS != "kept" || !strings.Contains(errs.ToAggregate().Error(), "containerPort") {
		t.Errorf("the bad Rollout is %+v with %v", bad, errs)
	}
	if *good.Spec.Replicas != 3 || good.DecodeError != "" {
		t.Errorf("the good Rollout is %+v", good)
	}
}

func TestASecondPodIsSuggestedOnlyForALoneCanary(t *testing.T) {
	for pieces, want := range map[[2]string]bool{
		{withIngress, steps("{setWeight: 25}")}:                                  true,
		{withIngress, steps("{setWeight: 26}")}:                                  false,
		{withIngress, steps("{setWeight: 25}", "minPodsPerReplicaSet: 2")}:       false,
		{withIngress, steps("{setCanaryScale: {replicas: 3}}, {setWeight: 25}")}: false,
		{"", steps("{setWeight: 25}")}:                                           false,
	} {
		rollout := shop(t, pieces[:]...)
		if got := spec.LonePod(&rollout.Spec, spec.RulesOf(rollout, spec.Options{})); (got != "") != want {
			t.Errorf("%v: got %q", pieces, got)
		}
	}
}
