package contest

import (
	"fmt"
	"hash/maphash"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

// Write is what a request would change in one object.
type Write struct {
	object      string
	differences []difference
}

// difference is a field that holds no others. A value is nil where the field is absent.
type difference struct {
	field         string
	found, wanted any
	// stamp marks a time, or one of Ballast's records. Its value may differ in each repeat, and moves nothing.
	stamp bool
}

// Update compares two states of a part of an object, which is named as in "Ingress shop". Both are pointers to API types.
func Update(object, part string, found, wanted any) (Write, error) {
	before, err := runtime.DefaultUnstructuredConverter.ToUnstructured(found)
	if err != nil {
		return Write{}, err
	}
	after, err := runtime.DefaultUnstructuredConverter.ToUnstructured(wanted)
	w := Write{object: object}
	w.compare(part, before, after)
	return w, err
}

var seed = maphash.MakeSeed()

// Creation is a write of one field, the object's existence, whose value stands for all its content but the stamps.
func Creation(object string, wanted any) (Write, error) {
	w, err := Update(object, "", &struct{}{}, wanted)
	var digest uint64
	for _, d := range w.differences {
		if !d.stamp {
			digest += maphash.String(seed, fmt.Sprint(d.field, "=", d.wanted))
		}
	}
	return Write{object, []difference{{wanted: digest}}}, err
}

// Deletion is the other value of that field.
func Deletion(object string) Write { return Write{object, []difference{{}}} }

// Empty reports whether the two states were the same.
func (w Write) Empty() bool { return len(w.differences) == 0 }

func (w *Write) compare(path string, found, wanted any) {
	if reflect.DeepEqual(found, wanted) {
		return
	}
	before, after := membersOf(found), membersOf(wanted)
	if len(before)+len(after) == 0 {
		w.differences = append(w.differences, difference{strings.TrimPrefix(path, "."), scalar(found), scalar(wanted), isStamp(path, wanted)})
	}
	for name, value := range after {
		w.compare(path+name, before[name], value)
	}
	for name, value := range before {
		if _, stays := after[name]; !stays {
			w.compare(path+name, value, nil)
		}
	}
}

// membersOf returns the parts of a map or a list, by what they add to a path.
func membersOf(value any) map[string]any {
	members := map[string]any{}
	switch value := value.(type) {
	case map[string]any:
		for key, member := range value {
			if strings.ContainsAny(key, "./") {
				members["["+key+"]"] = member
			} else {
				members["."+key] = member
			}
		}
	case []any:
		for i, member := range value {
			members["["+strconv.Itoa(i)+"]"] = member
		}
	}
	return members
}

// scalar makes an empty map or list comparable.
func scalar(value any) any {
	if kind := reflect.ValueOf(value).Kind(); slices.Contains([]reflect.Kind{reflect.Map, reflect.Slice}, kind) {
		return kind
	}
	return value
}

func isStamp(path string, value any) bool {
	text, _ := value.(string)
	_, notTime := time.Parse(time.RFC3339, text)
	return notTime == nil || strings.HasPrefix(path, ".metadata.annotations["+k8s.OwnPrefix)
}
