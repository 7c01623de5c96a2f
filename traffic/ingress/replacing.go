package ingress

import (
	"strings"

	"github.com/zalando/skipper/eskip"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/ballast-rollouts/ballast/traffic"
	"github.com/ballast-rollouts/ballast/traffic/internal/layout"
	"github.com/ballast-rollouts/ballast/traffic/internal/owned"
)

// Replacing returns settings whose routes replace those of the namespace that fit the same requests. All rise alike, so they keep their order.
func Replacing(spec *traffic.IngressSpec, options Options) *traffic.IngressSpec {
	annotations, raised := owned.Annotations(spec.Metadata, options.SyncAnnotations), labels.Set{predicateKey: layout.Replacing.String()}
	if own := strings.TrimSpace(annotations[predicateKey]); own != "" {
		raised[predicateKey] += " && " + own
	}
	if routes, _ := parseRoutes(annotations[routesKey]); len(routes) > 0 { // Validate reports those that do not parse
		for _, route := range routes {
			route.Predicates = append(route.Predicates, layout.Replacing)
		}
		raised[routesKey] = eskip.String(routes...)
	}
	replacing := *spec
	replacing.Metadata.Annotations = labels.Merge(spec.Metadata.Annotations, raised)
	return &replacing
}
