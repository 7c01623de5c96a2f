package render

import (
	"reflect"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/ballast-rollouts/ballast/core/names"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

// keepDefaults returns have, the stored form of a value, while it is still what want was stored as.
// Otherwise the API server's defaults would look like drift on every pass. It records want's hash in meta.
func keepDefaults[T any](meta *metav1.ObjectMeta, existing metav1.Object, have, want *T) T {
	rendered := names.Hash(k8s.JSON(want))
	metav1.SetMetaDataAnnotation(meta, names.RenderedAnnotation, rendered)
	if existing.GetAnnotations()[names.RenderedAnnotation] == rendered && covers(reflect.ValueOf(have).Elem(), reflect.ValueOf(want).Elem()) {
		return *have
	}
	return *want
}

// covers reports whether have equals want wherever want is set.
func covers(have, want reflect.Value) bool {
	if want.IsZero() {
		return true
	}
	switch want.Kind() {
	case reflect.Pointer:
		if want.Elem().Kind() != reflect.Struct && !have.IsNil() {
			return have.Elem().Equal(want.Elem()) // a pointer to zero is set
		}
		return !have.IsNil() && covers(have.Elem(), want.Elem())
	case reflect.Slice:
		if want.Len() > 0 && have.Len() != want.Len() {
			return false
		}
		for i := range want.Len() {
			if !covers(have.Index(i), want.Index(i)) {
				return false
			}
		}
		return true
	case reflect.Map:
		for _, key := range want.MapKeys() {
			if value := have.MapIndex(key); !value.IsValid() || !covers(value, want.MapIndex(key)) {
				return false
			}
		}
		return true
	case reflect.Struct:
		switch want.Type() {
		case reflect.TypeFor[resource.Quantity](), reflect.TypeFor[metav1.Time](), reflect.TypeFor[intstr.IntOrString]():
			return equality.Semantic.DeepEqual(have.Interface(), want.Interface())
		}
		for i := range want.NumField() {
			if !covers(have.Field(i), want.Field(i)) {
				return false
			}
		}
		return true
	}
	return have.Equal(want)
}
