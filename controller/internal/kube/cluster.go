// Package kube is the controller's access to the API server: watch-backed caches that never fall
// behind the controller's own writes, and the one writer.
package kube

import (
	"context"
	"net/http"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/util/flowcontrol"

	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

// Cluster holds the clients and the watches. Watches start when something is first read from them.
type Cluster struct {
	ctx       context.Context // ends all watches
	config    *rest.Config
	http      *http.Client
	namespace string
	// uncachedLists limits the reads that only explain.
	uncachedLists flowcontrol.PassiveRateLimiter

	mu      sync.Mutex
	clients map[clientKey]*rest.RESTClient
	watches map[scope]*watch
}

type clientKey struct {
	kind         *k8s.Kind
	metadataOnly bool
}

// NewCluster returns a Cluster that watches one namespace, or all for "", until ctx ends.
func NewCluster(ctx context.Context, config *rest.Config, namespace string) (*Cluster, error) {
	httpClient, err := rest.HTTPClientFor(config)
	if err != nil {
		return nil, err
	}
	return &Cluster{
		ctx: ctx, config: config, http: httpClient, namespace: namespace, uncachedLists: flowcontrol.NewTokenBucketPassiveRateLimiter(1, 20),
		clients: map[clientKey]*rest.RESTClient{}, watches: map[scope]*watch{},
	}, nil
}

// builtIn lists the API groups that speak protobuf, which is several times cheaper to decode.
var builtIn = map[string]bool{"": true, "apps": true, "autoscaling": true, "batch": true, "discovery.k8s.io": true, "networking.k8s.io": true, "policy": true}

func (c *Cluster) client(kind *k8s.Kind, metadataOnly bool) (*rest.RESTClient, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	key := clientKey{kind, metadataOnly}
	if client := c.clients[key]; client != nil {
		return client, nil
	}

	groupVersion := kind.Resource.GroupVersion()
	config := dynamic.ConfigFor(c.config)
	config.GroupVersion, config.APIPath = &groupVersion, "/apis"
	if groupVersion.Group == "" {
		config.APIPath = "/api"
	}
	if kind.AddToScheme != nil {
		scheme := runtime.NewScheme()
		metav1.AddToGroupVersion(scheme, groupVersion)
		if err := (&runtime.SchemeBuilder{kind.AddToScheme, metav1.AddMetaToScheme}).AddToScheme(scheme); err != nil {
			return nil, err
		}
		config.NegotiatedSerializer = serializer.NewCodecFactory(scheme).WithoutConversion()
		if builtIn[groupVersion.Group] && !metadataOnly {
			config.ContentType, config.AcceptContentTypes = runtime.ContentTypeProtobuf, runtime.ContentTypeProtobuf+","+runtime.ContentTypeJSON
		}
	}
	if metadataOnly {
		config.AcceptContentTypes = acceptMetadata
	}
	client, err := rest.RESTClientForConfigAndClient(config, c.http)
	if err == nil {
		c.clients[key] = client
	}
	return client, err
}

const (
	acceptMetadata     = runtime.ContentTypeProtobuf + ";as=PartialObjectMetadata;g=meta.k8s.io;v=v1,application/json;as=PartialObjectMetadata;g=meta.k8s.io;v=v1"
	acceptMetadataList = "application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1"
)

// isSecret marks the kind whose data is never asked for.
func isSecret(kind *k8s.Kind) bool {
	return kind.Resource.Group == "" && kind.Resource.Resource == "secrets"
}

// request starts a request for a kind. namespace is "" for all, and for a kind that has none.
func (c *Cluster) request(verb string, kind *k8s.Kind, namespace string, metadataOnly bool) (*rest.Request, error) {
	client, err := c.client(kind, metadataOnly || isSecret(kind))
	if err != nil {
		return nil, err
	}
	return client.Verb(verb).NamespaceIfScoped(namespace, namespace != "").Resource(kind.Resource.Resource), nil
}
