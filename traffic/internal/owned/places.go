package owned

import (
	"encoding/json"
	"regexp"

	"github.com/ballast-rollouts/ballast/traffic/internal/layout"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
	"github.com/ballast-rollouts/ballast/traffic/rank"
)

// PlacesAnnotation is on a main object whose routes have been placed above a neighbour's. One write changes both.
const PlacesAnnotation = k8s.OwnPrefix + "route-places"

// RecordPlaces notes on a main object where its routes stand.
func RecordPlaces(main k8s.Object, places rank.Places) {
	if len(places) > 0 {
		main.GetAnnotations()[PlacesAnnotation] = k8s.JSON(places)
	}
}

// PlacesOf returns what RecordPlaces has noted. main may be nil.
func PlacesOf(main k8s.Object) (places rank.Places) {
	if main == nil || json.Unmarshal([]byte(main.GetAnnotations()[PlacesAnnotation]), &places) != nil {
		return nil
	}
	return places
}

var hostName = regexp.MustCompile(`-[0-9a-f]{8}-` + string(layout.RoleHost) + `-[0-9a-f]{10}$`)

// Describe returns whose any route object is, without its hosts and claims.
func Describe(kind *k8s.Kind, object k8s.Object) *rank.Object {
	rollout := object.GetLabels()[k8s.OwnPrefix+"rollout"]
	if IsCanary(object) { // it stands wherever the user's Ingress does, and nobody will move it
		rollout = ""
	}
	return &rank.Object{
		Party:   rank.Party{Kind: kind.Name, Namespace: object.GetNamespace(), Name: object.GetName(), Created: object.GetCreationTimestamp().Time},
		Rollout: rollout, OfRevision: rollout != "" && hostName.MatchString(object.GetName()),
	}
}
