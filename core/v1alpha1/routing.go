package v1alpha1

import (
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/ballast-rollouts/ballast/traffic"
)

// TrafficRouting chooses a router other than Skipper, and orders managed routes.
// +kubebuilder:validation:XValidation:rule="[has(self.gatewayAPI), has(self.istio), has(self.smi), has(self.nginx), has(self.alb), has(self.plugins)].filter(set, set).size() <= 1",message="set at most one of gatewayAPI, istio, smi, nginx, alb and plugins"
type TrafficRouting struct {
	// GatewayAPI sets weights in HTTPRoutes of yours.
	GatewayAPI *traffic.GatewayAPISpec `json:"gatewayAPI,omitempty"`
	// Istio sets weights in VirtualServices of yours.
	Istio *traffic.IstioSpec `json:"istio,omitempty"`
	// SMI sets weights in a TrafficSplit of yours.
	SMI *traffic.SMISpec `json:"smi,omitempty"`
	// Nginx writes a canary Ingress beside Ingresses of yours, for a controller that reads ingress-nginx's annotations.
	Nginx *traffic.NginxSpec `json:"nginx,omitempty"`
	// ALB sets weights in Ingresses of yours, for the AWS Load Balancer Controller.
	ALB *traffic.ALBSpec `json:"alb,omitempty"`
	// Plugins holds the settings of one Argo Rollouts traffic-router plugin, under the name that the
	// controller's flag --traffic-router-plugin gives it.
	// +kubebuilder:validation:MaxProperties=1
	Plugins map[string]runtime.RawExtension `json:"plugins,omitempty"`

	// ManagedRoutes orders header and mirror routes by name, highest precedence first. Routes that it
	// does not list follow in the order of their steps.
	// +kubebuilder:validation:MaxItems=32
	ManagedRoutes []NameRef `json:"managedRoutes,omitempty"`
	// MaxTrafficWeight is the setWeight that means all requests. The default is 100.
	// +kubebuilder:validation:Minimum=1
	MaxTrafficWeight *int32 `json:"maxTrafficWeight,omitempty"`

	// Ambassador is refused.
	Ambassador *UnsupportedRouter `json:"ambassador,omitempty"`
	// Apisix is refused.
	Apisix *UnsupportedRouter `json:"apisix,omitempty"`
	// AppMesh is refused.
	AppMesh *UnsupportedRouter `json:"appMesh,omitempty"`
	// Traefik is refused. Traefik itself works through gatewayAPI or nginx.
	Traefik *UnsupportedRouter `json:"traefik,omitempty"`
}

// UnsupportedRouter is a router of Argo Rollouts that Ballast lacks. Left out of the schema, it would be
// pruned, and the release would run without a router.
// +kubebuilder:validation:XValidation:rule="false",message="Ballast does not have this router: use gatewayAPI, istio, smi, nginx, alb or plugins, or Skipper through spec.ingress or spec.routegroup"
type UnsupportedRouter struct {
	runtime.RawExtension `json:",inline"`
}
