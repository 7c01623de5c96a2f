package manifests

import (
	"errors"

	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// DashboardOptions say how the shared dashboard is to run.
type DashboardOptions struct {
	// Image and Namespace are as for the controller.
	Image, Namespace string
	// Flags are further arguments of the dashboard.
	Flags []string
	// Host and Path are those of its Ingress. IngressClass and TLSSecret may be empty.
	Host, Path, IngressClass, TLSSecret string
}

// Dashboard returns the objects of the shared dashboard, in the order to apply them in. Its Secret is the user's to make.
func Dashboard(options DashboardOptions) ([]*unstructured.Unstructured, error) {
	objects, err := read(files, "dashboard.yaml")
	for _, object := range objects {
		err = errors.Join(err, adapt(object, options.Image, options.Namespace, options.Flags))
		if object.GetKind() != "Ingress" {
			continue
		}
		err = errors.Join(err, edit(object, func(ingress *networkingv1.Ingress) {
			rule := &ingress.Spec.Rules[0]
			rule.Host, rule.HTTP.Paths[0].Path = options.Host, options.Path
			if options.IngressClass != "" {
				ingress.Spec.IngressClassName = &options.IngressClass
			}
			if options.TLSSecret != "" {
				ingress.Spec.TLS = []networkingv1.IngressTLS{{Hosts: []string{options.Host}, SecretName: options.TLSSecret}}
			}
		}))
	}
	return objects, err
}
