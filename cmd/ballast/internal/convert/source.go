package convert

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	utiljson "k8s.io/apimachinery/pkg/util/json"

	"github.com/ballast-rollouts/ballast/cmd/ballast/internal/manifest"
)

// source is an object, or an item of one of its lists, from which a converter takes the fields that it
// carries over. Whatever remains is reported, so a field that no converter knows is never lost in silence.
type source struct {
	*conversion
	document *manifest.Document
	prefix   string
	rest     map[string]any
}

// fields is an object under construction.
type fields map[string]any

// put sets a dotted path, unless the value is "" or any kind of nil.
func (f fields) put(path string, value any) {
	if v := reflect.ValueOf(value); value == nil || value == "" ||
		(v.Kind() == reflect.Pointer || v.Kind() == reflect.Map || v.Kind() == reflect.Slice) && v.IsNil() {
		return
	}
	name, below, nested := strings.Cut(path, ".")
	if !nested {
		f[name] = value
		return
	}
	inner, isOwn := f[name].(fields)
	if !isOwn {
		inner, _ = f[name].(map[string]any) // carried over whole
	}
	if inner == nil {
		inner = fields{}
		f[name] = inner
	}
	inner.put(below, value)
}

// spec returns the spec of an object from begin.
func (f fields) spec() fields { return f["spec"].(fields) }

// recode copies a value into another type, by way of JSON.
func recode(from, into any) error {
	data, err := json.Marshal(from)
	if err != nil {
		return err
	}
	return utiljson.Unmarshal(data, into)
}

// plain turns the typed values within a value into those of decoded JSON, in place.
func plain(value any) (decoded any, err error) {
	switch value := value.(type) {
	case nil, string, bool, int64:
		return value, nil
	case fields:
		return plain(map[string]any(value))
	case map[string]any:
		for key := range value {
			if value[key], err = plain(value[key]); err != nil {
				break
			}
		}
		return value, err
	case []any:
		for i := 0; i < len(value) && err == nil; i++ {
			value[i], err = plain(value[i])
		}
		return value, err
	}
	err = recode(value, &decoded)
	return decoded, err
}

// take removes the field at a dotted path and returns it, or the zero value if it is absent.
func take[T any](s *source, path string) (value T) {
	names := strings.Split(path, ".")
	raw, found, _ := unstructured.NestedFieldNoCopy(s.rest, names...) // below a scalar, which is then left over
	if !found {
		return value
	}
	unstructured.RemoveNestedField(s.rest, names...)
	if same, ok := raw.(T); ok {
		return same
	}
	if err := recode(raw, &value); err != nil {
		s.fail(path, err)
	}
	return value
}

func (s *source) text(path string) string { return take[string](s, path) }

// move carries fields over under their own names, from one dotted path to another.
func (s *source) move(from string, into fields, to string, names ...string) {
	for _, name := range names {
		into.put(to+"."+name, take[any](s, from+"."+name))
	}
}

// items takes a list of objects, as sources of their own.
func (s *source) items(path string) []*source {
	var items []*source
	for i, item := range take[[]map[string]any](s, path) {
		items = append(items, s.open(s.document, fmt.Sprintf("%s%s[%d].", s.prefix, path, i), item))
	}
	return items
}

// drop takes a field that is not carried over, and says what that means if it was set.
func (s *source) drop(path, advice string) {
	if !empty(take[any](s, path)) {
		s.note(path, "not carried over; %s", advice)
	}
}

// discard drops all that is left of an item.
func (s *source) discard(advice string) {
	clear(s.rest)
	s.note("", "not carried over; %s", advice)
}

func (s *source) note(path, format string, args ...any) {
	s.Notes = append(s.Notes, fmt.Sprintf("%s: %s", s.place(path), fmt.Sprintf(format, args...)))
}

func (s *source) fail(path string, err error) {
	// The decoder's own words name Go's types.
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		path, err = strings.Trim(path+"."+wrong.Field, "."), fmt.Errorf("must be of type %s, not %s", schemaType(wrong.Type), wrong.Value)
	}
	s.failures = append(s.failures, fmt.Sprintf("%s: %v", s.place(path), err))
}

func schemaType(t reflect.Type) string {
	switch t.Kind() {
	case reflect.Int, reflect.Int32, reflect.Int64:
		return "integer"
	case reflect.Float64:
		return "number"
	case reflect.Bool:
		return "boolean"
	case reflect.Slice:
		return "array"
	case reflect.Map, reflect.Struct:
		return "object"
	}
	return t.Kind().String()
}

func (s *source) place(path string) string {
	return strings.TrimSuffix(fmt.Sprintf("%s: %s", s.document, strings.TrimSuffix(s.prefix+path, ".")), ": ")
}

// reportRest names each field that was not taken.
func (s *source) reportRest(prefix string, rest map[string]any) {
	for _, name := range slices.Sorted(maps.Keys(rest)) {
		if below, ok := rest[name].(map[string]any); ok {
			s.reportRest(prefix+name+".", below)
		} else if !empty(rest[name]) {
			s.note(prefix+name, "not carried over")
		}
	}
}

// empty reports whether a decoded value holds nothing. A 0 or false may differ from a default, so it counts.
func empty(value any) bool {
	switch value := value.(type) {
	case []any:
		return len(value) == 0
	case map[string]any:
		return len(value) == 0
	}
	return value == nil || value == ""
}
