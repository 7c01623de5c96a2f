package sandbox_test

import (
	"bufio"
	"context"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/ballast-rollouts/ballast/e2e/sandbox"
)

func (f *fixture) host(name string) string { return name + "." + f.namespace + ".test" }

func (f *fixture) ingress(name, service string) string {
	return fmt.Sprintf(`
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: %s}
spec:
  rules:
  - host: %s
    http:
      paths: [{path: /, pathType: Prefix, backend: {service: {name: %s, port: {number: 80}}}}]
`, name, f.host(name), service)
}

func (f *fixture) skipper() *sandbox.Skipper {
	f.Helper()
	skipper, err := f.StartSkipper(f.ctx, sandbox.SkipperOptions{PollInterval: 100 * time.Millisecond})
	f.must(err)
	f.Cleanup(skipper.Stop)
	return skipper
}

// waitForAnswers waits until twenty requests in a row give a tally that passes.
func (f *fixture) waitForAnswers(skipper *sandbox.Skipper, name string, passes func(sandbox.Tally) bool) {
	f.Helper()
	f.eventually(func(ctx context.Context) error {
		tally, err := sandbox.Load{URL: skipper.URL, Host: f.host(name), Count: 20}.Run(ctx)
		if err == nil && !passes(tally) {
			return fmt.Errorf("%s: %s", name, tally)
		}
		return err
	})
}

func allFrom(version string) func(sandbox.Tally) bool {
	return func(t sandbox.Tally) bool { return t.Failed == 0 && t.Share(version) == 100 }
}

func routesServe(f *fixture) {
	f.apply(deployment("v1", 2, ""), deployment("v2", 1, ""), f.ingress("plain", "v1"), `
apiVersion: zalando.org/v1
kind: RouteGroup
metadata: {name: split}
spec:
  hosts: [`+f.host("split")+`]
  backends:
  - {name: v1, type: service, serviceName: v1, servicePort: 80}
  - {name: v2, type: service, serviceName: v2, servicePort: 80}
  defaultBackends: [{backendName: v1, weight: 75}, {backendName: v2, weight: 25}]
`)
	skipper := f.skipper()
	f.waitForAnswers(skipper, "plain", allFrom("v1"))
	f.waitForAnswers(skipper, "split", func(t sandbox.Tally) bool { return t.Failed == 0 && len(t.ByVersion) == 2 })
	f.must(skipper.Restart(f.ctx))

	before := f.Kubelet.Received(f.namespace)["v2"]
	total, err := sandbox.Load{URL: skipper.URL, Host: f.host("split"), Rate: 1000, Count: 1000}.Run(f.ctx)
	f.must(err)
	if share := total.Share("v2"); total.Total != 1000 || total.Failed > 0 || share < 17 || share > 33 {
		f.Errorf("want 1000 requests, a quarter of them from v2, and no failure; got %s", total)
	}
	if received := f.Kubelet.Received(f.namespace)["v2"] - before; received != total.ByVersion["v2"] {
		f.Errorf("v2 received %d requests but answered %d", received, total.ByVersion["v2"])
	}

	f.kubectl("annotate", "pods", "--selector=app=v1", sandbox.AnnotationErrorRate+"=1")
	f.waitForAnswers(skipper, "plain", func(t sandbox.Tally) bool { return t.PodErrors["v1"] == t.Total && t.Dropped() == 0 })
}

func deletionDropsRequests(f *fixture) {
	f.apply(
		deployment("careless", 1, ""), f.ingress("careless", "careless"),
		deployment("careful", 1, "lifecycle: {preStop: {sleep: {seconds: 30}}}"), f.ingress("careful", "careful"))
	skipper := f.skipper()
	f.waitForAnswers(skipper, "careless", allFrom("careless"))
	f.waitForAnswers(skipper, "careful", allFrom("careful"))

	skipper.API.Freeze()
	f.kubectl("delete", "pods", "--selector=app=careful", "--wait=false")
	f.kubectl("delete", "pods", "--selector=app=careless")
	f.waitForAnswers(skipper, "careless", func(t sandbox.Tally) bool { return t.Dropped() == t.Total })
	f.waitForAnswers(skipper, "careful", allFrom("careful"))

	skipper.API.Thaw()
	f.waitForAnswers(skipper, "careless", allFrom("careless"))
}

func routerLags(f *fixture) {
	f.apply(deployment("v1", 1, ""), f.ingress("shop", "v1"))
	skipper := f.skipper()
	f.waitForAnswers(skipper, "shop", allFrom("v1"))

	skipper.API.SetEndpointLag(time.Hour)
	f.apply(deployment("v2", 1, ""))
	f.waitFor("deployment/v2", ".status.readyReplicas", "1")
	f.apply(f.ingress("shop", "v2"))
	f.waitForAnswers(skipper, "shop", func(t sandbox.Tally) bool { return t.Dropped() == t.Total })

	skipper.API.SetEndpointLag(time.Second)
	f.waitForAnswers(skipper, "shop", allFrom("v2"))
}

func routerWatches(f *fixture) {
	proxy, err := f.StartRouterProxy()
	f.must(err)
	response, err := http.Get(proxy.URL + "/apis/discovery.k8s.io/v1/namespaces/" + f.namespace + "/endpointslices?watch=true&timeoutSeconds=120")
	f.must(err)
	defer func() { f.must(response.Body.Close()) }()

	f.apply(deployment("v1", 1, ""))
	for events := bufio.NewScanner(response.Body); events.Scan(); {
		if _, addresses, ok := strings.Cut(events.Text(), `"addresses":["`); ok {
			if !strings.HasPrefix(addresses, "127.") {
				f.Errorf("want a loopback address, got %s", events.Text())
			}
			return
		}
	}
	f.Error("the watch ended without an address")
}
