// Package plugintest builds and inspects the recorder, a plugin that is made with Argo Rollouts' own
// packages. It has a module of its own, which keeps Argo's out of Ballast's.
package plugintest

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"

	"github.com/ballast-rollouts/ballast/traffic"
)

// Name is the name under which the recorder looks for its settings.
const Name = "ballast/recorder"

// Build compiles the recorder into a directory and returns its path.
func Build(dir string) (string, error) {
	_, source, _, _ := runtime.Caller(0)
	path := filepath.Join(dir, "recorder")
	cmd := exec.Command("go", "build", "-buildvcs=false", "-ldflags=-s -w", "-o", path, ".")
	cmd.Dir = filepath.Join(filepath.Dir(source), "testdata", "recorder")
	if output, err := cmd.CombinedOutput(); err != nil {
		return "", fmt.Errorf("building the recorder: %w\n%s", err, output)
	}
	return path, nil
}

// Dir is a directory in which the recorder keeps one Rollout's state.
type Dir string

// State is what a router would hold after the calls so far.
type State struct {
	// PID is the process that took the latest call, and Rollout what that call carried.
	PID     int
	Rollout json.RawMessage
	Calls   []string
	// Args are those that the process was started with.
	Args []string
	// Weights and Hashes are by Service.
	Weights map[string]int32
	Hashes  map[string]string
	Headers []traffic.HeaderRoute
	Mirrors []traffic.MirrorRoute
}

// Config returns the plugin's settings for a Rollout.
func (d Dir) Config() []byte {
	return fmt.Appendf(nil, `{"dir":%q}`, d)
}

// State is zero before the first call.
func (d Dir) State() (State, error) {
	var state State
	content, err := os.ReadFile(filepath.Join(string(d), "state.json"))
	if errors.Is(err, fs.ErrNotExist) {
		return state, nil
	}
	if err != nil {
		return state, err
	}
	err = json.Unmarshal(content, &state)
	return state, err
}

// Fault is how a method misbehaves.
type Fault string

// The faults. Unverified and Unimplemented are for VerifyWeight.
const (
	None          Fault = ""
	Crash         Fault = "crash"
	Hang          Fault = "hang"
	Refuse        Fault = "error"
	Unverified    Fault = "unverified"
	Unimplemented Fault = "unimplemented"
	// LikeGatewayAPI makes SetWeight treat experiments as Argo's Gateway API plugin does: it only adds destinations
	// while one runs, and afterwards removes those that the status lists and gives stable everything.
	LikeGatewayAPI Fault = "gateway-api"
)

// SetFault makes every later call of a method misbehave.
func (d Dir) SetFault(method string, fault Fault) error {
	return os.WriteFile(filepath.Join(string(d), method+".fault"), []byte(fault), 0o600)
}
