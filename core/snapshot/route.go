package snapshot

import (
	"time"

	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic"
)

// Route is what is known about the routers.
type Route struct {
	traffic.Observed
	// Leftover is true while a kind of route object exists that the spec no longer has.
	Leftover bool
	// LeftoverSplit is the weights in that object, by the revisions' own Services.
	LeftoverSplit traffic.Split
	// Confirmed is a plan that has been written, and that every known router served at ConfirmedAt or later.
	Confirmed   *traffic.Plan
	ConfirmedAt time.Time
	// Unconfirmed says why the last plan is not confirmed.
	Unconfirmed string
	// Caution is a doubt about the routes that holds nothing up. It ends the status message.
	Caution string
	// Cause and Origin say what and who asked for the observed weights, if they were written in this pass.
	Cause  string
	Origin v1alpha1.Origin

	// HarmsAtAStep names a neighbour's route from which a release would take requests. Outranked tells of one that has the Rollout's.
	HarmsAtAStep *field.Error
	Outranked    string
	// FreeHosts has the hosts that revisions may get. OwnsShortHosts says that no older Rollout of the same name can want them.
	FreeHosts      map[string]bool
	OwnsShortHosts bool

	// Change is nil unless the spec asks for settings that the live routes do not have.
	Change *RouteChange
	// LivePorts are those that routes with other settings than the spec's name.
	LivePorts []intstr.IntOrString
	// AsksSkippers says that there are Skippers to ask, and Probes what they have answered, by Service.
	AsksSkippers bool
	Probes       map[string]Answer
}

// RouteChange is an edit of the route's settings that has yet to go live.
type RouteChange struct {
	// Fields are those that differ.
	Fields []string
	// Services are the revisions' that have ready pods. The change must work for each.
	Services []string
	// Answer is about its twin. It has passed if there is no Skipper to ask.
	Answer
}

// Answer is what the Skippers have shown of a trial. It is zero until they have been read.
type Answer struct {
	Passed bool
	// Reason says why it has not. Refused is set once waiting will not help, and names the field at fault.
	Reason, Refused string
}
