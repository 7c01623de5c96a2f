package borrowed

import (
	"slices"

	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/ballast-rollouts/ballast/traffic/internal/check"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

// IngressNames are those in a field for one Ingress, such as stableIngress, and in its plural.
type IngressNames struct {
	Field string
	One   string
	Many  []string
}

// All returns them in order.
func (n IngressNames) All() []string {
	if n.One == "" {
		return n.Many
	}
	return append(slices.Clip(n.Many), n.One)
}

// Fields returns each with its place below a router's.
func (n IngressNames) Fields(router *field.Path) (fields []k8s.Field[string]) {
	for i, name := range n.All() {
		path := router.Child(n.Field)
		if i < len(n.Many) {
			path = router.Child(n.Field + "es").Index(i)
		}
		fields = append(fields, k8s.Field[string]{Value: name, Path: path})
	}
	return fields
}

// Validate asks for at least one name, and for each only once.
func (n IngressNames) Validate(router *field.Path) field.ErrorList {
	if len(n.All()) == 0 {
		return field.ErrorList{field.Required(router.Child(n.Field), "name an Ingress")}
	}
	return check.Names(n.Fields(router)...)
}

// ValidatePrefix checks a router's annotationPrefix.
func ValidatePrefix(router *field.Path, prefix string) field.ErrorList {
	if len(validation.IsDNS1123Subdomain(prefix)) > 0 {
		return check.Invalid(router.Child("annotationPrefix"), prefix, "use the part of an annotation's key that stands before the slash")
	}
	return nil
}

// BackendOf returns the Service to which a path leads. It is empty for a backend of another kind.
func BackendOf(path networkingv1.HTTPIngressPath) networkingv1.IngressServiceBackend {
	if path.Backend.Service == nil {
		return networkingv1.IngressServiceBackend{}
	}
	return *path.Backend.Service
}

// Redirected returns a copy of a path that leads to the same port of another Service.
func Redirected(path networkingv1.HTTPIngressPath, service string) networkingv1.HTTPIngressPath {
	path.Backend.Service = &networkingv1.IngressServiceBackend{Name: service, Port: path.Backend.Service.Port}
	return path
}
