package pass

import (
	"slices"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic/skipper"
)

func TestOnlyTheSameRouteCollides(t *testing.T) {
	claims := func(text string) (all []skipper.Claim) {
		var rollout v1alpha1.Rollout
		if err := yaml.UnmarshalStrict([]byte(text), &rollout.Spec); err != nil {
			t.Fatal(err)
		}
		for _, k := range (Pass{}).skipperKinds(&rollout) {
			if k.wanted != nil {
				all = append(all, k.wanted.Claims()...)
			}
		}
		return all
	}
	const plain = "ingress: {hosts: [a, b]}"
	for pair, want := range map[[2]string]bool{
		{plain, "ingress: {hosts: [b]}"}:                                                                                            true,
		{plain, "ingress: {hosts: [c]}"}:                                                                                            false,
		{plain, "ingress: {hosts: [a], path: /}"}:                                                                                   true,
		{plain, "ingress: {hosts: [a], path: /api}"}:                                                                                false,
		{plain, "ingress: {hosts: [a], ingressClassName: public}"}:                                                                  true,
		{plain, "routegroup: {hosts: [a]}"}:                                                                                         true,
		{plain, "routegroup: {hosts: [a], routes: [{pathSubtree: /}]}"}:                                                             true,
		{plain, "routegroup: {hosts: [a], routes: [{methods: [POST]}]}"}:                                                            false,
		{plain, `ingress: {hosts: [a], metadata: {annotations: {zalando.org/skipper-predicate: 'Header("A", "b")'}}}`}:              false,
		{"ingress: {hosts: [a], path: /api}", "routegroup: {hosts: [a], routes: [{pathSubtree: /api/}]}"}:                           true,
		{"ingress: {hosts: [a], ingressClassName: public}", "ingress: {hosts: [a], ingressClassName: internal}"}:                    false,
		{"routegroup: {hosts: [a], routes: [{methods: [GET, PUT]}]}", "routegroup: {hosts: [a], routes: [{methods: [POST, PUT]}]}"}: true,
	} {
		others := claims(pair[1])
		if got := slices.ContainsFunc(claims(pair[0]), func(c skipper.Claim) bool { return slices.ContainsFunc(others, c.Collides) }); got != want {
			t.Errorf("%s beside %s: got %t", pair[0], pair[1], got)
		}
	}
}
