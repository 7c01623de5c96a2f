package e2e

import (
	"bytes"
	"encoding/json"
	"errors"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/ballast-rollouts/ballast/controller/client"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/e2e/sandbox"
)

// kubeconfigWith returns a kubeconfig whose current context, "up", has the test's namespace.
// It has a further context for each server, by name.
func (e *env) kubeconfigWith(servers map[string]string) string {
	e.Helper()
	config, err := clientcmd.LoadFromFile(e.Kubeconfig)
	e.must(err)
	up := config.Contexts[config.CurrentContext]
	up.Namespace = e.namespace
	config.CurrentContext, config.Contexts["up"] = "up", up
	for name, server := range servers {
		config.Clusters[name], config.Contexts[name] = config.Clusters[up.Cluster].DeepCopy(), up.DeepCopy()
		config.Clusters[name].Server, config.Contexts[name].Cluster = server, name
	}
	path := filepath.Join(e.TempDir(), "kubeconfig")
	e.must(clientcmd.WriteToFile(*config, path))
	return path
}

// verb is a run of the command line. Its output can be read while it runs.
type verb struct {
	*env
	process *exec.Cmd
	log     string
}

func (e *env) startVerb(line string, flags ...string) *verb {
	e.Helper()
	args := strings.Fields(line)
	if len(flags) == 0 {
		flags = []string{"--kubeconfig", e.Kubeconfig, "-n", e.namespace}
	}
	log, err := os.CreateTemp(e.TempDir(), "output")
	e.must(err)
	v := &verb{e, exec.CommandContext(e.ctx, ballastProgram, append(args, flags...)...), log.Name()}
	v.process.Stdout, v.process.Stderr = log, log
	e.must(errors.Join(v.process.Start(), log.Close()))
	return v
}

func (v *verb) output() string {
	v.Helper()
	output, err := os.ReadFile(v.log)
	v.must(err)
	return string(output)
}

func (v *verb) waitForOutput(text string) {
	v.Helper()
	v.eventually(func() error { return unless(strings.Contains(v.output(), text), "want %q, got:\n%s", text, v.output()) })
}

// expect waits for the exit, and returns the output.
func (v *verb) expect(code int, texts ...string) string {
	v.Helper()
	err := v.process.Wait()
	output := v.output()
	v.must(unless(v.process.ProcessState.ExitCode() == code && !strings.Contains(output, "\x1b"), "%s: %v, want exit code %d and no colour:\n%s", v.process, err, code, output))
	for _, text := range texts {
		v.must(unless(strings.Contains(output, text), "%s: want %q, got:\n%s", v.process, text, output))
	}
	return output
}

// cli runs a command line that must succeed and print each of the texts.
func (e *env) cli(line string, texts ...string) string {
	e.Helper()
	return e.startVerb(line).expect(0, texts...)
}

func TestVerbsSteerARelease(t *testing.T) {
	r := newEnv(t).rollout(steps(weight(20), "pause: {duration: 1h}", weight(50), hold))
	r.startLoad()
	watch := r.startVerb("get shop --watch")
	r.setImage("v2")
	r.waitForPause(1)
	watch.waitForOutput(" left)")
	r.must(watch.process.Process.Signal(os.Interrupt))
	watch.expect(0, "▶ 2", r.pods("v2")[0].Name)

	r.cli("pause shop")
	r.cli("promote shop")
	r.waitForPause(3)
	r.cli("traffic shop v2 12.5")
	r.waitForWeights(shares{"v1": 87.5, "v2": 12.5})
	r.cli("traffic shop", "87.5%")
	r.cli("traffic shop --hand-back")
	r.waitForWeights(shares{"v1": 80, "v2": 20})

	r.cli("abort shop")
	r.waitForWeights(shares{"v1": 100})
	r.cli("retry shop")
	status := r.startVerb("status shop --timeout 2m")
	r.cli("promote shop --full")
	status.expect(0, "Healthy")
	r.expectShares(shares{"v2": 100})

	// The controller must know the restored template as the first revision's.
	r.cli("undo shop", "revision 1 (v1)")
	r.cli("promote shop --full")
	r.cli("status shop --timeout 2m")
	r.expectShares(shares{"v1": 100})
	var history struct{ Revisions []struct{ Version string } }
	r.must(json.Unmarshal([]byte(r.cli("history shop -o json")), &history))
	r.must(unless(len(history.Revisions) == 2 && history.Revisions[1].Version == "v1", "want v2, then v1 again: %v", history))
	r.cli("undo shop --to-revision 1", "already")

	// A template that was held back is all that an undo takes back.
	r.cli("pause shop")
	r.cli("set image shop app=shop:v3")
	r.cli("undo shop", "(v1)")
	r.cli("resume shop")

	before := r.pods("v1")
	r.cli("restart shop")
	r.cli("status shop --timeout 2m")
	for _, pod := range r.pods("v1") {
		r.must(unless(pod.Name != before[0].Name && pod.Name != before[1].Name, "status did not wait for %s to be replaced", pod.Name))
	}
}

func TestStatusWaitsForAControllerThatIsDown(t *testing.T) {
	e := newEnv(t)
	controller := e.startController()
	r := e.rollout(steps(weight(50), hold))

	controller.Kill()
	r.setImage("v2")
	status := e.startVerb("status shop --timeout 2m")
	status.waitForOutput("waiting for the controller")
	e.must(controller.Restart())
	status.waitForOutput("Paused")
	r.promote()
	status.expect(0)
	e.must(unless(r.get().Status.StableRS == revisionOf(r.get().Status, "v2").PodTemplateHash, "status returned before v2 was stable"))

	r.setImage("v3")
	status = e.startVerb("status shop --timeout 2m")
	status.waitForOutput("Paused")
	r.abort()
	status.expect(1, "was aborted")
}

func TestAClusterThatIsDownHoldsUpNoOther(t *testing.T) {
	e := newEnv(t)
	e.rollout(replicas(0))
	closed, err := e.FreeAddress()
	e.must(err)
	silent, err := net.Listen("tcp", "127.0.0.1:0") // never accepts
	e.must(err)
	defer func() { e.must(silent.Close()) }()
	kubeconfig := e.kubeconfigWith(map[string]string{"closed": "https://" + closed, "silent": "https://" + silent.Addr().String(), "twin": e.Config.Host})

	list := e.startVerb("list --context up --context closed --context silent --timeout 2m", "--kubeconfig", kubeconfig)
	list.waitForOutput("up       shop")
	list.waitForOutput("context closed: ")
	e.must(unless(!strings.Contains(list.output(), "silent"), "the rows waited for the silent cluster:\n%s", list.output()))
	e.must(list.process.Process.Signal(syscall.SIGTERM))
	list.expect(1, "2 of 3 contexts")
	e.startVerb("list --context up --context twin -o yaml", "--kubeconfig", kubeconfig).expect(0, "ballast.dev/context: twin", "ballast.dev/context: up")
}

func TestGoClientReachesClustersByName(t *testing.T) {
	e := newEnv(t)
	closed, err := e.FreeAddress()
	e.must(err)
	clusters := client.NewClusters(e.kubeconfigWith(map[string]string{"closed": "https://" + closed}))
	e.controllerID = "nobody"
	var wanted v1alpha1.Rollout
	e.must(json.Unmarshal([]byte(e.manifest("shop")), &wanted))

	for _, cluster := range []string{"closed", "unknown"} {
		_, err = clusters.Create(e.ctx, cluster, e.namespace, &wanted)
		e.must(unless(err != nil, "created a Rollout in the cluster %s", cluster))
	}
	r, err := clusters.Create(e.ctx, "up", e.namespace, &wanted)
	e.must(err)
	r.Spec.Paused = true
	r, err = clusters.Update(e.ctx, "up", e.namespace, r)
	e.must(err)
	r.Status.Abort = true
	_, err = clusters.UpdateStatus(e.ctx, "up", e.namespace, r)
	e.must(err)
	r, err = clusters.Get(e.ctx, "", e.namespace, "shop")
	e.must(err)
	e.must(unless(r.Spec.Paused && r.Status.Abort && equality.Semantic.DeepEqual(r.Spec.Ingress, wanted.Spec.Ingress), "got %+v", r))

	r.DecodeError = "unreadable"
	_, err = clusters.Update(e.ctx, "up", e.namespace, r)
	e.must(unless(err != nil, "wrote back a Rollout that was not read in full"))
	e.must(clusters.Delete(e.ctx, "up", e.namespace, "shop"))
	_, err = clusters.Get(e.ctx, "up", e.namespace, "shop")
	e.must(unless(apierrors.IsNotFound(err), "after the deletion: %v", err))
}

func TestBallastIsAKubectlPluginAndCompletesNames(t *testing.T) {
	e := newEnv(t)
	e.rollout(replicas(0))
	kubectl, err := sandbox.Program("kubectl")
	e.must(err)
	plugins := t.TempDir()
	e.must(os.Symlink(ballastProgram, filepath.Join(plugins, "kubectl-ballast")))

	shell := exec.CommandContext(e.ctx, "bash", "-ec", `kubectl ballast list; kubectl ballast --help | sed -n 1p
		source <(kubectl ballast completion bash)
		COMP_WORDS=(ballast promote sh) COMP_CWORD=2; _ballast_bash_autocomplete; echo "completed: ${COMPREPLY[*]}"`)
	shell.Env = append(os.Environ(), "KUBECONFIG="+e.kubeconfigWith(nil),
		"PATH="+strings.Join([]string{plugins, filepath.Dir(kubectl), filepath.Dir(ballastProgram), os.Getenv("PATH")}, ":"))
	output, err := shell.CombinedOutput()
	for _, want := range []string{"\nshop ", "usage: kubectl ballast", "completed: shop\n"} {
		e.must(unless(err == nil && bytes.Contains(output, []byte(want)), "want %q, got %v:\n%s", want, err, output))
	}
}
