package e2e

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/e2e/sandbox"
	"github.com/ballast-rollouts/ballast/traffic/plugin/plugintest"
)

// A server-side apply without force fails if the controller has changed a field that the manifest has.
func TestEveryExampleCanBeAppliedAgain(t *testing.T) {
	t.Parallel()
	files, err := filepath.Glob("../docs/examples/*.yaml")
	if err != nil || len(files) < 30 {
		t.Fatalf("found %d examples: %v", len(files), err)
	}
	for _, file := range files {
		name := filepath.Base(file)
		t.Run(name, func(t *testing.T) {
			e, example := newEnvFor(t, name)
			r := e.applyRollout(example)
			switch name {
			case "take-over.yaml": // its first release has steps, and a guard that gets no requests here
				r.waitFor("its first weight", func(s v1alpha1.RolloutStatus) bool { return revisionOf(s, "v1").Weight == 10 })
			case "workload-ref.yaml":
				r.waitForHealthy()
				e.waitForDeployment(0)
			case "outside-autoscaler.yaml":
				r.waitForHealthy()
				r.waitForSizes(sizes{"v1": 2})
			default:
				r.waitForHealthy()
			}
			for _, object := range e.decode(example) {
				e.must(e.applyObjectBy(object, false))
			}
		})
	}
}

// newEnvFor provides what an example needs of a cluster.
func newEnvFor(t *testing.T, name string) (e *env, example string) {
	t.Helper()
	if name == "smi.yaml" { // another test needs the shared cluster to lack its CRD
		e = newEnvOnOwnCluster(t, sandbox.Options{CRDs: []string{trafficSplitCRD}})
		e.startController()
	} else {
		e = newEnv(t)
	}
	example = e.example(name)
	switch name {
	case "gateway-api.yaml":
		e.must(installGatewayAPI())
		traefik, err := e.StartTraefik(e.ctx, e.namespace)
		e.must(err)
		e.Cleanup(traefik.Stop)
	case "istio-hosts.yaml", "istio-subsets.yaml":
		e.must(installIstio())
	case "configuration.yaml":
		allowAdoptingSecrets(e, "ballast-system")
		e.startController(configurationFlags...)
	case "freeze.yaml":
		example = e.ownFreezes(example)
	case "take-over.yaml":
		e.apply(fmt.Sprintf(oldPods, "app: shop"))
		example = strings.Replace(example, "serviceName: shop", "serviceName: old", 1)
	case "plugin.yaml":
		program, err := plugintest.Build(e.TempDir())
		e.must(err)
		e.startController(fmt.Sprintf("--traffic-router-plugin=%s=%s", plugintest.Name, program))
		example = strings.Replace(example, "/tmp/shop", e.TempDir(), 1)
	}
	return e, example
}
