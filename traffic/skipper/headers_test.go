package skipper

import (
	"maps"
	"testing"
)

func TestHeaderServicesLeaveOutCopiesHostsAndOtherNamespaces(t *testing.T) {
	got := tableOf(t, `
		split_0: * -> MARK -> <shunt>;
		header: * -> comment("ballast", "default/a.b", "Ingress", "header", "f", "b") -> <shunt>;
		mirror: * -> comment("ballast", "default/a.b", "Ingress", "mirror", "f", "b") -> <shunt>;
		host: * -> comment("ballast", "default/a.b", "Ingress", "host", "f", "b") -> <shunt>;
		kube_other__copy: * -> comment("ballast", "default/a.b", "Ingress", "header", "f", "b") -> <shunt>;
	`).HeaderServices("default", "a.b")
	if want := (map[string]string{"header": "b"}); !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
