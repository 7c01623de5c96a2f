package convert

import (
	"maps"
	"slices"
	"strings"
)

const argoGroup = "argoproj.io"

// fromArgo relies on the APIs having the same names: emit reports the fields that Ballast lacks. A router or
// metric provider that it lacks stays, so that the object is refused rather than released unguarded.
func fromArgo(s *source) {
	object := s.begin(s.document.GetKind())
	for _, key := range slices.Sorted(maps.Keys(s.document.GetAnnotations())) {
		if strings.HasPrefix(key, "notifications.argoproj.io/") {
			s.note("metadata.annotations."+key, "has no effect; Ballast reports through events and metrics")
		}
	}
	if s.document.GetKind() == "Rollout" {
		s.replaces("Rollout", s.document.GetName())
	}
	object.put("spec", take[any](s, "spec"))
	s.emit(object)
}
