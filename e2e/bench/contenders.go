package main

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/ballast-rollouts/ballast/e2e/sandbox"
	"github.com/ballast-rollouts/ballast/traffic/ingress"
)

// contender is what differs between the controllers.
type contender interface {
	name() string
	// group is the API group of its Rollouts.
	group() string
	crds(ctx context.Context) ([]string, error)
	// command runs it with its defaults, but without a rate limit, and without leader election: the
	// sandbox's API server gives leases no priority, so a saturated one would end the run.
	command(kubeconfig, metricsAddress, spareAddress string) sandbox.Command
	// objects are what a user creates for one application, in order.
	objects(name string) []object
	// weightedIngress names the Ingress whose annotations canaryWeight reads.
	weightedIngress(rollout string) string
	canaryWeight(annotations map[string]string) float64
}

// object is JSON to create in a collection of an API, such as "api/v1" and "services".
type object struct{ api, resource, body string }

// weights is how many setWeight steps a canary has. They ask for 1%, 2% and so on, with a pause between each two.
const weights = 30

func canarySteps() string {
	steps := make([]string, weights)
	for i := range steps {
		steps[i] = fmt.Sprintf(`{"setWeight":%d}`, i+1)
	}
	return "[" + strings.Join(steps, `,{"pause":{}},`) + "]"
}

func podTemplate(name, version string) string {
	return fmt.Sprintf(`{"metadata":{"labels":{"app":%q}},"spec":{"containers":[{"name":"app","image":"app:%s","ports":[{"containerPort":8080}]}]}}`, name, version)
}

func rollout(group, name, restOfSpec string) object {
	return object{"apis/" + group + "/v1alpha1", "rollouts", fmt.Sprintf(
		`{"apiVersion":"%s/v1alpha1","kind":"Rollout","metadata":{"name":%[2]q},"spec":{"replicas":1,"selector":{"matchLabels":{"app":%[2]q}},"template":%s,%s}}`,
		group, name, podTemplate(name, "v0"), restOfSpec)}
}

func plainIngress(name string) object {
	return object{"apis/networking.k8s.io/v1", "ingresses", fmt.Sprintf(
		`{"metadata":{"name":%[1]q},"spec":{"ingressClassName":"nginx","rules":[{"host":"%[1]s.example.org","http":{"paths":[
			{"path":"/","pathType":"Prefix","backend":{"service":{"name":%[1]q,"port":{"number":8080}}}}]}}]}}`, name)}
}

type ballast struct{ program string }

func (ballast) name() string  { return "Ballast" }
func (ballast) group() string { return "ballast.dev" }

func (b ballast) crds(ctx context.Context) ([]string, error) {
	crds, err := exec.CommandContext(ctx, b.program, "install", "--crds-only", "--dry-run").Output()
	return []string{string(crds)}, err
}

func (b ballast) command(kubeconfig, metricsAddress, _ string) sandbox.Command {
	return sandbox.Command{Path: b.program, Args: []string{
		"controller", "--kubeconfig=" + kubeconfig, "--metrics-address=" + metricsAddress, "--no-leader-elect", "--allow-loopback",
	}}
}

func (b ballast) objects(name string) []object {
	return []object{b.rollout(name, `"strategy":{"canary":{"steps":`+canarySteps()+`}}`)}
}

func (b ballast) rollout(name, restOfSpec string) object {
	return rollout(b.group(), name, fmt.Sprintf(`"ingress":{"hosts":["%s.example.org"],"backendPort":8080},%s`, name, restOfSpec))
}

func (ballast) weightedIngress(rollout string) string { return rollout }

// canaryWeight is the smaller of two, since no step reaches 50%.
func (ballast) canaryWeight(annotations map[string]string) float64 {
	var split map[string]float64
	if json.Unmarshal([]byte(annotations[ingress.DefaultWeightsKey]), &split) != nil || len(split) < 2 {
		return 0
	}
	return slices.Min(slices.Collect(maps.Values(split)))
}

// argo is Argo Rollouts with its nginx router, which also only writes an Ingress.
type argo struct{ program, crdFolder string }

func (argo) name() string  { return "Argo Rollouts" }
func (argo) group() string { return "argoproj.io" }

func (a argo) crds(context.Context) ([]string, error) {
	paths, err := filepath.Glob(filepath.Join(a.crdFolder, "*-crd.yaml"))
	if err != nil || len(paths) == 0 {
		return nil, fmt.Errorf("--peer-crds: %s has no *-crd.yaml", a.crdFolder)
	}
	var crds []string
	for _, path := range paths {
		crd, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		crds = append(crds, string(crd))
	}
	return crds, nil
}

func (a argo) command(kubeconfig, metricsAddress, spareAddress string) sandbox.Command {
	_, metricsPort, _ := net.SplitHostPort(metricsAddress)
	_, healthPort, _ := net.SplitHostPort(spareAddress)
	return sandbox.Command{Path: a.program, Env: []string{"POD_NAMESPACE=default"}, Args: []string{
		"--kubeconfig=" + kubeconfig, "--metricsPort=" + metricsPort, "--healthzPort=" + healthPort,
		"--qps=10000", "--burst=10000", "--leader-elect=false",
	}}
}

func (a argo) objects(name string) []object {
	service := func(serviceName string) object {
		return object{"api/v1", "services", fmt.Sprintf(`{"metadata":{"name":%q},"spec":{"selector":{"app":%q},"ports":[{"port":8080}]}}`, serviceName, name)}
	}
	return []object{service(name), service(name + "-canary"), plainIngress(name), rollout(a.group(), name, fmt.Sprintf(
		`"strategy":{"canary":{"stableService":%[1]q,"canaryService":"%[1]s-canary","trafficRouting":{"nginx":{"stableIngress":%[1]q}},"steps":%s}}`,
		name, canarySteps()))}
}

func (argo) weightedIngress(rollout string) string { return rollout + "-" + rollout + "-canary" }

func (argo) canaryWeight(annotations map[string]string) float64 {
	weight, _ := strconv.ParseFloat(annotations["nginx.ingress.kubernetes.io/canary-weight"], 64)
	return weight
}
