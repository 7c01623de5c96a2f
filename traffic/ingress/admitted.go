package ingress

import (
	"cmp"
	"context"
	"slices"

	networkingv1 "k8s.io/api/networking/v1"

	"github.com/ballast-rollouts/ballast/traffic"
	"github.com/ballast-rollouts/ballast/traffic/internal/owned"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

// put writes Ingresses, and keeps what admission has added to them.
func (r *Router) put(ctx context.Context, store k8s.Store, ingresses ...k8s.Object) error {
	if len(ingresses) == 0 {
		return nil
	}
	before, err := owned.ListWithTrials(store, Kind)
	if err != nil {
		return err
	}
	if err := before.Write(ctx, r.withAdmitted(before, ingresses)...); err != nil {
		return err
	}
	created := owned.Objects{All: ingresses}.Except(before.All...)
	if len(created) == 0 {
		return nil
	}
	// A new Ingress gets the cluster's default class, which the main one may lack.
	after, err := owned.ListWithTrials(store, Kind)
	if err != nil {
		return err
	}
	created = slices.DeleteFunc(created, func(object k8s.Object) bool { return after.Get(object.GetName()) == nil })
	return after.Write(ctx, r.withAdmitted(after, created)...)
}

// withAdmitted returns Ingresses of which only the rules are Ballast's, and the class and tls if the spec has them.
func (r *Router) withAdmitted(existing owned.Objects, ingresses []k8s.Object) []k8s.Object {
	main, _ := existing.Get(r.options.Main).(*networkingv1.Ingress)
	var merged []k8s.Object
	for _, object := range ingresses {
		wanted := *object.(*networkingv1.Ingress)
		rules, class, tls := wanted.Spec.Rules, wanted.Spec.IngressClassName, wanted.Spec.TLS
		stored, exists := existing.Get(wanted.Name).(*networkingv1.Ingress)
		if exists {
			wanted.Spec = stored.Spec
		}
		if tls != nil || (wanted.Spec.TLS != nil && owned.HasOwnTLS(stored)) {
			wanted.Spec.TLS = tls
		}
		wanted.Spec.Rules = rules
		wanted.Spec.IngressClassName = cmp.Or(class, admittedClass(cmp.Or(main, stored), wanted.Annotations))
		merged = append(merged, &wanted)
	}
	return merged
}

// admittedClass returns the class of a stored Ingress, unless it came from the spec or contradicts the annotations.
func admittedClass(stored *networkingv1.Ingress, annotations map[string]string) *string {
	if stored == nil || stored.Spec.IngressClassName == nil {
		return nil
	}
	if spec := owned.SpecOf[traffic.IngressSpec](stored); spec != nil && spec.IngressClassName != nil {
		return nil
	}
	// A Skipper serves an Ingress only if both are its class, and the API server creates none in which they differ.
	if annotated, set := annotations[classKey]; set && annotated != *stored.Spec.IngressClassName {
		return nil
	}
	return stored.Spec.IngressClassName
}
