package skipper

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/types"
)

var dotted = types.NamespacedName{Namespace: "default", Name: "a.b"}

func TestCountedLeavesOutCopiesHostsAndOtherRollouts(t *testing.T) {
	got := tableOf(t, `
		rg_0: * -> MARK -> <shunt>;
		rg_1: * -> comment("the user's") -> MARK -> <shunt>;
		ingress__b_disable_https_redirect: * -> MARK -> <shunt>;
		pin: * -> comment("ballast", "default/a.b", "Ingress", "pin", "f", "a") -> <shunt>;
		retry_0: * -> comment("ballast", "default/a.b", "Ingress", "retry", "f", "a", "b") -> <shunt>;
		header: * -> comment("ballast", "default/a.b", "Ingress", "header", "f", "b") -> <shunt>;
		header_retry: * -> comment("ballast", "default/a.b", "Ingress", "header-retry", "f", "a", "b") -> <shunt>;
		mirror: * -> comment("ballast", "default/a.b", "Ingress", "mirror", "f", "b") -> <shunt>;
		host: * -> comment("ballast", "default/a.b", "Ingress", "host", "f", "b") -> <shunt>;
		other: * -> comment("ballast", "default/a-b", "Ingress", "split", "f", "c") -> <shunt>;
		kube_other__copy: * -> comment("ballast", "default/a.b", "Ingress", "header", "f", "b") -> <shunt>;
	`).Counted(dotted)
	want := Counted{
		Version:  got.Version,
		ByWeight: map[string][]string{"a": {"pin", "rg_0"}, "b": {"ingress__b_disable_https_redirect", "retry_0", "rg_1"}},
		ByHeader: map[string][]string{"b": {"header", "header_retry"}},
		Retried:  []string{"header_retry", "retry_0"},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestMarkersCountOnlyInTheirOwnNamespace(t *testing.T) {
	for id, want := range map[string]bool{
		"kube_default__a_b__host______a":           true,
		"kubeew_default__a_b__host______a":         true,
		"kube_rg__default__a_b__all__0_0":          true,
		"kube_rg__internal_default__a_b__all__0_0": true,
		"kube_other__default__host______a":         false,
		"kube_rg__default2__a_b__all__0_0":         false,
	} {
		got := tableOf(t, id+`: * -> MARK -> <shunt>;`).Counted(dotted)
		if counts, versions := len(got.ByWeight) > 0, got.Version != ""; counts != want || versions != want {
			t.Errorf("%s: its requests count: %t, and it changes the version: %t; want %t", id, counts, versions, want)
		}
	}
}
