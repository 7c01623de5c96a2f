package traffic

import "k8s.io/apimachinery/pkg/util/validation/field"

// The types in this file are the part of a Rollout that the routers other than Skipper's read.

// Subject is the Rollout for which a router edits the user's objects.
type Subject struct {
	Namespace, Name string
	// Services are the two fixed names, in either order: with pingPong they swap roles.
	Services [2]string
	// RevisionPorts are the ports of the revisions' own Services, as far as the spec says.
	RevisionPorts []int32
}

// RefuseStickiness is for a router that has none.
func (n Needs) RefuseStickiness() field.ErrorList {
	if n.Stickiness == nil {
		return nil
	}
	return field.ErrorList{field.Forbidden(n.Stickiness, "only Skipper can keep a client on its revision: remove it, or use spec.ingress or spec.routegroup")}
}

// GatewayAPISpec names HTTPRoutes of yours. Each rule that lists both Services is split between them.
// +kubebuilder:object:generate=true
type GatewayAPISpec struct {
	// HTTPRoute is short for an entry of httpRoutes with useHeaderRoutes.
	// +kubebuilder:validation:MaxLength=253
	HTTPRoute string `json:"httpRoute,omitempty"`
	// HTTPRoutes are the routes to split.
	// +kubebuilder:validation:MaxItems=32
	HTTPRoutes []HTTPRouteRef `json:"httpRoutes,omitempty"`
	// Namespace of the routes. It can only be the Rollout's.
	// +kubebuilder:validation:MaxLength=63
	Namespace string `json:"namespace,omitempty"`
}

// HTTPRouteRef names an HTTPRoute and says which managed routes it takes.
// +kubebuilder:object:generate=true
type HTTPRouteRef struct {
	// Name of the HTTPRoute.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=253
	Name string `json:"name"`
	// UseHeaderRoutes lets setHeaderRoute add rules to it.
	UseHeaderRoutes bool `json:"useHeaderRoutes,omitempty"`
	// UseMirrorRoutes lets setMirrorRoute add rules to it. Set it only if your gateway implements the
	// RequestMirror filter: one that does not, such as Traefik, fails the matching requests.
	UseMirrorRoutes bool `json:"useMirrorRoutes,omitempty"`
}

// IstioSpec names VirtualServices of yours, which split between two Services or two subsets.
// +kubebuilder:object:generate=true
type IstioSpec struct {
	// VirtualService is short for one entry of virtualServices.
	VirtualService *VirtualServiceRef `json:"virtualService,omitempty"`
	// VirtualServices are the VirtualServices to split.
	// +kubebuilder:validation:MaxItems=32
	VirtualServices []VirtualServiceRef `json:"virtualServices,omitempty"`
	// DestinationRule splits between two of its subsets instead of two Services.
	DestinationRule *DestinationRuleRef `json:"destinationRule,omitempty"`
}

// VirtualServiceRef names a VirtualService and chooses among its routes. Where a list is empty, every
// route of that protocol that has both destinations is split.
// +kubebuilder:object:generate=true
type VirtualServiceRef struct {
	// Name of the VirtualService, in the Rollout's namespace.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=253
	Name string `json:"name"`
	// Routes names HTTP routes.
	// +kubebuilder:validation:MaxItems=100
	Routes []string `json:"routes,omitempty"`
	// TLSRoutes chooses TLS routes.
	// +kubebuilder:validation:MaxItems=100
	TLSRoutes []TLSRouteRef `json:"tlsRoutes,omitempty"`
	// TCPRoutes chooses TCP routes.
	// +kubebuilder:validation:MaxItems=100
	TCPRoutes []TCPRouteRef `json:"tcpRoutes,omitempty"`
}

// TLSRouteRef chooses the TLS routes that match all that it sets.
// +kubebuilder:object:generate=true
type TLSRouteRef struct {
	// Port that the route matches.
	Port int64 `json:"port,omitempty"`
	// SNIHosts are all the hosts that the route matches.
	SNIHosts []string `json:"sniHosts,omitempty"`
}

// TCPRouteRef chooses TCP routes.
// +kubebuilder:object:generate=true
type TCPRouteRef struct {
	// Port that the route matches.
	Port int64 `json:"port,omitempty"`
}

// DestinationRuleRef names a DestinationRule and the two subsets that are kept selecting revisions.
// +kubebuilder:object:generate=true
type DestinationRuleRef struct {
	// Name of the DestinationRule, in the Rollout's namespace.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=253
	Name string `json:"name"`
	// StableSubsetName is the subset for the stable revision.
	// +kubebuilder:validation:MinLength=1
	StableSubsetName string `json:"stableSubsetName"`
	// CanarySubsetName is the subset for the new revision.
	// +kubebuilder:validation:MinLength=1
	CanarySubsetName string `json:"canarySubsetName"`
	// AdditionalSubsetNames are further subsets that must exist. They keep their share of a route, as
	// every other destination does.
	// +kubebuilder:validation:MaxItems=100
	AdditionalSubsetNames []string `json:"additionalSubsetNames,omitempty"`
}

// SMISpec names a TrafficSplit of yours that lists both Services.
// +kubebuilder:object:generate=true
type SMISpec struct {
	// TrafficSplitName is the Rollout's name by default.
	// +kubebuilder:validation:MaxLength=253
	TrafficSplitName string `json:"trafficSplitName,omitempty"`
	// RootService is the Service that clients call. If it is set, a TrafficSplit of another Service is refused.
	// +kubebuilder:validation:MaxLength=253
	RootService string `json:"rootService,omitempty"`
	// Version of split.smi-spec.io that your mesh serves. The default is v1alpha2.
	// +kubebuilder:validation:Enum=v1alpha2;v1alpha3;v1alpha4
	Version string `json:"version,omitempty"`
}

// NginxSpec names Ingresses of yours that lead to stableService. Ballast writes a canary Ingress beside each.
// +kubebuilder:object:generate=true
// +kubebuilder:validation:XValidation:rule="has(self.stableIngress) != has(self.stableIngresses)",message="set either stableIngress or stableIngresses"
type NginxSpec struct {
	// StableIngress is short for one entry of stableIngresses.
	// +kubebuilder:validation:MaxLength=253
	StableIngress string `json:"stableIngress,omitempty"`
	// StableIngresses are the Ingresses to split, in the Rollout's namespace.
	// +kubebuilder:validation:MaxItems=32
	StableIngresses []string `json:"stableIngresses,omitempty"`
	// AnnotationPrefix is the one that your ingress controller reads. The default is nginx.ingress.kubernetes.io.
	// +kubebuilder:validation:MaxLength=253
	AnnotationPrefix string `json:"annotationPrefix,omitempty"`
	// AdditionalIngressAnnotations go on each canary Ingress, with the prefix added to a key that lacks it.
	AdditionalIngressAnnotations map[string]string `json:"additionalIngressAnnotations,omitempty"`
	// CanaryIngressAnnotations go on each canary Ingress as they are, and win over additionalIngressAnnotations.
	CanaryIngressAnnotations map[string]string `json:"canaryIngressAnnotations,omitempty"`
}

// ALBSpec names Ingresses of yours for the AWS Load Balancer Controller. Ballast writes the action to which their paths lead.
// +kubebuilder:object:generate=true
// +kubebuilder:validation:XValidation:rule="has(self.ingress) != has(self.ingresses)",message="set either ingress or ingresses"
type ALBSpec struct {
	// Ingress is short for one entry of ingresses.
	// +kubebuilder:validation:MaxLength=253
	Ingress string `json:"ingress,omitempty"`
	// Ingresses are the Ingresses to split, in the Rollout's namespace.
	// +kubebuilder:validation:MaxItems=32
	Ingresses []string `json:"ingresses,omitempty"`
	// ServicePort is the port of the two Services to which requests go.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=65535
	ServicePort int32 `json:"servicePort"`
	// RootService is the name of the action: the backend of the paths to split, with the port use-annotation.
	// The default is stableService.
	// +kubebuilder:validation:MaxLength=55
	RootService string `json:"rootService,omitempty"`
	// AnnotationPrefix is the one that your load balancer controller reads. The default is alb.ingress.kubernetes.io.
	// +kubebuilder:validation:MaxLength=253
	AnnotationPrefix string `json:"annotationPrefix,omitempty"`
	// StickinessConfig keeps a client on the Service that it reached first.
	StickinessConfig *ALBStickiness `json:"stickinessConfig,omitempty"`
}

// ALBStickiness is the load balancer's stickiness between target groups.
// +kubebuilder:object:generate=true
// +kubebuilder:validation:XValidation:rule="!self.enabled || (has(self.durationSeconds) && self.durationSeconds >= 1 && self.durationSeconds <= 604800)",message="set durationSeconds to between 1 and 604800, which is 7 days"
type ALBStickiness struct {
	// Enabled turns it on.
	Enabled bool `json:"enabled"`
	// DurationSeconds is how long a client stays, from 1 to 604800.
	DurationSeconds int64 `json:"durationSeconds,omitempty"`
}
