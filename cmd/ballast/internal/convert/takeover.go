package convert

import (
	"strings"

	"github.com/ballast-rollouts/ballast/cmd/ballast/internal/manifest"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

// newStableName is the advice for callers of a Service that will lose its pods.
const newStableName = "callers inside the cluster need another before then: set spec.service.stableName to a new name, and move them to it once the Rollout is healthy"

// takeOver finishes a Rollout that has got an old route. The second merge deletes the source, that route, and the objects in more.
// callers says what becomes of the Service.
func (s *source) takeOver(rollout fields, route *oldRoute, callers string, more ...*manifest.Document) {
	scalers := s.adoptAutoscaler(rollout)
	if s.NoTakeOver {
		return
	}
	s.takingOver[s.document] = true
	rollout.put("spec.takeOver", v1alpha1.TakeOver{ServiceName: route.service, ServicePort: route.port})
	var old []string
	for _, documents := range [][]*manifest.Document{{s.document}, more, route.objects, scalers} {
		for _, document := range documents {
			if document != nil {
				old = append(old, document.GetKind()+" "+document.GetName())
			}
		}
	}
	s.note("", "first merge: add the result beside the old objects. The Rollout takes over from Service %s", route.service)
	s.note("", "second merge, once ballast status %s has succeeded: delete spec.takeOver, %s", s.document.GetName(), strings.Join(old, ", "))
	s.note("", "%s", callers)
	for _, document := range route.others {
		s.noteOn(document, "", "stays, and counts as a caller of Service %s: its requests follow no weight", route.service)
	}
}

// noTakeOver says how to move a workload whose route is not known.
func (s *source) noTakeOver(byHand string) {
	if !s.NoTakeOver {
		s.note("", "no takeOver, since the input has no route for it that a Rollout can stand for. If Skipper has one, convert it together with that and its Service. Otherwise %s", byHand)
	}
}
