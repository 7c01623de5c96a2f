package traffic_test

import (
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/ballast-rollouts/ballast/traffic"
	"github.com/ballast-rollouts/ballast/traffic/ingress"
	"github.com/ballast-rollouts/ballast/traffic/internal/storetest"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
	"github.com/ballast-rollouts/ballast/traffic/routegroup"
	"github.com/ballast-rollouts/ballast/traffic/skipper"
)

func routersWithTLS(tls []traffic.TLS, annotations map[string]string) map[*k8s.Kind]skipper.Router {
	hosts, metadata := []string{"shop.example.com", "shop.example.org"}, traffic.Metadata{Annotations: annotations}
	return map[*k8s.Kind]skipper.Router{
		ingress.Kind:    ingress.New(&traffic.IngressSpec{Hosts: hosts, BackendPort: intstr.FromInt32(80), TLS: tls, Metadata: metadata}, ingress.Options{Name: "shop"}),
		routegroup.Kind: routegroup.New(&traffic.RouteGroupSpec{Hosts: hosts, BackendPort: 80, TLS: tls, Metadata: metadata}, routegroup.Options{Name: "shop"}),
	}
}

func TestAddedObjectsKeepTLSAndGetNoCertificateOrLoadBalancerOfTheirOwn(t *testing.T) {
	const issuer, certificate = "cert-manager.io/cluster-issuer", "zalando.org/aws-load-balancer-ssl-cert"
	tls := []traffic.TLS{{Hosts: []string{"shop.example.com"}, SecretName: "com"}, {Hosts: []string{"shop.example.org"}, SecretName: "org"}}
	annotations := map[string]string{issuer: "acme", certificate: "arn", "zalando.org/aws-load-balancer-shared": "false"}
	plan := storetest.FixedPlan(2000)
	plan.Stickiness = &traffic.Stickiness{Enabled: true}
	plan.Retry = &traffic.Retry{Stable: plan.Backends[0].Service, From: []string{plan.Backends[1].Service}}
	plan.Hosts = []traffic.RevisionHost{{Hosts: []string{"shop-v2.example.org"}, To: plan.Backends[1]}}

	for kind, router := range routersWithTLS(tls, annotations) {
		store := &storetest.Store{}
		write := func(router skipper.Router) []k8s.Object {
			if err := router.Write(t.Context(), store, plan); err != nil {
				t.Fatal(err)
			}
			objects, _ := store.Owned(kind)
			return objects
		}
		for _, object := range write(router) {
			want, isMain := `"tls":`+k8s.JSON(tls), object.GetName() == "shop"
			if strings.Contains(object.GetName(), "-host-") {
				want = `"tls":[{"hosts":["shop-v2.example.org"],"secretName":"org"}]`
			}
			if got := object.GetAnnotations(); !strings.Contains(k8s.JSON(object), want) || (got[issuer] != "") != isMain || (got[certificate] == "arn") != isMain || got[certificate] == "" {
				t.Errorf("want %s, got %s", want, k8s.JSON(object))
			}
		}
		for _, object := range write(routersWithTLS(nil, nil)[kind]) {
			if text := k8s.JSON(object); strings.Contains(text, `"tls"`) || strings.Contains(text, certificate) {
				t.Errorf("after the removal: %s", text)
			}
		}
	}
}

func TestTLSThatSkipperWouldIgnoreIsRefused(t *testing.T) {
	entry := func(secret string, hosts ...string) traffic.TLS { return traffic.TLS{Hosts: hosts, SecretName: secret} }
	for _, test := range []struct {
		tls                 []traffic.TLS
		ofIngress, ofGroups string
	}{
		{[]traffic.TLS{entry("a", "shop.example.org", "www.example.org")}, "", ""},
		{[]traffic.TLS{entry("a", "shop.example.org", "*.example.org")}, "", "tls[0].hosts[1]"},
		{[]traffic.TLS{entry("a", "*.example.org")}, "tls[0].hosts", "tls[0].hosts"},
		{[]traffic.TLS{entry("a", "shop.example.org", "Shop")}, "tls[0].hosts[1]", "tls[0].hosts[1]"},
		{[]traffic.TLS{entry("other/a", "shop.example.org")}, "tls[0].secretName", "tls[0].secretName"},
		{[]traffic.TLS{entry("a", "shop.example.org"), entry("b", "shop.example.org")}, "tls[1].hosts[0]", "tls[1].hosts[0]"},
	} {
		for kind, router := range routersWithTLS(test.tls, nil) {
			var got string
			for _, err := range router.Validate(field.NewPath("route"), traffic.Needs{}) {
				got += strings.TrimPrefix(err.Field, "route.")
			}
			if want := map[*k8s.Kind]string{ingress.Kind: test.ofIngress, routegroup.Kind: test.ofGroups}[kind]; got != want {
				t.Errorf("%s with %s: the errors are at %q, want %q", kind.Name, k8s.JSON(test.tls), got, want)
			}
		}
	}
}
