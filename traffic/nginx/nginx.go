// Package nginx splits the requests of Ingresses of the user's by ingress-nginx's canary annotations. The user's Ingress
// leads to the stable Service and is only read. Its canary Ingress, a child of the Rollout, leads the same paths to
// the canary Service and holds the weight.
package nginx

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/ballast-rollouts/ballast/traffic"
	"github.com/ballast-rollouts/ballast/traffic/ingress"
	"github.com/ballast-rollouts/ballast/traffic/internal/borrowed"
	"github.com/ballast-rollouts/ballast/traffic/internal/owned"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

const nameSuffix = "-canary"

type router struct {
	spec           traffic.NginxSpec
	ingresses      borrowed.IngressNames
	rollout        string
	stable, canary string
}

// New returns the router of one Rollout.
func New(spec traffic.NginxSpec, subject traffic.Subject) traffic.Router {
	spec.AnnotationPrefix = cmp.Or(spec.AnnotationPrefix, "nginx.ingress.kubernetes.io")
	return router{
		spec: spec, ingresses: borrowed.IngressNames{Field: "stableIngress", One: spec.StableIngress, Many: spec.StableIngresses},
		rollout: subject.Name, stable: subject.Services[0], canary: subject.Services[1],
	}
}

// Quirks has the 503 with which ingress-nginx answers before it looks for a canary.
func (router) Quirks() traffic.Quirks { return traffic.Quirks{NeedsStablePod: true} }

// canaryName is also Argo Rollouts' name. A path takes only one canary, so the one that Argo has left must become Ballast's.
func (r router) canaryName(stableIngress string) string {
	return r.rollout + "-" + stableIngress + nameSuffix
}

// IsCanaryOf reports whether an object could be one of a Rollout's canary Ingresses.
func IsCanaryOf(rollout string, object k8s.Object) bool {
	return owned.IsCanary(object) && strings.HasPrefix(object.GetName(), rollout+"-") && strings.HasSuffix(object.GetName(), nameSuffix)
}

// Canaries returns a Rollout's canary Ingresses.
func Canaries(store k8s.Store) (canaries []k8s.Object, err error) {
	children, err := store.Owned(ingress.Kind)
	for _, child := range children {
		if owned.IsCanary(child) {
			canaries = append(canaries, child)
		}
	}
	return canaries, err
}

// Read includes a canary Ingress whose stable one the spec no longer names, since that still has its weight.
func (r router) Read(store k8s.Store) (traffic.Observed, error) {
	canaries, err := Canaries(store)
	if err != nil {
		return traffic.Observed{}, err
	}
	var splits []traffic.Split
	for _, canary := range k8s.Typed[*networkingv1.Ingress](canaries) {
		splits = append(splits, r.splitOf(canary))
	}
	observed := traffic.Observed{Split: borrowed.Mean(splits)}
	for _, name := range r.ingresses.All() {
		stable, err := store.Named(ingress.Kind, name)
		if err != nil {
			return observed, err
		}
		// A weight that reaches no request would pass its step all the same. Write says what is wrong.
		if stable == nil || len(r.canaryRules(stable.(*networkingv1.Ingress))) == 0 || (owned.Objects{All: canaries}).Get(r.canaryName(name)) == nil {
			observed.Fault = "the Ingress " + name + " has no canary that works"
		}
	}
	return observed, nil
}

// splitOf reads as ingress-nginx does: what is no number counts as 0, and a total is at least 100.
func (r router) splitOf(canary *networkingv1.Ingress) traffic.Split {
	if !r.isEnabled(canary) || len(canary.Spec.Rules) == 0 || canary.Spec.Rules[0].HTTP == nil {
		return nil
	}
	weight, _ := strconv.Atoi(canary.Annotations[r.key(weightKey)])
	total, _ := strconv.Atoi(canary.Annotations[r.key(totalKey)])
	return traffic.Normalize(map[string]float64{
		canary.Annotations[owned.CanaryAnnotation]:                  float64(max(total, 100)) - float64(weight),
		borrowed.BackendOf(canary.Spec.Rules[0].HTTP.Paths[0]).Name: float64(weight),
	})
}

func (r router) isEnabled(canary k8s.Object) bool {
	enabled, _ := strconv.ParseBool(canary.GetAnnotations()[r.key(enabledKey)])
	return enabled
}

// Write goes on after a failure, so that one broken Ingress cannot keep an abort from the others. While the spec names one
// that is missing or unfit, the canary Ingresses that are there keep their paths and follow the weights.
func (r router) Write(ctx context.Context, store k8s.Store, plan traffic.Plan) error {
	annotations, err := r.annotations(plan)
	if err != nil {
		return err
	}
	others, err := Canaries(store)
	if err != nil {
		return err
	}
	var errs []error
	complete := true
	for _, name := range r.ingresses.All() {
		wanted, err := r.generate(store, name, annotations)
		if err == nil {
			others = slices.DeleteFunc(others, func(other k8s.Object) bool { return other.GetName() == wanted.Name })
			errs = append(errs, r.put(ctx, store, wanted))
		} else {
			errs, complete = append(errs, err), false
		}
	}
	// Also if a successor was refused: ingress-nginx's webhook admits none while another canary has its paths.
	for _, other := range k8s.Typed[*networkingv1.Ingress](others) {
		if complete {
			errs = append(errs, store.Write(ctx, k8s.Delete(ingress.Kind, other)))
		} else {
			errs = append(errs, r.put(ctx, store, newCanary(other.Name, other, other.Spec, other.Annotations[owned.CanaryAnnotation], annotations)))
		}
	}
	return errors.Join(errs...)
}

// generate returns the canary Ingress for one of the user's.
func (r router) generate(store k8s.Store, name string, annotations map[string]string) (*networkingv1.Ingress, error) {
	object, err := borrowed.Require(store, ingress.Kind, name)
	if err != nil {
		return nil, err
	}
	stable := object.(*networkingv1.Ingress)
	spec := networkingv1.IngressSpec{IngressClassName: stable.Spec.IngressClassName, TLS: stable.Spec.TLS, Rules: r.canaryRules(stable)}
	if len(spec.Rules) == 0 {
		return nil, fmt.Errorf("%s %s has no path that leads to the Service %s: point one there, or correct stableService", ingress.Kind.Name, name, r.stable)
	}
	return newCanary(r.canaryName(name), stable, spec, r.stable, annotations), nil
}

// canaryRules has only the paths that lead to the stable Service: the others may have canaries of their own.
func (r router) canaryRules(stable *networkingv1.Ingress) (rules []networkingv1.IngressRule) {
	for _, rule := range stable.Spec.Rules {
		var paths []networkingv1.HTTPIngressPath
		for _, path := range ptr.Deref(rule.HTTP, networkingv1.HTTPIngressRuleValue{}).Paths {
			if borrowed.BackendOf(path).Name == r.stable {
				paths = append(paths, borrowed.Redirected(path, r.canary))
			}
		}
		if len(paths) > 0 {
			rule.HTTP = &networkingv1.HTTPIngressRuleValue{Paths: paths}
			rules = append(rules, rule)
		}
	}
	return rules
}

// newCanary copies no annotation of its model but the class, since nginx applies those of the stable Ingress to both.
func newCanary(name string, model *networkingv1.Ingress, spec networkingv1.IngressSpec, stable string, annotations map[string]string) *networkingv1.Ingress {
	all := map[string]string{owned.CanaryAnnotation: stable}
	if class, set := model.Annotations[traffic.IngressClassAnnotation]; set {
		all[traffic.IngressClassAnnotation] = class
	}
	maps.Copy(all, annotations)
	return &networkingv1.Ingress{ObjectMeta: metav1.ObjectMeta{Name: name, Annotations: all}, Spec: *spec.DeepCopy()}
}

func (r router) put(ctx context.Context, store k8s.Store, wanted *networkingv1.Ingress) error {
	existing, err := r.find(store, wanted.Name)
	if err != nil {
		return err
	}
	return store.Write(ctx, k8s.Change{Kind: ingress.Kind, Existing: existing, GenerateUpdated: func() (k8s.Object, error) { return wanted, nil }})
}

// find returns the child of a name, or a canary Ingress that has no owner and is to be adopted. If anything
// else has that name, it returns nil, and the creation reports it.
func (r router) find(store k8s.Store, name string) (k8s.Object, error) {
	children, err := store.Owned(ingress.Kind)
	if child := (owned.Objects{All: children}).Get(name); child != nil || err != nil {
		return child, err
	}
	other, err := store.Named(ingress.Kind, name)
	if other == nil || !r.isEnabled(other) {
		return nil, err
	}
	switch owner := metav1.GetControllerOfNoCopy(other); {
	case owner == nil:
		return other, nil
	case strings.HasPrefix(owner.APIVersion, "argoproj.io/"):
		return nil, fmt.Errorf("%s %s still belongs to Argo's Rollout %s: delete that with --cascade=orphan", ingress.Kind.Name, name, owner.Name)
	}
	return nil, nil
}
