package sandbox_test

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/ballast-rollouts/ballast/e2e/sandbox"
)

// TestSandbox shares one cluster, because starting it costs more than any of the cases.
func TestSandbox(t *testing.T) {
	s := sandbox.StartForTest(t, sandbox.Options{})
	for _, c := range []struct {
		name string
		run  func(*fixture)
	}{
		{"both route kinds serve through Skipper", routesServe},
		{"a deleted pod drops requests unless it sleeps", deletionDropsRequests},
		{"a router's view can lag and freeze", routerLags},
		{"a lagging router sees all kinds as of one poll", routerSeesOnePoll},
		{"a router's watch shows loopback addresses", routerWatches},
		{"pods behave as they are told", podsBehave},
		{"held pods start one at a time", heldPodsWait},
		{"budgets and quotas are enforced", limitsHold},
		{"the autoscaler follows each type of metric", autoscalerScales},
		{"the fault proxy spoils writes and keeps permissions", writesFail},
		{"the fault proxy withholds and expires watches", watchesFail},
		{"pods start after the API server restarts", apiServerRestarts},
	} {
		t.Run(c.name, func(t *testing.T) {
			f := &fixture{T: t, Sandbox: s, ctx: t.Context()}
			var err error
			f.namespace, err = s.CreateNamespace(f.ctx, "test")
			f.must(err)
			c.run(f)
		})
	}
}

type fixture struct {
	*testing.T
	*sandbox.Sandbox
	ctx       context.Context
	namespace string
}

func (f *fixture) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f *fixture) eventually(check func(context.Context) error) {
	f.Helper()
	f.must(sandbox.Eventually(f.ctx, 2*time.Minute, check))
}

func (f *fixture) apply(documents ...string) {
	f.Helper()
	f.must(f.Apply(f.ctx, strings.Join(documents, "\n---\n"), f.namespace))
}

func (f *fixture) kubectl(args ...string) string {
	f.Helper()
	output, err := f.Kubectl(f.ctx, append(args, "--namespace", f.namespace)...)
	f.must(err)
	return output
}

func (f *fixture) waitFor(object, field, value string) {
	f.Helper()
	f.kubectl("wait", object, "--timeout=2m", fmt.Sprintf("--for=jsonpath={%s}=%s", field, value))
}

// deployment runs the image app:NAME behind a Service. more adds fields to the container.
func deployment(name string, replicas int, more string) string {
	return fmt.Sprintf(`
apiVersion: apps/v1
kind: Deployment
metadata: {name: %[1]s}
spec:
  replicas: %[2]d
  selector: {matchLabels: {app: %[1]s}}
  template:
    metadata: {labels: {app: %[1]s}}
    spec:
      containers: [{name: app, image: "app:%[1]s", ports: [{containerPort: 18080}], %[3]s}]
---
apiVersion: v1
kind: Service
metadata: {name: %[1]s}
spec: {selector: {app: %[1]s}, ports: [{port: 80, targetPort: 18080}]}
`, name, replicas, more)
}

func apiServerRestarts(f *fixture) {
	f.must(f.RestartAPIServer(f.ctx))
	f.apply(deployment("v1", 1, ""))
	f.waitFor("deployment/v1", ".status.readyReplicas", "1")
}
