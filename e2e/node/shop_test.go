package node

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ballast-rollouts/ballast/controller/client"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/e2e/sandbox"
)

const replicas = 2

// shop is a Rollout of nginx, alone in its namespace.
type shop struct {
	cluster
	skippers        []string
	namespace, host string
	stops           *stops
}

// openShop returns once both Skippers serve v1. The route is the Rollout's field: ingress or routegroup.
func openShop(t *testing.T, c cluster, skippers []string, route string) shop {
	namespace, err := c.CreateNamespace(t.Context(), route)
	must(t, err)
	s := shop{cluster: c, skippers: skippers, namespace: namespace, host: namespace + ".example.org", stops: watchStops(t, c, namespace)}
	must(t, c.Apply(t.Context(), render(t, "shop.yaml", map[string]string{"Route": route, "Host": s.host}), namespace))
	s.waitForPhase(t, v1alpha1.Healthy)
	for _, skipper := range skippers {
		eventually(t, func(ctx context.Context) error {
			response, err := s.get(ctx, skipper+"/")
			if err != nil {
				return err
			}
			return response.Body.Close()
		})
	}
	return s
}

// get makes one attempt, on a new connection, and accepts only 200.
func (s shop) get(ctx context.Context, url string) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return nil, err
	}
	request.Host = s.host
	response, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(request)
	if err != nil {
		return nil, err
	}
	if response.StatusCode != http.StatusOK {
		_ = response.Body.Close()
		return nil, fmt.Errorf("%s answers %s", url, response.Status)
	}
	return response, nil
}

func (s shop) command(t *testing.T, args ...string) {
	t.Helper()
	s.ballast(t, append(args, "--namespace="+s.namespace)...)
}

func (s shop) waitFor(t *testing.T, what string, holds func(v1alpha1.RolloutStatus) bool) {
	t.Helper()
	api, err := client.New(s.Config)
	must(t, err)
	eventually(t, func(ctx context.Context) error {
		rollout, err := api.Rollouts(s.namespace).Get(ctx, "shop", metav1.GetOptions{})
		if err != nil {
			return err
		}
		if status := rollout.Status; status.ObservedGeneration != rollout.Generation || !holds(status) {
			return fmt.Errorf("the Rollout is not %s but %s: %s", what, status.Phase, status.Message)
		}
		return nil
	})
}

func (s shop) waitForPhase(t *testing.T, phase v1alpha1.Phase) {
	t.Helper()
	s.waitFor(t, string(phase), func(status v1alpha1.RolloutStatus) bool { return status.Phase == phase })
}

// settled returns the pods once the old ones are gone and no more are coming.
func (s shop) settled(t *testing.T) []corev1.Pod {
	t.Helper()
	return s.waitForPods(t, s.namespace, replicas)
}

// expectVersions checks that each Skipper sends requests to these versions, and to no other.
func (s shop) expectVersions(t *testing.T, versions ...string) {
	t.Helper()
	for _, skipper := range s.skippers {
		tally, err := sandbox.Load{URL: skipper, Host: s.host, Count: 100}.Run(t.Context())
		must(t, err)
		if tally.Failed > 0 || !slices.Equal(slices.Sorted(maps.Keys(tally.ByVersion)), versions) {
			t.Errorf("want answers from %v, got %s", versions, tally)
		}
	}
}
