package e2e

import (
	"fmt"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

// theme returns what the pods of the stable revision find in their inline ConfigMap.
func (r *rollout) theme() string {
	r.Helper()
	for _, pod := range r.pods("v1") {
		if pod.Labels[v1alpha1.HashLabel] == r.get().Status.StableRS {
			theme, _, err := unstructured.NestedString(r.object("configmaps", pod.Spec.Containers[0].EnvFrom[0].ConfigMapRef.Name).Object, "data", "THEME")
			r.must(err)
			return theme
		}
	}
	return "no pod"
}

func TestConfigurationLivesAndDiesWithItsRevisions(t *testing.T) {
	e := newEnv(t)
	allowAdoptingSecrets(e, "ballast-system")
	controller := e.startController(configurationFlags...)
	r := e.rolloutFromExample("configuration.yaml", quick)
	r.startLoad()
	first := r.get().Status.StableRS
	tokens := fmt.Sprint(e.object("platformcredentialssets", "shop-tokens-v1").Object["spec"])
	if want := "map[application:shop token_version:v2 tokens:map[orders:map[privileges:[orders.read]]]]"; tokens != want {
		t.Errorf("the PlatformCredentialsSet has %s", tokens)
	}

	for _, theme := range []string{"dark", "light"} {
		e.applyRollout(strings.Replace(e.example("configuration.yaml"), "THEME: light", "THEME: "+theme, 1), quick)
		if stable, got := r.waitForHealthy().StableRS, r.theme(); got != theme || (stable == first) != (theme == "light") {
			t.Errorf("after asking for %s, %s is stable with %s; the first revision was %s", theme, stable, got, first)
		}
	}

	e.apply(`{apiVersion: v1, kind: Secret, metadata: {name: shop-keys-v2}}`)
	r.change(image("v2"), "configurationResources: [{secretRef: {name: shop-keys-v2}}]")
	r.waitForStable("v2")
	r.waitForSizes(sizes{"v2": 2})
	e.waitForNames("secrets", "shop-keys-v1", "shop-keys-v2") // for a rollback
	r.change("revisionHistoryLimit: 0")
	e.waitForNames("secrets", "shop-keys-v2")
	e.waitForNames("configmaps")
	e.waitForNames("platformcredentialssets")
	if log := controller.Log(); strings.Contains(log, "replace-me") || strings.Contains(log, "cmVwbGFjZS1tZQ") {
		t.Errorf("the log shows a Secret's data:\n%s", log)
	}

	other := e.applyRollout(e.manifest("cart", "configurationResources: [{secretRef: {name: shop-keys-v2}}]"))
	other.waitForMessage("it belongs to the ReplicaSet " + r.replicaSet("v2").Name)
}

func TestAdoptingASecretNamesTheMissingRight(t *testing.T) {
	e := newEnv(t)
	e.startControllerAs(e.installInNamespace(configurationFlags...), e.skippers, configurationFlags...)
	e.apply(`{apiVersion: v1, kind: Secret, metadata: {name: keys}}`)
	e.apply(`{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}}`)
	e.applyAnalysis("AnalysisRun", "job", `metrics: [{name: m, `+jobMetric("check", "true")+`}]`)
	e.waitForRun("job", func(s v1alpha1.AnalysisRunStatus) bool { return s.Phase == v1alpha1.AnalysisSuccessful })

	r := e.applyRollout(e.manifest("shop", "configurationResources: [{secretRef: {name: keys}}, {configMapRef: {name: settings}}]"))
	r.waitForSizes(sizes{"v1": 2})
	status := r.waitForMessage("the Secret keys")
	if want := "grant the controller delete on secrets/keys"; !strings.Contains(status.Message, want) {
		t.Errorf("%s: the message lacks %q: %s", status.Phase, want, status.Message)
	}

	allowAdoptingSecrets(e, e.namespace)
	r.waitForHealthy()
	for resource, name := range map[string]string{"secrets": "keys", "configmaps": "settings"} {
		if owners := e.object(resource, name).GetOwnerReferences(); len(owners) != 1 || owners[0].Name != r.replicaSet("v1").Name {
			t.Errorf("%s has the owners %v", name, owners)
		}
	}
}

// allowAdoptingSecrets grants what the sandbox's OwnerReferencesPermissionEnforcement asks of the controller that is installed in a namespace.
func allowAdoptingSecrets(e *env, installedIn string) {
	e.apply(`{apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: adopt}, rules: [{apiGroups: [""], resources: [secrets], verbs: [delete]}]}`)
	e.apply(`{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: adopt},
  roleRef: {kind: Role, name: adopt}, subjects: [{kind: ServiceAccount, name: ballast, namespace: ` + installedIn + `}]}`)
}
