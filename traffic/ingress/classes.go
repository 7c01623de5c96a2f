package ingress

import (
	"slices"
	"strings"

	networkingv1 "k8s.io/api/networking/v1"

	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

// ClassKind is networking.k8s.io/v1 IngressClass.
var ClassKind = &k8s.Kind{
	Name:        "IngressClass",
	Resource:    networkingv1.SchemeGroupVersion.WithResource("ingressclasses"),
	AddToScheme: networkingv1.AddToScheme,
}

// Classes are a cluster's.
type Classes []*networkingv1.IngressClass

// Default returns the class that admission gives a new Ingress without one: the newest default, or "".
func (classes Classes) Default() string {
	var newest *networkingv1.IngressClass
	for _, class := range classes {
		if class.Annotations[networkingv1.AnnotationIsDefaultIngressClass] == "true" && (newest == nil || newest.CreationTimestamp.Before(&class.CreationTimestamp)) {
			newest = class
		}
	}
	if newest == nil {
		return ""
	}
	return newest.Name
}

// otherControllers are the classes that some other ingress controllers take by default. Their further ones go by names such as gce-internal.
var otherControllers = []string{"alb", "ambassador", "apisix", "azure", "cilium", "contour", "gce", "haproxy", "istio", "kong", "nginx", "traefik"}

// IsForeign reports whether a class is known to be another controller's than Skipper's.
func (classes Classes) IsForeign(name string) bool {
	if name == "" || strings.Contains(name, "skipper") { // Skipper goes by the name alone, and this is its default
		return false
	}
	if i := slices.IndexFunc(classes, func(class *networkingv1.IngressClass) bool { return class.Name == name }); i >= 0 {
		controller := classes[i].Spec.Controller
		return !strings.Contains(controller, "skipper") && !strings.Contains(controller, "zalan")
	}
	words := strings.FieldsFunc(name, func(r rune) bool { return strings.ContainsRune("-./", r) })
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(otherControllers, word) })
}
