package check

import (
	"fmt"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

// etcd takes 1,536 KiB by default, and the API server 256 KiB of annotations. The rest is room for what the writer and others add.
const (
	maxObjectBytes     = 1400 << 10
	maxAnnotationBytes = 250 << 10
)

// Storable refuses the settings at path if one of the objects that they can lead to is too large to be written. Those are
// only generated if atLeast, a lower bound for the largest, allows it: a spec of 100 KiB can stand for gigabytes.
func Storable(path *field.Path, kind *k8s.Kind, atLeast int, generate func() ([]k8s.Object, error)) field.ErrorList {
	tooLarge := func(what string, size, limit int) field.ErrorList {
		return field.ErrorList{field.Forbidden(path, fmt.Sprintf(
			"in a release %s would come to %d KiB or more, and only %d KiB can be stored: use fewer or shorter routes, paths and filters, "+
				"or fewer mirror matches and header routes, or turn stickiness or guard.retryOnStable off", what, size>>10, limit>>10))}
	}
	if atLeast > maxObjectBytes {
		return tooLarge("one "+kind.Name, atLeast, maxObjectBytes)
	}
	objects, err := generate()
	if err != nil {
		return field.ErrorList{field.InternalError(path, err)}
	}
	for _, object := range objects {
		annotations := 0
		for key, value := range object.GetAnnotations() {
			annotations += len(key) + len(value)
		}
		if annotations > maxAnnotationBytes {
			return tooLarge("the annotations of one "+kind.Name, annotations, maxAnnotationBytes)
		}
		if size := len(k8s.JSON(object)); size > maxObjectBytes {
			return tooLarge("one "+kind.Name, size, maxObjectBytes)
		}
	}
	return nil
}
