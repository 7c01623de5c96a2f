// Package kube is the controller's access to the API server: watch-backed caches that never fall
// behind the controller's own writes, and the one writer.
package kube

import (
	"context"
	"net/http"
	"sync"
	"sync/atomic"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/util/flowcontrol"

	"github.com/ballast-rollouts/ballast/core/freeze"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

// Cluster holds the clients and the watches. Watches start when something is first read from them.
type Cluster struct {
	// PathMode is how the Skippers read others' Ingresses. It is to be set before the first read.
	PathMode string

	ctx    context.Context // ends all watches
	config *rest.Config
	// Watches share one HTTP/2 connection, whose pings notice when it has died.
	forWatches, forRequests *http.Client
	namespace               string
	// uncachedLists limits the reads that only explain.
	uncachedLists flowcontrol.PassiveRateLimiter
	freezes       atomic.Pointer[[]freeze.Rule]

	mu      sync.Mutex
	clients map[clientKey]*rest.RESTClient
	watches map[scope]*watch
}

type clientKey struct {
	kind         *k8s.Kind
	metadataOnly bool
	http         *http.Client
}

// NewCluster returns a Cluster that watches one namespace, or all for "", until ctx ends.
func NewCluster(ctx context.Context, config *rest.Config, namespace string) (*Cluster, error) {
	forWatches, err := rest.HTTPClientFor(config)
	if err != nil {
		return nil, err
	}
	forRequests, err := rest.HTTPClientFor(ForShortRequests(config))
	if err != nil {
		return nil, err
	}
	return &Cluster{
		ctx: ctx, config: config, forWatches: forWatches, forRequests: forRequests, namespace: namespace, uncachedLists: flowcontrol.NewTokenBucketPassiveRateLimiter(1, 20),
		clients: map[clientKey]*rest.RESTClient{}, watches: map[scope]*watch{},
	}, nil
}

// ForShortRequests returns a configuration for HTTP/1.1, in which a request costs the client less CPU. Each worker keeps a connection.
func ForShortRequests(config *rest.Config) *rest.Config {
	config = rest.CopyConfig(config)
	if config.Transport == nil {
		config.NextProtos = []string{"http/1.1"}
	}
	return config
}

// builtIn lists the API groups that speak protobuf, which is several times cheaper to decode.
var builtIn = map[string]bool{"": true, "apps": true, "autoscaling": true, "batch": true, "discovery.k8s.io": true, "networking.k8s.io": true, "policy": true}

func (c *Cluster) client(kind *k8s.Kind, metadataOnly bool, httpClient *http.Client) (*rest.RESTClient, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	key := clientKey{kind, metadataOnly, httpClient}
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
	client, err := rest.RESTClientForConfigAndClient(config, httpClient)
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
	return c.requestOver(c.forRequests, verb, kind, namespace, metadataOnly)
}

func (c *Cluster) requestOver(httpClient *http.Client, verb string, kind *k8s.Kind, namespace string, metadataOnly bool) (*rest.Request, error) {
	client, err := c.client(kind, metadataOnly || isSecret(kind), httpClient)
	if err != nil {
		return nil, err
	}
	return client.Verb(verb).NamespaceIfScoped(namespace, namespace != "").Resource(kind.Resource.Resource), nil
}
