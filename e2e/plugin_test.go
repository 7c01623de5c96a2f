package e2e

import (
	"fmt"
	"maps"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/ballast-rollouts/ballast/traffic/plugin/plugintest"
)

func TestAPluginGetsItsArgumentsAndTheWeightAfterAnExperiment(t *testing.T) {
	e := newEnv(t)
	program, err := plugintest.Build(t.TempDir())
	e.must(err)
	recorder := plugintest.Dir(t.TempDir())
	e.must(recorder.SetFault("SetWeight", plugintest.LikeGatewayAPI))
	e.must(recorder.SetFault("VerifyWeight", plugintest.Unimplemented))
	args := []string{"-kubeClientQPS=40", "a b, c"}
	flag := "--traffic-router-plugin-arg=" + plugintest.Name + "="
	e.startController(flag+args[0], "--traffic-router-plugin="+plugintest.Name+"="+program, flag+args[1])
	r := e.rolloutFromExample("plugin.yaml", image("v1"), shortDelays,
		canary(fmt.Sprintf("trafficRouting: {plugins: {%s: %s}}", plugintest.Name, recorder.Config())),
		steps("setCanaryScale: {replicas: 1}", "experiment: {duration: 1s, templates: [{name: trial, specRef: canary, weight: 10}]}", weight(30), hold))
	r.setImage("v2")
	r.waitForPause(3)
	state, err := recorder.State()
	e.must(err)
	if !maps.Equal(state.Weights, map[string]int32{"shop-stable": 70, "shop-canary": 30}) || !slices.Equal(state.Args, args) {
		t.Errorf("the plugin has the weights %v and the arguments %q", state.Weights, state.Args)
	}
}

func TestAnArgumentForNoPluginIsRefused(t *testing.T) {
	t.Parallel()
	output, err := exec.CommandContext(t.Context(), ballastProgram, "controller", "--kubeconfig="+t.TempDir()+"/none",
		"--traffic-router-plugin=a/b=/plugin", "--traffic-router-plugin-arg=a/c=secret").CombinedOutput()
	if text := string(output); err == nil || !strings.Contains(text, `"a/c": use the form NAME=ARG`) || strings.Contains(text, "secret") {
		t.Errorf("got %v: %s", err, text)
	}
}
