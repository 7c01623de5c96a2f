package controller

import (
	"errors"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/ballast-rollouts/ballast/controller/internal/kube"
	"github.com/ballast-rollouts/ballast/core"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

var endpointSliceKind = &k8s.Kind{
	Name: "EndpointSlice", Resource: discoveryv1.SchemeGroupVersion.WithResource("endpointslices"), AddToScheme: discoveryv1.AddToScheme,
}

// collect fills the container from the caches. It returns false if the Rollout is gone or something cannot be read.
func (p *pass) collect() (bool, error) {
	owner, err := p.view.Owner()
	if owner == nil {
		return false, err
	}
	rollout := owner.(*v1alpha1.Rollout)
	c := &core.RolloutContainer{
		Rollout: rollout, Options: p.Options, Live: p.view.Live,
		Endpoints: map[string][]string{}, Hook: p.memory.hook.result(), Guard: p.guard.Report(p.key, rollout.UID),
	}
	p.container = c
	if p.memory.validated != rollout.Generation {
		if c.Invalid = core.Validate(rollout, p.Options); len(c.Invalid) == 0 {
			p.memory.validated = rollout.Generation
		}
	}
	// An invalid spec may name anything, so nothing is looked up for it. A deleted Rollout has something to hand back all the same.
	if c.Frozen() && rollout.DeletionTimestamp == nil {
		return true, nil
	}

	if err := errors.Join(p.collectChildren(), p.collectNamed(), p.collectAnalysis(), p.collectRoutes()); err != nil {
		return false, err
	}
	p.explainFailures()
	return true, nil
}

func (p *pass) collectChildren() error {
	c := p.container
	var errs []error
	keep := func(objects []k8s.Object, err error) []k8s.Object {
		errs = append(errs, err)
		return objects
	}
	c.ReplicaSets = kube.Typed[*appsv1.ReplicaSet](keep(p.view.Owned(core.ReplicaSetKind)))
	c.Services = kube.Typed[*corev1.Service](keep(p.view.Owned(core.ServiceKind)))
	c.Autoscalers = kube.Typed[*autoscalingv2.HorizontalPodAutoscaler](keep(p.view.Owned(core.AutoscalerKind)))
	p.addEndpoints(keep(p.view.Labelled(endpointSliceKind)))
	if c.NeedsPods() {
		c.Pods = kube.Typed[*corev1.Pod](keep(p.view.Labelled(core.PodKind)))
	}
	if p.ConfigMaps {
		c.ConfigMaps = keep(p.view.Owned(core.ConfigMapKind))
	}
	if p.CredentialSets {
		c.CredentialSets = keep(p.view.OwnedIfAny(core.CredentialSetKind))
		for i, resource := range c.Rollout.Spec.ConfigurationResources {
			if resource.PlatformCredentialsSet != nil {
				sets, err := p.view.Owned(core.CredentialSetKind)
				c.CredentialSets = keep(sets, p.problem(field.NewPath("spec", "configurationResources").Index(i), err))
			}
		}
	}
	return errors.Join(errs...)
}

func (p *pass) collectNamed() error {
	c := p.container
	for _, reference := range core.References(c.Rollout, p.Options) {
		ref := reference.Value
		object, err := p.view.Named(ref.Kind, ref.Name)
		if err := p.problem(reference.Path, err); err != nil {
			return err
		}
		if object == nil {
			continue
		}
		if c.Named == nil {
			c.Named = map[core.Reference]k8s.Object{}
		}
		c.Named[ref] = object
		if ref.Kind == core.ServiceKind {
			endpoints, err := p.view.Selected(endpointSliceKind, labels.Set{discoveryv1.LabelServiceName: ref.Name})
			if err != nil {
				return err
			}
			p.addEndpoints(endpoints)
		}
	}
	return nil
}

// problem turns an error that only the user can mend into a problem of the spec. It returns any other.
func (p *pass) problem(path *field.Path, err error) error {
	if err == nil || errors.Is(err, kube.ErrRead) {
		return err
	}
	p.container.Problems = append(p.container.Problems, field.Invalid(path, field.OmitValueType{}, err.Error()))
	p.queue.AddAfter(p.key, recheckDelay) // no event tells of a new CRD or permission
	return nil
}

// addEndpoints counts pods as Skipper does: one that is terminating in any slice is out, and readiness is presumed.
func (p *pass) addEndpoints(objects []k8s.Object) {
	endpoints := p.container.Endpoints
	terminating := map[string]bool{}
	for _, slice := range kube.Typed[*discoveryv1.EndpointSlice](objects) {
		service := slice.Labels[discoveryv1.LabelServiceName]
		for _, endpoint := range slice.Endpoints {
			switch {
			case endpoint.TargetRef == nil:
			case ptr.Deref(endpoint.Conditions.Terminating, false):
				terminating[endpoint.TargetRef.Name] = true
			case ptr.Deref(endpoint.Conditions.Ready, true):
				endpoints[service] = append(endpoints[service], endpoint.TargetRef.Name)
			}
		}
	}
	for service, pods := range endpoints {
		slices.Sort(pods) // a pod with two address families is in two slices
		endpoints[service] = slices.DeleteFunc(slices.Compact(pods), func(pod string) bool { return terminating[pod] })
	}
}
