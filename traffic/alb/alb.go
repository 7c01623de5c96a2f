// Package alb sets weights and header routes in Ingresses of the user's, for the AWS Load Balancer Controller.
// A path whose port is use-annotation leads to the action in the annotation of its backend's name.
package alb

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ballast-rollouts/ballast/traffic"
	"github.com/ballast-rollouts/ballast/traffic/ingress"
	"github.com/ballast-rollouts/ballast/traffic/internal/borrowed"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

const useAnnotation = "use-annotation"

type router struct {
	spec      traffic.ALBSpec
	subject   traffic.Subject
	ingresses borrowed.IngressNames
	// root is the name of the action that splits.
	root string
}

// New returns the router of one Rollout.
func New(spec traffic.ALBSpec, subject traffic.Subject) traffic.Router {
	spec.AnnotationPrefix = cmp.Or(spec.AnnotationPrefix, "alb.ingress.kubernetes.io")
	return router{spec, subject, borrowed.IngressNames{Field: "ingress", One: spec.Ingress, Many: spec.Ingresses}, cmp.Or(spec.RootService, subject.Services[0])}
}

// Quirks has the time in which pods are registered with a target group, and pass its health check.
func (router) Quirks() traffic.Quirks { return traffic.Quirks{SlowEndpoints: true} }

// key returns that of the annotation with a backend's actions, conditions or transforms.
func (r router) key(what, backend string) string {
	return r.spec.AnnotationPrefix + "/" + what + "." + backend
}

func (r router) isSplit(path networkingv1.HTTPIngressPath) bool {
	backend := borrowed.BackendOf(path)
	return backend.Name == r.root && backend.Port.Name == useAnnotation
}

// checkPaths refuses an Ingress on which the action would move no request.
func (r router) checkPaths(object *networkingv1.Ingress) error {
	for _, rule := range object.Spec.Rules {
		if rule.HTTP != nil && slices.ContainsFunc(rule.HTTP.Paths, r.isSplit) {
			return nil
		}
	}
	return fmt.Errorf("no path has the backend %s with the port name %s: give one that, or correct rootService", r.root, useAnnotation)
}

func (r router) Read(store k8s.Store) (traffic.Observed, error) {
	var splits []traffic.Split
	for _, name := range r.ingresses.All() {
		object, err := store.Named(ingress.Kind, name)
		if err != nil || object == nil {
			return traffic.Observed{}, err
		}
		splits = append(splits, r.splitOf(object.(*networkingv1.Ingress)))
	}
	return traffic.Observed{Split: borrowed.Mean(splits)}, nil
}

// splitOf is nil for an Ingress that is wrong. Write says what.
func (r router) splitOf(object *networkingv1.Ingress) traffic.Split {
	weights, err := readWeights(object.Annotations[r.key("actions", r.root)])
	if err != nil || r.checkPaths(object) != nil {
		return nil
	}
	if ledger, _ := borrowed.ReadLedger(object, r.subject.Name); ledger.Exact != nil && maps.Equal(weightsFor(ledger.Exact), weights) {
		return ledger.Exact
	}
	shares := map[string]float64{}
	for service, weight := range weights {
		shares[service] = float64(weight)
	}
	return traffic.Normalize(shares)
}

// Write goes on after a failure, so that one broken Ingress cannot keep an abort from the others.
func (r router) Write(ctx context.Context, store k8s.Store, plan traffic.Plan) error {
	if err := plan.CheckRoutes(); err != nil {
		return err
	}
	split, err := r.splitAction(plan)
	if err != nil {
		return err
	}
	var ledger borrowed.Ledger
	if slices.ContainsFunc(plan.Backends, func(backend traffic.Backend) bool { return backend.Weight%finest != 0 }) {
		ledger.Exact = plan.Split()
	}
	var errs []error
	for _, name := range r.ingresses.All() {
		errs = append(errs, borrowed.Edit(ctx, store, ingress.Kind, name, func(object *networkingv1.Ingress) error {
			if err := r.checkPaths(object); err != nil {
				return err
			}
			key := r.key("actions", r.root)
			if _, err := readWeights(object.Annotations[key]); err != nil {
				return fmt.Errorf("annotation %s %w: remove it, and Ballast writes its own", key, err)
			}
			metav1.SetMetaDataAnnotation(&object.ObjectMeta, key, k8s.JSON(split))
			ledger.Save(object, r.subject.Name)
			return r.writeHeaderRoutes(object, plan.Routes)
		}))
	}
	return errors.Join(errs...)
}
