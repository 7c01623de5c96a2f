package pass

import (
	"cmp"
	"slices"

	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/utils/ptr"

	"github.com/ballast-rollouts/ballast/traffic"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
	"github.com/ballast-rollouts/ballast/traffic/skipper"
)

// collectObjects reads what says which fleet of Skippers serves a route. The spec does not, since admission may add a class.
func (r routers) collectObjects(store k8s.Store) (err error) {
	for i := range r.kinds {
		if r.kinds[i].objects, err = store.Owned(r.kinds[i].kind); err != nil {
			return err
		}
	}
	return nil
}

func classOf(object k8s.Object) string {
	if ingress, ok := object.(*networkingv1.Ingress); ok {
		return cmp.Or(ptr.Deref(ingress.Spec.IngressClassName, ""), ingress.Annotations[traffic.IngressClassAnnotation])
	}
	return object.GetAnnotations()[traffic.RouteGroupClassAnnotation]
}

// class is that of the main object, which has the Rollout's name. It reports false if there is none.
func (k routeKind) class() (string, bool) {
	for _, object := range k.objects {
		if object.GetName() == k.name {
			return classOf(object), true
		}
	}
	return "", false
}

// classes are those of the routes that there are.
func (r routers) classes() (classes []string) {
	for _, k := range r.kinds {
		if class, ok := k.class(); ok {
			classes = append(classes, class)
		}
	}
	return classes
}

func (r routers) classOf(router skipper.Router) (class string) {
	for _, k := range r.kinds {
		if router == k.wanted || router == k.live {
			class, _ = k.class()
		}
	}
	return class
}

func (r routers) classOfTrial(trial skipper.Trial) string {
	asked := trial.Objects[0]
	for _, k := range r.kinds {
		if i := slices.IndexFunc(k.objects, func(object k8s.Object) bool { return object.GetName() == asked.GetName() }); i >= 0 && k.kind == trial.Kind {
			return classOf(k.objects[i])
		}
	}
	return classOf(asked)
}
