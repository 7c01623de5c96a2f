// Package sandbox runs a real Kubernetes control plane and real Skippers on loopback, without root or
// containers. Only the scheduler and the kubelet are stood in for: a pod is an HTTP listener in this
// process. It needs Linux and the programs that `make tools` installs.
package sandbox

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
)

// startTimeout bounds each wait for a program. It is generous because test machines are busy.
const startTimeout = 3 * time.Minute

// Options says what a sandbox starts with. The zero value suits most tests.
type Options struct {
	// CRDs are YAML documents to install before the controller manager starts. It looks for new kinds
	// only every 30 s, and until then neither collects their children nor autoscales them.
	CRDs []string
	// NoRouteGroups leaves the RouteGroup CRD out.
	NoRouteGroups bool
	// NoListeners makes pods ready without opening their ports, for large fleets.
	NoListeners bool
	// ManyServices allocates cluster IPs as Kubernetes 1.32 did. The later way lists them all for each new Service.
	ManyServices bool
	// Endpoints runs the controller for the older kind too, which a Skipper with default flags reads.
	Endpoints bool
	// EndpointDelay is how long a change to a pod takes to reach the EndpointSlices.
	EndpointDelay time.Duration
	// RealNode leaves the stand-in kubelet out, and serves the API as pods expect it: on port 443 of
	// InClusterIP, which the caller provides in a network namespace of its own.
	RealNode bool
	// APIServerFlags are further ones, such as those that make it trust an OIDC provider.
	APIServerFlags []string
}

// Sandbox is a running cluster. Several can run on one machine, and its methods are safe for concurrent use.
type Sandbox struct {
	// Dir holds keys, data and logs until Close.
	Dir string
	// Kubeconfig is the path of the administrator's kubeconfig. Config, Client and Dynamic act as the same user.
	Kubeconfig string
	Config     *rest.Config
	Client     kubernetes.Interface
	Dynamic    dynamic.Interface
	// Kubelet runs the pods.
	Kubelet *Kubelet

	network           *network
	identity          identity
	apiServer         *Process
	controllerManager *Process

	mu       sync.Mutex
	cleanups []func() error
	logs     []string
}

// Start returns a sandbox that is ready for use. ctx bounds only the start; the caller must Close it.
func Start(ctx context.Context, options Options) (*Sandbox, error) {
	s := &Sandbox{}
	if err := s.start(ctx, options); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

// StartForTest starts a sandbox that ends with the test, and shows its logs if the test fails.
func StartForTest(t testing.TB, options Options) *Sandbox {
	t.Helper()
	s, err := Start(t.Context(), options)
	if err != nil {
		t.Fatalf("starting the sandbox: %v", err)
	}
	t.Cleanup(func() {
		if t.Failed() {
			t.Log(s.LogTails())
		}
		if err := s.Close(); err != nil {
			t.Errorf("closing the sandbox: %v", err)
		}
	})
	return s
}

func (s *Sandbox) start(ctx context.Context, options Options) (err error) {
	if s.network, err = claimNetwork(); err != nil {
		return err
	}
	s.onClose(s.network.release)

	dir, remove, err := temporaryDir()
	if err != nil {
		return err
	}
	s.Dir = dir
	s.onClose(remove)

	if err := s.startAPIServer(ctx, options); err != nil {
		return err
	}
	crds := options.CRDs
	if !options.NoRouteGroups {
		crd, err := RouteGroupCRD()
		if err != nil {
			return err
		}
		crds = append([]string{crd}, crds...)
	}
	if err := s.InstallCRDs(ctx, crds...); err != nil {
		return err
	}
	if err := s.startControllerManager(options); err != nil || options.RealNode {
		return err
	}
	return s.startKubelet(ctx, !options.NoListeners)
}

// Close ends everything that the sandbox started, newest first, and removes its files.
func (s *Sandbox) Close() error {
	s.mu.Lock()
	cleanups := s.cleanups
	s.cleanups = nil
	s.mu.Unlock()

	var errs []error
	for _, cleanup := range slices.Backward(cleanups) {
		errs = append(errs, cleanup())
	}
	return errors.Join(errs...)
}

func (s *Sandbox) onClose(cleanup func() error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.cleanups = append(s.cleanups, cleanup)
}

// LogTails returns the end of every log, to show when something has failed.
func (s *Sandbox) LogTails() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	var tails strings.Builder
	for _, path := range s.logs {
		if tail := logTail(path); tail != "" {
			fmt.Fprintf(&tails, "--- %s\n%s\n", filepath.Base(path), tail)
		}
	}
	return tails.String()
}

func (s *Sandbox) createLog(name string) (*os.File, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	path := filepath.Join(s.Dir, fmt.Sprintf("%02d-%s.log", len(s.logs), name))
	file, err := os.OpenFile(path, os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600)
	if err != nil {
		return nil, err
	}
	s.logs = append(s.logs, path)
	s.cleanups = append(s.cleanups, file.Close)
	return file, nil
}

func logTail(path string) string {
	const tailLines = 25
	lines := strings.Split(strings.TrimSpace(readLog(path)), "\n")
	return strings.Join(lines[max(0, len(lines)-tailLines):], "\n")
}

func readLog(path string) string {
	content, err := os.ReadFile(path)
	if err != nil {
		return err.Error()
	}
	return string(content)
}
