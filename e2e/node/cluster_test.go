package node

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"syscall"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ballast-rollouts/ballast/e2e/sandbox"
	"github.com/ballast-rollouts/ballast/e2e/sandbox/oidcprovider"
)

// cluster is the sandbox's control plane with one real node.
type cluster struct {
	*sandbox.Sandbox
	provider provider
}

// nodeIP is the address of the pods' bridge, which host.sh makes.
const nodeIP = "10.244.0.1"

// startCluster takes over the namespaces that this process is the first of.
func startCluster(t *testing.T) cluster {
	// containerd would pass the inherited files on to runc.
	for fd := 3; fd <= 5; fd++ {
		syscall.CloseOnExec(fd)
	}
	run(t, exec.Command("sh", "-c", render(t, "host.sh", nil), "host.sh", sandbox.InClusterIP))
	config, err := fs.Sub(testdata, "testdata/config")
	must(t, err)
	must(t, os.CopyFS("/run/config", config))

	provider := startProvider(t)
	c := cluster{sandbox.StartForTest(t, sandbox.Options{RealNode: true, APIServerFlags: oidcprovider.APIServerFlags(provider.url, provider.caFile)}), provider}
	t.Cleanup(func() {
		if t.Failed() {
			c.describe(t)
		}
	})
	c.start(t, "containerd", "--config=/run/config/containerd.toml", "--log-level=warn")
	eventually(t, func(ctx context.Context) error { return exec.CommandContext(ctx, "ctr", "version").Run() })
	image{name: "localhost/pause:dev", program: "sleep", args: []string{"infinity"}}.load(t)

	kubeconfig := "--kubeconfig=" + c.Kubeconfig
	c.start(t, tool(t, "kube-scheduler"), kubeconfig, "--leader-elect=false", "--secure-port=0")
	c.start(t, tool(t, "kubelet"), kubeconfig, "--config=/run/config/kubelet.yaml", "--node-ip="+nodeIP)
	return c
}

func (c cluster) start(t *testing.T, program string, args ...string) {
	_, err := c.Run(sandbox.Command{Path: program, Args: args})
	must(t, err)
}

func tool(t *testing.T, name string) string {
	path, err := sandbox.Program(name)
	must(t, err)
	return path
}

// ballast runs the command line as the administrator.
func (c cluster) ballast(t *testing.T, args ...string) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), ballastProgram, args...)
	cmd.Env = append(os.Environ(), "KUBECONFIG="+c.Kubeconfig)
	run(t, cmd)
}

// waitForPods returns a namespace's pods once there are just so many, all ready and none stopping.
func (c cluster) waitForPods(t *testing.T, namespace string, count int) (pods []corev1.Pod) {
	t.Helper()
	eventually(t, func(ctx context.Context) error {
		list, err := c.Client.CoreV1().Pods(namespace).List(ctx, metav1.ListOptions{})
		if err != nil {
			return err
		}
		if pods = list.Items; len(pods) != count {
			return fmt.Errorf("%s has %d pods, not %d", namespace, len(pods), count)
		}
		for _, pod := range pods {
			if pod.DeletionTimestamp != nil || !ready(pod) {
				return fmt.Errorf("%s is stopping or not ready", pod.Name)
			}
		}
		return nil
	})
	return pods
}

func ready(pod corev1.Pod) bool {
	return slices.ContainsFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool {
		return c.Type == corev1.PodReady && c.Status == corev1.ConditionTrue
	})
}

// describe shows what the pods did. The sandbox adds the logs of the node's own programs.
func (c cluster) describe(t *testing.T) {
	for _, kind := range []string{"pods", "events"} {
		output, err := c.Kubectl(context.Background(), "get", kind, "--all-namespaces", "--sort-by=.metadata.creationTimestamp")
		t.Log("\n"+output, err)
	}
	logs, _ := filepath.Glob("/var/log/pods/*/*/*.log")
	tails, _ := exec.Command("tail", append([]string{"--lines=40"}, logs...)...).CombinedOutput()
	t.Logf("\n%s", tails)
}
