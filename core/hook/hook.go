// Package hook is how a decision asks for a webhook to be called, and learns the answer.
package hook

import "github.com/ballast-rollouts/ballast/core/v1alpha1"

// Call asks for a webhook to be called, off the loop, until it succeeds.
type Call struct {
	// ID differs for every call that a release makes.
	ID   string
	Hook v1alpha1.Webhook
	// Phase is the state of the release, under KubeVela's name for it.
	Phase string
}

// Result is how the last try of a Call ended.
type Result struct {
	ID string
	// Error is empty after a success.
	Error string
}
