package ingress

import (
	"testing"

	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/utils/ptr"

	"github.com/ballast-rollouts/ballast/traffic"
	"github.com/ballast-rollouts/ballast/traffic/internal/owned"
	"github.com/ballast-rollouts/ballast/traffic/internal/storetest"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

func editAll(store *storetest.Store, edit func(*networkingv1.Ingress)) {
	all, _ := store.Owned(Kind)
	for _, ingress := range k8s.Typed[*networkingv1.Ingress](all) {
		edit(ingress)
	}
}

// withDefaultClass gives new Ingresses a class as the API server does.
func withDefaultClass(store *storetest.Store, class string) {
	store.AfterWrite = func() {
		editAll(store, func(ingress *networkingv1.Ingress) {
			if _, annotated := ingress.Annotations[classKey]; ingress.UID == "" && ingress.Spec.IngressClassName == nil && !annotated && class != "" {
				ingress.Spec.IngressClassName = &class
			}
			ingress.UID = "admitted"
		})
	}
}

func TestAllIngressesHaveTheClassOfTheMainOne(t *testing.T) {
	named := func(class string) *traffic.IngressSpec { s := spec(); s.IngressClassName = &class; return s }
	annotated := func(class string) *traffic.IngressSpec {
		s := spec()
		s.Metadata.Annotations[classKey] = class
		return s
	}
	for _, test := range []struct {
		name                       string
		firstDefault, laterDefault string
		first, later               *traffic.IngressSpec
		want                       string
	}{
		{"the default stays", "internal", "internal", spec(), spec(), "internal"},
		{"another default", "internal", "public", spec(), spec(), "internal"},
		{"no default any more", "internal", "", spec(), spec(), "internal"},
		{"a default that came later", "", "public", spec(), spec(), ""},
		{"the spec names one", "internal", "internal", spec(), named("public"), "public"},
		{"the spec drops one", "internal", "internal", named("public"), spec(), ""},
		{"the spec drops the default", "internal", "internal", named("internal"), spec(), ""},
		{"an annotation names another", "internal", "internal", spec(), annotated("public"), ""},
		{"an annotation names the same", "internal", "internal", spec(), annotated("internal"), "internal"},
	} {
		t.Run(test.name, func(t *testing.T) {
			store := &storetest.Store{}
			withDefaultClass(store, test.firstDefault)
			write(t, New(test.first, Options{Name: "shop"}), store, sticky(traffic.Split{"a": traffic.Full}))
			withDefaultClass(store, test.laterDefault)
			router := New(test.later, Options{Name: "shop"})
			for _, ingress := range k8s.Typed[*networkingv1.Ingress](write(t, router, store, withEverything(split))) {
				if got := ptr.Deref(ingress.Spec.IngressClassName, ""); got != test.want {
					t.Errorf("%s has the class %q, want %q", ingress.Name, got, test.want)
				}
			}
			store.Writes = 0
			if write(t, router, store, withEverything(split)); store.Writes > 0 {
				t.Error("it keeps writing")
			}
		})
	}
}

func TestFieldsThatBallastDoesNotSetStay(t *testing.T) {
	store, router := &storetest.Store{}, New(spec(), Options{Name: "shop"})
	write(t, router, store, withEverything(traffic.Split{"a": 5000, "b": 5000}))
	editAll(store, func(ingress *networkingv1.Ingress) {
		ingress.Spec.IngressClassName = new("internal")
		ingress.Spec.TLS = []networkingv1.IngressTLS{{SecretName: ingress.Name}}
		ingress.Spec.DefaultBackend = &networkingv1.IngressBackend{}
		ingress.Annotations[owned.SpecAnnotation] = "damaged"
	})
	for _, got := range k8s.Typed[*networkingv1.Ingress](write(t, router, store, withEverything(split))) {
		if len(got.Spec.TLS) != 1 || got.Spec.TLS[0].SecretName != got.Name || got.Spec.DefaultBackend == nil || got.Spec.IngressClassName == nil {
			t.Errorf("%s has lost a field: %v", got.Name, got.Spec)
		}
	}
}
