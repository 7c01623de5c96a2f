package convert

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

const argoGroup = "argoproj.io"

// fromArgo relies on the APIs having the same names: emit reports the fields that Ballast lacks. A router or
// metric provider that it lacks stays, so that the object is refused rather than released unguarded.
func fromArgo(s *source) {
	object := s.begin(s.document.GetKind())
	for _, key := range slices.Sorted(maps.Keys(s.document.GetAnnotations())) {
		if strings.HasPrefix(key, "notifications.argoproj.io/") {
			s.note("metadata.annotations."+key, "has no effect; put the address into a Secret, and name that in spec.notifications")
		}
	}
	spec := part{s, "spec", take[map[string]any](s, "spec")}
	object.put("spec", fields(spec.values))
	if s.document.GetKind() == "Rollout" {
		s.replaces("Rollout", s.document.GetName())
		argoRollout(spec)
		argoRoute(spec, object)
	} else {
		argoMetrics(spec)
	}
	s.emit(object)
}

// part is an object within a source that is carried over whole, and edited in place. One that is absent has no values.
type part struct {
	*source
	path   string
	values map[string]any
}

func (p part) child(path string) part {
	value, _, _ := unstructured.NestedFieldNoCopy(p.values, strings.Split(path, ".")...)
	values, _ := value.(map[string]any)
	return part{p.source, p.path + "." + path, values}
}

func (p part) list(name string) (items []part) {
	list, _ := p.values[name].([]any)
	for i, item := range list {
		values, _ := item.(map[string]any)
		items = append(items, part{p.source, fmt.Sprintf("%s.%s[%d]", p.path, name, i), values})
	}
	return items
}

// keep filters a list.
func (p part) keep(name string, keeps func(part) bool) {
	if list, ok := p.values[name].([]any); ok {
		kept := []any{}
		for i, item := range p.list(name) {
			if keeps(item) {
				kept = append(kept, list[i])
			}
		}
		p.values[name] = kept
	}
}

func (p part) word(name string) string {
	text, _ := p.values[name].(string)
	return text
}

// dropInert removes fields that do nothing in Argo, and that Ballast would refuse for that reason.
func (p part) dropInert(why string, names ...string) {
	for _, name := range names {
		if p.values[name] != nil {
			delete(p.values, name)
			p.note(p.path+"."+name, "dropped; %s", why)
		}
	}
}

// dropHollow does so for fields that hold nothing but Go's zero values, as in an object that Argo has written.
func (p part) dropHollow(names ...string) {
	for _, name := range names {
		if hollow(p.values[name]) {
			p.dropInert("it is empty", name)
		}
	}
}

func hollow(value any) bool {
	if object, ok := value.(map[string]any); ok {
		return !slices.ContainsFunc(slices.Collect(maps.Values(object)), func(inner any) bool { return !hollow(inner) })
	}
	return empty(value) || value == int64(0)
}
