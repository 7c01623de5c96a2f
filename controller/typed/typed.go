// Package typed makes a client for one built-in kind. Any of client-go's own, and its leader election, would link in
// every API group of Kubernetes, which adds a third to the program and to its resident pages.
package typed

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	"k8s.io/client-go/gentype"
	"k8s.io/client-go/rest"

	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

// Client returns the objects of a namespace.
type Client[T k8s.Object, L runtime.Object] func(namespace string) *gentype.ClientWithList[T, L]

// New returns a client for a kind whose objects are of the type T, in lists of the type L.
func New[T, L any, PT interface {
	*T
	k8s.Object
}, PL interface {
	*L
	runtime.Object
}](config *rest.Config, kind *k8s.Kind) (Client[PT, PL], error) {
	scheme := runtime.NewScheme()
	if err := kind.AddToScheme(scheme); err != nil {
		return nil, err
	}
	config = rest.CopyConfig(config)
	config.GroupVersion, config.APIPath = new(kind.Resource.GroupVersion()), "/apis"
	if kind.Resource.Group == "" {
		config.APIPath = "/api"
	}
	config.NegotiatedSerializer = serializer.NewCodecFactory(scheme).WithoutConversion()
	client, err := rest.RESTClientFor(config)
	return func(namespace string) *gentype.ClientWithList[PT, PL] {
		return gentype.NewClientWithList(kind.Resource.Resource, client, metav1.ParameterCodec, namespace,
			func() PT { return new(T) }, func() PL { return new(L) }, gentype.PrefersProtobuf[PT]())
	}, err
}
