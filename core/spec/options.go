package spec

import (
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic"
)

// DefaultTrialDomain is reserved for names that never resolve.
const DefaultTrialDomain = "invalid"

// Options are the operator's settings that decisions depend on.
type Options struct {
	// BackendWeightsKey renames the Ingress annotation that holds the weights.
	BackendWeightsKey string
	// SyncAnnotations are copied from a Rollout to its route objects.
	SyncAnnotations []string
	// ClusterDomains give each revision a host of its own.
	ClusterDomains []string
	// SkipperNames are predicates and filters that the cluster's Skippers have beyond the standard ones.
	SkipperNames []string
	// PathMode is the Skippers' -kubernetes-path-mode, or "" for their default.
	PathMode string
	// TrialDomain ends the hosts of the routes that only ask the Skippers a question. It is DefaultTrialDomain if empty.
	TrialDomain string

	// ConfigMaps, Secrets and CredentialSets allow those kinds of configurationResources.
	ConfigMaps, Secrets, CredentialSets bool

	// Plugin returns the router for a traffic-router plugin. It is nil where no plugin can run.
	Plugin func(rollout *v1alpha1.Rollout, name string) traffic.Router
}
