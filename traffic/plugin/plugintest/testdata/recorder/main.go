// Recorder is a traffic-router plugin built on Argo Rollouts' own packages. It routes nothing. It keeps
// what it is told in a directory that the Rollout's settings name, and fails when a file there says so.
package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/argoproj/argo-rollouts/pkg/apis/rollouts/v1alpha1"
	"github.com/argoproj/argo-rollouts/rollout/trafficrouting/plugin/rpc"
	"github.com/argoproj/argo-rollouts/utils/plugin/types"
	"github.com/hashicorp/go-plugin"
)

func main() {
	plugin.Serve(&plugin.ServeConfig{
		HandshakeConfig: plugin.HandshakeConfig{ProtocolVersion: 1, MagicCookieKey: "ARGO_ROLLOUTS_RPC_PLUGIN", MagicCookieValue: "trafficrouter"},
		Plugins:         plugin.PluginSet{"RpcTrafficRouterPlugin": &rpc.RpcTrafficRouterPlugin{Impl: &recorder{}}},
	})
}

// state is what a router would hold.
type state struct {
	PID     int
	Args    []string
	Calls   []string
	Rollout *v1alpha1.Rollout
	Weights map[string]int32
	Hashes  map[string]string
	Headers []v1alpha1.SetHeaderRoute
	Mirrors []v1alpha1.SetMirrorRoute
}

type recorder struct {
	mu          sync.Mutex
	initialised int
}

func (r *recorder) Type() string { return "Recorder" }

func (r *recorder) InitPlugin() types.RpcError {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.initialised++
	fmt.Fprintln(os.Stderr, "the recorder is ready")
	return types.RpcError{}
}

func (r *recorder) UpdateHash(rollout *v1alpha1.Rollout, canaryHash, stableHash string, additional []v1alpha1.WeightDestination) types.RpcError {
	return r.record("UpdateHash", rollout, func(s *state) {
		canary := rollout.Spec.Strategy.Canary
		s.Hashes = map[string]string{canary.CanaryService: canaryHash, canary.StableService: stableHash}
		for _, destination := range additional {
			s.Hashes[destination.ServiceName] = destination.PodTemplateHash
		}
	})
}

func (r *recorder) SetWeight(rollout *v1alpha1.Rollout, weight int32, additional []v1alpha1.WeightDestination) types.RpcError {
	return r.record("SetWeight", rollout, func(s *state) {
		if faultOf(rollout, "SetWeight") == "gateway-api" && s.Weights != nil {
			s.setWeightLikeGatewayAPI(rollout, weight, additional)
			return
		}
		canary := rollout.Spec.Strategy.Canary
		s.Weights = map[string]int32{canary.CanaryService: weight, canary.StableService: *canary.TrafficRouting.MaxTrafficWeight - weight}
		for _, destination := range additional {
			s.Weights[destination.ServiceName] = destination.Weight
			s.Weights[canary.StableService] -= destination.Weight
		}
	})
}

func (s *state) setWeightLikeGatewayAPI(rollout *v1alpha1.Rollout, weight int32, additional []v1alpha1.WeightDestination) {
	stable, canary := rollout.Spec.Strategy.Canary.StableService, rollout.Spec.Strategy.Canary.CanaryService
	s.Weights[stable], s.Weights[canary] = 100-weight, weight
	for _, destination := range additional {
		s.Weights[stable] -= destination.Weight
		if _, listed := s.Weights[destination.ServiceName]; !listed {
			s.Weights[destination.ServiceName] = destination.Weight
		}
	}
	for _, destination := range rollout.Status.Canary.Weights.Additional {
		if _, listed := s.Weights[destination.ServiceName]; listed && rollout.Status.Canary.CurrentExperiment == "" {
			delete(s.Weights, destination.ServiceName)
			s.Weights[stable], s.Weights[canary] = 100, 0
		}
	}
}

func (r *recorder) VerifyWeight(rollout *v1alpha1.Rollout, weight int32, _ []v1alpha1.WeightDestination) (types.RpcVerified, types.RpcError) {
	verdict := types.NotVerified
	err := r.record("VerifyWeight", rollout, func(s *state) {
		switch fault := faultOf(rollout, "VerifyWeight"); {
		case fault == "unimplemented":
			verdict = types.NotImplemented
		case fault == "" && s.Weights[rollout.Spec.Strategy.Canary.CanaryService] == weight:
			verdict = types.Verified
		}
	})
	return verdict, err
}

func (r *recorder) SetHeaderRoute(rollout *v1alpha1.Rollout, route *v1alpha1.SetHeaderRoute) types.RpcError {
	return r.record("SetHeaderRoute", rollout, func(s *state) {
		s.remove(route.Name)
		s.Headers = append(s.Headers, *route)
	})
}

func (r *recorder) SetMirrorRoute(rollout *v1alpha1.Rollout, route *v1alpha1.SetMirrorRoute) types.RpcError {
	return r.record("SetMirrorRoute", rollout, func(s *state) {
		s.remove(route.Name)
		s.Mirrors = append(s.Mirrors, *route)
	})
}

// RemoveManagedRoutes removes only the routes that the Rollout names, as Argo's interface says.
func (r *recorder) RemoveManagedRoutes(rollout *v1alpha1.Rollout) types.RpcError {
	return r.record("RemoveManagedRoutes", rollout, func(s *state) {
		for _, route := range rollout.Spec.Strategy.Canary.TrafficRouting.ManagedRoutes {
			s.remove(route.Name)
		}
	})
}

func (s *state) remove(name string) {
	s.Headers = slices.DeleteFunc(s.Headers, func(route v1alpha1.SetHeaderRoute) bool { return route.Name == name })
	s.Mirrors = slices.DeleteFunc(s.Mirrors, func(route v1alpha1.SetMirrorRoute) bool { return route.Name == name })
}

func (r *recorder) record(method string, rollout *v1alpha1.Rollout, change func(*state)) types.RpcError {
	switch faultOf(rollout, method) {
	case "crash":
		os.Exit(3)
	case "hang":
		select {}
	case "error":
		return types.RpcError{ErrorString: "the recorder was told to refuse"}
	}
	if err := r.update(method, rollout, change); err != nil {
		return types.RpcError{ErrorString: err.Error()}
	}
	return types.RpcError{}
}

func (r *recorder) update(method string, rollout *v1alpha1.Rollout, change func(*state)) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.initialised != 1 {
		return fmt.Errorf("InitPlugin was called %d times", r.initialised)
	}
	if dirOf(rollout) == "" {
		return errors.New("the settings name no dir")
	}
	path := filepath.Join(dirOf(rollout), "state.json")
	var s state
	if content, err := os.ReadFile(path); err == nil {
		if err := json.Unmarshal(content, &s); err != nil {
			return err
		}
	}
	s.PID, s.Args, s.Calls, s.Rollout = os.Getpid(), os.Args[1:], append(s.Calls, method), rollout
	change(&s)
	content, err := json.Marshal(s)
	if err != nil {
		return err
	}
	return errors.Join(os.WriteFile(path+".new", content, 0o600), os.Rename(path+".new", path))
}

func faultOf(rollout *v1alpha1.Rollout, method string) string {
	content, _ := os.ReadFile(filepath.Join(dirOf(rollout), method+".fault"))
	return strings.TrimSpace(string(content))
}

func dirOf(rollout *v1alpha1.Rollout) string {
	var settings struct{ Dir string }
	_ = json.Unmarshal(rollout.Spec.Strategy.Canary.TrafficRouting.Plugins["ballast/recorder"], &settings)
	return settings.Dir
}
