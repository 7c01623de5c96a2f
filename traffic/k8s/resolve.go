package k8s

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
)

const (
	// OwnPrefix begins the labels and annotations that only Ballast sets. HashLabel is the one that lacks it.
	OwnPrefix = "ballast.dev/"
	HashLabel = "rollouts-pod-template-hash"
	// keysAnnotation lists the other labels and annotations that Ballast set, so that it can remove just those.
	keysAnnotation = OwnPrefix + "managed-keys"
)

// Owner is the Rollout whose children a Store writes.
type Owner struct {
	metav1.Object
	Kind *Kind
	// Labels are those by which its children are found.
	Labels labels.Set
}

func (o Owner) control(object Object) {
	reference := metav1.NewControllerRef(o, o.Kind.Resource.GroupVersion().WithKind(o.Kind.Name))
	object.SetOwnerReferences(append(slices.Clip(object.GetOwnerReferences()), *reference))
}

// Resolve returns the whole object that a change asks for, or nil if there is to be none, and whether
// that differs from what exists. The object may share memory with the existing one.
func Resolve(owner Owner, change Change) (updated Object, differs bool, err error) {
	desired, err := change.GenerateUpdated()
	existing := change.Existing
	switch {
	case err != nil:
		return nil, false, err
	case change.PatchOnly:
		return desired, existing != nil && desired != nil && !Equal(existing, desired), nil
	case desired == nil:
		return nil, existing != nil && existing.GetDeletionTimestamp() == nil, nil
	}

	keys := ListKeys(desired.GetLabels(), desired.GetAnnotations())
	var listed map[string]string
	if keys != "" {
		listed = map[string]string{keysAnnotation: keys}
	}
	if existing == nil {
		updated = desired
		updated.SetNamespace(owner.GetNamespace())
		owner.control(updated)
		updated.SetLabels(mergeKeys(nil, nil, LabelKey, desired.GetLabels(), owner.Labels))
		updated.SetAnnotations(mergeKeys(nil, nil, AnnotationKey, desired.GetAnnotations(), listed))
		return updated, true, nil
	}

	updated = withContent(existing, desired)
	if change.Adopts() {
		owner.control(updated)
	}
	earlier := strings.Fields(existing.GetAnnotations()[keysAnnotation])
	updated.SetLabels(mergeKeys(existing.GetLabels(), earlier, LabelKey, desired.GetLabels(), owner.Labels))
	updated.SetAnnotations(mergeKeys(existing.GetAnnotations(), earlier, AnnotationKey, desired.GetAnnotations(), listed))
	return updated, !Equal(existing, updated), nil
}

// Equal reports whether two API values mean the same. The plain comparison comes first because it
// skips shared memory, which makes the usual answer several times cheaper.
func Equal(a, b any) bool {
	return reflect.DeepEqual(a, b) || equality.Semantic.DeepEqual(a, b)
}

// Prefixes of the entries in a list of keys.
const (
	LabelKey      = "l:"
	AnnotationKey = "a:"
)

// ListKeys lists the keys that are not Ballast's own, as in "a:team l:app".
func ListKeys(labels, annotations map[string]string) string {
	var keys []string
	add := func(prefix string, set map[string]string) {
		for key := range set {
			if !strings.HasPrefix(key, OwnPrefix) && key != HashLabel {
				keys = append(keys, prefix+key)
			}
		}
	}
	add(LabelKey, labels)
	add(AnnotationKey, annotations)
	slices.Sort(keys)
	return strings.Join(keys, " ")
}

// mergeKeys keeps what others have added, and drops what Ballast set earlier and no longer wants. The keys in own win over
// those in wanted. If that changes nothing, as in most passes, it returns existing itself, which then compares at no cost.
func mergeKeys(existing map[string]string, earlier []string, prefix string, wanted, own map[string]string) map[string]string {
	dropped := func(key, _ string) bool {
		_, isWanted := wanted[key]
		_, isOwn := own[key]
		return !isWanted && !isOwn && (strings.HasPrefix(key, OwnPrefix) || slices.Contains(earlier, prefix+key))
	}
	same := contains(existing, wanted) && contains(existing, own)
	for key, value := range existing {
		same = same && !dropped(key, value)
	}
	if same {
		return existing
	}
	merged := labels.Merge(existing, wanted)
	maps.Copy(merged, own)
	if maps.DeleteFunc(merged, dropped); len(merged) == 0 {
		return nil
	}
	return merged
}

func contains(set, subset map[string]string) bool {
	for key, value := range subset {
		if has, ok := set[key]; !ok || has != value {
			return false
		}
	}
	return true
}

// withContent returns desired's content under existing's type, metadata and status.
func withContent(existing, desired Object) Object {
	if existing, ok := existing.(*unstructured.Unstructured); ok {
		updated := existing.DeepCopy()
		for key, value := range desired.(*unstructured.Unstructured).Object {
			if key != "metadata" && key != "status" {
				updated.Object[key] = value
			}
		}
		return updated
	}
	from := reflect.ValueOf(existing).Elem()
	to := reflect.New(from.Type())
	to.Elem().Set(reflect.ValueOf(desired).Elem())
	for _, name := range []string{"TypeMeta", "ObjectMeta", "Status"} {
		if field := from.FieldByName(name); field.IsValid() {
			to.Elem().FieldByName(name).Set(field)
		}
	}
	return to.Interface().(Object)
}

// OwnMetadata returns the name, labels and annotations that Ballast has given a child.
func OwnMetadata(object metav1.Object) metav1.ObjectMeta {
	keys := strings.Fields(object.GetAnnotations()[keysAnnotation])
	own := func(all map[string]string, prefix string) map[string]string {
		all = maps.Clone(all)
		maps.DeleteFunc(all, func(key, _ string) bool {
			return !strings.HasPrefix(key, OwnPrefix) && !slices.Contains(keys, prefix+key)
		})
		return all
	}
	return metav1.ObjectMeta{Name: object.GetName(), Labels: own(object.GetLabels(), LabelKey), Annotations: own(object.GetAnnotations(), AnnotationKey)}
}
