package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/ballast-rollouts/ballast/e2e/sandbox"
)

// A cluster IP leads nowhere in the sandbox, so a plain Ingress stands for the callers: Skipper follows the Service's endpoints, as kube-proxy would.
const callers = `
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: callers}
spec:
  rules:
  - host: inside.example.org
    http: {paths: [{path: /, pathType: Prefix, backend: {service: {name: shop, port: {number: 80}}}}]}
`

func TestCallersOfAStableNameLoseNoRequest(t *testing.T) {
	t.Parallel()
	for name, modifier := range map[string]string{"Ingress": quick, "NoRouter": `{ingress: null, drainSeconds: 20}`} {
		t.Run(name, func(t *testing.T) {
			r := newEnv(t).rolloutFromExample("stable-name.yaml", modifier)
			r.apply(callers)
			r.Cleanup(func() { r.delete("ingresses", "callers") })
			inside := sandbox.Load{Host: "inside." + r.domain}
			r.waitForShares(inside, shares{"v1": 100})
			r.startLoadOf(inside)

			r.change(strings.ReplaceAll(image("v2"), "18080", "18081"), "service: {ports: [{name: http, port: 80, targetPort: 18081}]}")
			r.waitForPause(1)
			r.must(r.hasShares(inside, shares{"v1": 100}))
			r.promote()
			previous := r.waitForStable("v2").PreviousStableRS
			r.waitForSizes(sizes{"v2": 4})
			r.waitForShares(inside, shares{"v2": 100})

			r.command(fmt.Sprintf("command: {id: back, verb: rollback, to: %q}", previous))
			r.waitForSizes(sizes{"v1": 4})
			r.waitForShares(inside, shares{"v1": 100})
		})
	}
}
