package traffic

import (
	rgv1 "github.com/szuecs/routegroup-client/apis/zalando.org/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// The types in this file are the part of a Rollout's spec that Skipper's routers read.

// Skipper's annotations that both kinds of route, or core, have to know.
const (
	IngressClassAnnotation    = "kubernetes.io/ingress.class"
	RouteGroupClassAnnotation = "zalando.org/routegroup.class"
	// ProtocolAnnotation says how Skipper speaks to all the Services of one object.
	ProtocolAnnotation = "zalando.org/skipper-backend-protocol"
	DefaultProtocol    = "http"
)

// TrialLabel marks a route object that no request reaches. Its value is the object's purpose.
const (
	TrialLabel = "ballast.dev/trial"

	Twin   = "twin"   // tries a change of the route's settings
	Beacon = "beacon" // shows that a Skipper has read the twin
	Probe  = "probe"  // asks for one Service's endpoints
)

// Metadata is labels and annotations for an object that Ballast writes.
// +kubebuilder:object:generate=true
type Metadata struct {
	// Labels to set.
	Labels map[string]string `json:"labels,omitempty"`
	// Annotations to set.
	Annotations map[string]string `json:"annotations,omitempty"`
}

// AddTo sets the labels and annotations on an object. A nil Metadata has none.
func (m *Metadata) AddTo(meta *metav1.ObjectMeta) {
	if m == nil {
		return
	}
	for key, value := range m.Labels {
		metav1.SetMetaDataLabel(meta, key, value)
	}
	for key, value := range m.Annotations {
		metav1.SetMetaDataAnnotation(meta, key, value)
	}
}

// IngressSpec describes the Ingress that Ballast owns, named after the Rollout.
// +kubebuilder:object:generate=true
type IngressSpec struct {
	// Hosts that the application serves.
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=100
	// +kubebuilder:validation:items:MaxLength=253
	// +listType=set
	Hosts []string `json:"hosts"`
	// BackendPort is the number or name of a port of the revisions' Services.
	BackendPort intstr.IntOrString `json:"backendPort"`
	// Path limits the Ingress to one path, of type ImplementationSpecific. By default it serves all.
	// +kubebuilder:validation:MaxLength=1024
	Path string `json:"path,omitempty"`
	// Paths limits it to several, each with its type. Use either this or path.
	// +kubebuilder:validation:MaxItems=50
	Paths []IngressPath `json:"paths,omitempty"`
	// IngressClassName chooses the Skipper that serves the Ingress.
	IngressClassName *string `json:"ingressClassName,omitempty"`
	// TLS names the certificates for the hosts.
	// +kubebuilder:validation:MaxItems=100
	TLS []TLS `json:"tls,omitempty"`
	// Metadata of the Ingress, such as Skipper's filter and predicate annotations.
	Metadata Metadata `json:"metadata,omitempty,omitzero"`
}

// IngressPath is one path of an Ingress.
// +kubebuilder:object:generate=true
type IngressPath struct {
	// Path begins with a slash.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=1024
	Path string `json:"path"`
	// PathType is Prefix, Exact or ImplementationSpecific, which Skipper reads as a regular expression by default.
	// +kubebuilder:validation:Enum=Prefix;Exact;ImplementationSpecific
	PathType string `json:"pathType"`
}

// PathTypes are the values of IngressPath.PathType.
var PathTypes = []string{"Prefix", "Exact", "ImplementationSpecific"}

// RouteGroupSpec describes the RouteGroup that Ballast owns, named after the Rollout.
// +kubebuilder:object:generate=true
type RouteGroupSpec struct {
	// Hosts that the application serves.
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=100
	// +kubebuilder:validation:items:MaxLength=253
	// +listType=set
	Hosts []string `json:"hosts"`
	// BackendPort is the number of a port of the revisions' Services.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=65535
	BackendPort int32 `json:"backendPort"`
	// Routes of the RouteGroup. One that names no backends is split between the revisions.
	// By default all requests are.
	// +kubebuilder:validation:MaxItems=200
	Routes []rgv1.RouteGroupRouteSpec `json:"routes,omitempty"`
	// AdditionalBackends are further backends that routes may name.
	// +kubebuilder:validation:MaxItems=100
	AdditionalBackends []rgv1.RouteGroupBackend `json:"additionalBackends,omitempty"`
	// LBAlgorithm is how Skipper chooses among the pods of one revision.
	// +kubebuilder:validation:Enum=roundRobin;random;consistentHash;powerOfRandomNChoices;weightedRoundRobin;leastRequests
	LBAlgorithm string `json:"lbAlgorithm,omitempty"`
	// TLS names the certificates for the hosts.
	// +kubebuilder:validation:MaxItems=100
	TLS []TLS `json:"tls,omitempty"`
	// Metadata of the RouteGroup.
	Metadata Metadata `json:"metadata,omitempty,omitzero"`
}

// TLS is a certificate that Skipper serves for some hosts.
// +kubebuilder:object:generate=true
type TLS struct {
	// Hosts that the certificate is for. Skipper serves it for those that the route also has, by exact name.
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=100
	// +kubebuilder:validation:items:MaxLength=253
	// +listType=set
	Hosts []string `json:"hosts"`
	// SecretName is a Secret of type kubernetes.io/tls in the Rollout's namespace.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=253
	SecretName string `json:"secretName"`
}

// Stickiness keeps a client on its revision, by a cookie, while that revision has weight.
// +kubebuilder:object:generate=true
type Stickiness struct {
	// Enabled turns stickiness on.
	Enabled bool `json:"enabled"`
	// DurationSeconds is the cookie's lifetime. By default it lasts for the browser session.
	// +kubebuilder:validation:Minimum=1
	DurationSeconds int32 `json:"durationSeconds,omitempty"`
}

// HeaderRoute sends requests with certain headers to the canary.
// +kubebuilder:object:generate=true
type HeaderRoute struct {
	// Name identifies the route. A later step with the same name replaces it.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=63
	Name string `json:"name"`
	// Match lists headers that a request must all have. Without any, the step removes the route.
	// +kubebuilder:validation:MaxItems=16
	Match []HeaderMatch `json:"match,omitempty"`
}

// HeaderMatch tests one header.
// +kubebuilder:object:generate=true
type HeaderMatch struct {
	// HeaderName is the header to test.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=256
	HeaderName string `json:"headerName"`
	// HeaderValue is what the header must hold.
	HeaderValue StringMatch `json:"headerValue"`
}

// MirrorRoute copies requests to the canary and discards its replies.
// +kubebuilder:object:generate=true
type MirrorRoute struct {
	// Name identifies the route. A later step with the same name replaces it.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=63
	Name string `json:"name"`
	// Match lists kinds of request; one that fits any of them is mirrored.
	// Without any, the step removes the route.
	// +kubebuilder:validation:MaxItems=16
	Match []RequestMatch `json:"match,omitempty"`
	// Percentage of the matching requests to mirror. The default is 100.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=100
	Percentage *int32 `json:"percentage,omitempty"`
}

// RequestMatch fits a request that passes all of its tests.
// +kubebuilder:object:generate=true
type RequestMatch struct {
	// Method tests the HTTP method.
	Method *StringMatch `json:"method,omitempty"`
	// Path tests the URL's path.
	Path *StringMatch `json:"path,omitempty"`
	// Headers tests headers by name.
	// +kubebuilder:validation:MaxProperties=16
	Headers map[string]StringMatch `json:"headers,omitempty"`
}

// StringMatch tests text in exactly one way.
// +kubebuilder:object:generate=true
// +kubebuilder:validation:MinProperties=1
// +kubebuilder:validation:MaxProperties=1
type StringMatch struct {
	// Exact is the whole text.
	// +kubebuilder:validation:MaxLength=1024
	Exact string `json:"exact,omitempty"`
	// Prefix is how the text begins.
	// +kubebuilder:validation:MaxLength=1024
	Prefix string `json:"prefix,omitempty"`
	// Regex is an RE2 expression.
	// +kubebuilder:validation:MaxLength=1024
	Regex string `json:"regex,omitempty"`
}
