package pass

import (
	"slices"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
	"github.com/ballast-rollouts/ballast/traffic/skipper"
)

func TestOnlyTheSameRouteCollides(t *testing.T) {
	claimsIn := func(text string) (all []skipper.Claim) {
		var rollout v1alpha1.Rollout
		if err := yaml.UnmarshalStrict([]byte(text), &rollout.Spec); err != nil {
			t.Fatal(err)
		}
		for _, k := range (Pass{}).skipperKinds(&rollout) {
			if k.wanted != nil {
				all = append(all, k.wanted.Claims(noObjects{})...)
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
		others := claimsIn(pair[1])
		if got := slices.ContainsFunc(claimsIn(pair[0]), func(c skipper.Claim) bool { return slices.ContainsFunc(others, c.Collides) }); got != want {
			t.Errorf("%s beside %s: got %t", pair[0], pair[1], got)
		}
	}
}

type noObjects struct{ k8s.Store }

func (noObjects) Owned(*k8s.Kind) ([]k8s.Object, error) { return nil, nil }

func TestWhoKeepsARoute(t *testing.T) {
	route := skipper.Claim{Host: "a"}
	wants, serves := claims{wanted: []k8s.Field[skipper.Claim]{{Value: route}}}, claims{live: []skipper.Claim{route}}
	has := claims{wants.wanted, serves.live}
	for name, test := range map[string]struct {
		own, other         claims
		otherIsOlder, held bool
	}{
		"a copy":                                {wants, has, true, true},
		"the original":                          {has, wants, false, false},
		"an older one that moves to a host":     {wants, has, false, true},
		"the younger one that has that host":    {has, wants, true, false},
		"the younger of two new ones":           {wants, wants, true, true},
		"the older of two new ones":             {wants, wants, false, false},
		"the younger of two that serve":         {has, has, true, true},
		"the older of two that serve":           {has, has, false, false},
		"the other is held on its way out":      {wants, serves, false, true},
		"both serve, and the other is to leave": {has, serves, true, false},
	} {
		if _, held := test.own.lostTo(test.other, test.otherIsOlder); held != test.held {
			t.Errorf("%s: held is %t", name, held)
		}
	}
}
