package spec

import (
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

func rolloutWithCanary(t *testing.T, canary string) *v1alpha1.Rollout {
	t.Helper()
	rollout := &v1alpha1.Rollout{}
	if err := yaml.UnmarshalStrict([]byte(`
metadata: {name: shop, namespace: prod}
spec:
  selector: {matchLabels: {app: shop}}
  template: {metadata: {labels: {app: shop}}, spec: {containers: [{name: app, image: shop}]}}
  strategy: {canary: {`+canary+`}}`), rollout); err != nil {
		t.Fatal(err)
	}
	return rollout
}

func TestOtherRoutersAreValidatedWithoutACluster(t *testing.T) {
	const services = "stableService: a, canaryService: b, "
	for canary, problem := range map[string]string{
		services + `trafficRouting: {gatewayAPI: {httpRoute: shop}}, steps: [{setWeight: 0.01}]`:                                                               "",
		`pingPong: {pingService: a, pongService: b}, trafficRouting: {smi: {}}`:                                                                                "",
		`trafficRouting: {istio: {virtualService: {name: a}, destinationRule: {name: a, stableSubsetName: s, canarySubsetName: c}}}`:                           "",
		`trafficRouting: {istio: {virtualService: {name: a}}}`:                                                                                                 "stableService: Required",
		services + `trafficRouting: {nginx: {stableIngress: shop}}, steps: [{experiment: {duration: 1m, templates: [{name: a, specRef: canary}]}}]`:            "",
		services + `trafficRouting: {nginx: {stableIngress: shop}}, steps: [{experiment: {duration: 1m, templates: [{name: a, specRef: canary, weight: 5}]}}]`: "templates[0].weight: Forbidden",
		`pingPong: {pingService: a, pongService: b}, trafficRouting: {nginx: {stableIngress: shop}}`:                                                           "pingPong: Forbidden",
		`pingPong: {pingService: a, pongService: b}, trafficRouting: {alb: {ingress: shop, servicePort: 80}}`:                                                  "alb.rootService: Required",
		services + `trafficRouting: {alb: {ingress: shop, servicePort: 80}}, steps: [{setWeight: 0.1}]`:                                                        "",
		services + `trafficRouting: {smi: {}, ambassador: {}}`:                                                                                                 "trafficRouting.ambassador: Forbidden",
		services + `trafficRouting: {smi: {}, gatewayAPI: {httpRoute: shop}}`:                                                                                  "at most one",
		services + `trafficRouting: {plugins: {a/a: {}, b/b: {}}}`:                                                                                             "at most one",
		services + `trafficRouting: {plugins: {a/a: {}}}, steps: [{setWeight: 0.5}]`:                                                                           "steps[0].setWeight",
		services + `trafficRouting: {plugins: {a/a: {}}, maxTrafficWeight: 1000}, steps: [{setWeight: 5}]`:                                                     "",
		services + `trafficRouting: {smi: {}}, steps: [{setMirrorRoute: {name: m, match: [{}]}}]`:                                                              "steps[0].setMirrorRoute: Forbidden",
	} {
		err := Validate(rolloutWithCanary(t, canary), Options{}).ToAggregate()
		if (err == nil) != (problem == "") || err != nil && !strings.Contains(err.Error(), problem) {
			t.Errorf("%s: got %v, want %q", canary, err, problem)
		}
	}
}

func TestAPluginLearnsOfEveryManagedRoute(t *testing.T) {
	settings := PluginSettings(rolloutWithCanary(t, `trafficRouting: {plugins: {a/a: {route: shop}}, managedRoutes: [{name: second}]},
    steps: [{setHeaderRoute: {name: first}}, {setHeaderRoute: {name: second}}, {setMirrorRoute: {name: third}}]`))
	if !slices.Equal(settings.ManagedRoutes, []string{"second", "first", "third"}) || string(settings.Config) != `{"route":"shop"}` || settings.MaxWeight != 100 {
		t.Errorf("got %+v", settings)
	}
}

func TestAnExperimentsSelectorMustMatchItsPods(t *testing.T) {
	for template, valid := range map[string]bool{
		`selector: {matchLabels: {app: shop}}`:                                        true,
		`selector: {matchLabels: {app: preview}}, metadata: {labels: {app: preview}}`: true,
		`selector: {matchLabels: {app: preview}}`:                                     false,
	} {
		errs := Validate(rolloutWithCanary(t, `steps: [{experiment: {templates: [{name: a, specRef: canary, `+template+`}]}}]`), Options{})
		if (len(errs) == 0) != valid || !valid && errs[0].Field != "spec.strategy.canary.steps[0].experiment.templates[0].selector" {
			t.Errorf("%s: got %v", template, errs)
		}
	}
}
