package controller

import (
	"errors"

	appsv1 "k8s.io/api/apps/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/ballast-rollouts/ballast/controller/internal/kube"
	"github.com/ballast-rollouts/ballast/core/kinds"
	"github.com/ballast-rollouts/ballast/core/snapshot"
	"github.com/ballast-rollouts/ballast/core/spec"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

// collect fills the container from the caches. It returns false if the Rollout is gone or something cannot be read.
func (p *pass) collect() (bool, error) {
	owner, err := p.view.Owner()
	if owner == nil {
		return false, err
	}
	rollout := owner.(*v1alpha1.Rollout)
	c := &snapshot.Snapshot{
		Rollout: rollout, Options: p.Options, Live: p.view.Live,
		Hook: p.memory.hook.result(), Guard: p.guard.Report(p.key, rollout.UID),
	}
	p.container = c
	if p.memory.validated != rollout.Generation {
		if c.Invalid = spec.Validate(rollout, p.Options); len(c.Invalid) == 0 {
			p.memory.validated = rollout.Generation
		}
	}
	// An invalid spec may name anything, so nothing is looked up for it. A deleted Rollout has something to hand back all the same.
	if spec.Accept(rollout, p.Options, c.Invalid) == nil && rollout.DeletionTimestamp == nil {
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
	c.ReplicaSets = k8s.Typed[*appsv1.ReplicaSet](keep(p.view.Owned(kinds.ReplicaSet)))
	c.Services = k8s.Typed[*corev1.Service](keep(p.view.Owned(kinds.Service)))
	c.Autoscalers = k8s.Typed[*autoscalingv2.HorizontalPodAutoscaler](keep(p.view.Owned(kinds.Autoscaler)))
	p.addEndpoints(keep(p.view.Labelled(kinds.EndpointSlice)))
	if c.NeedsPods() {
		c.Pods = k8s.Typed[*corev1.Pod](keep(p.view.Labelled(kinds.Pod)))
	}
	if p.ConfigMaps {
		c.ConfigMaps = keep(p.view.Owned(kinds.ConfigMap))
	}
	if p.CredentialSets {
		c.CredentialSets = keep(p.view.OwnedIfAny(kinds.CredentialSet))
		for i, resource := range c.Rollout.Spec.ConfigurationResources {
			if resource.PlatformCredentialsSet != nil {
				sets, err := p.view.Owned(kinds.CredentialSet)
				c.CredentialSets = keep(sets, p.problem(field.NewPath("spec", "configurationResources").Index(i), err))
			}
		}
	}
	return errors.Join(errs...)
}

func (p *pass) collectNamed() error {
	c := p.container
	for _, reference := range spec.References(&c.Rollout.Spec, p.Options) {
		ref := reference.Value
		object, err := p.view.Named(ref.Kind, ref.Name)
		if err := p.problem(reference.Path, err); err != nil {
			return err
		}
		if object == nil {
			continue
		}
		if c.Named == nil {
			c.Named = map[spec.Reference]k8s.Object{}
		}
		c.Named[ref] = object
		if ref.Kind == kinds.Service {
			endpoints, err := p.view.Selected(kinds.EndpointSlice, labels.Set{discoveryv1.LabelServiceName: ref.Name})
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

func (p *pass) addEndpoints(objects []k8s.Object) {
	p.container.EndpointSlices = append(p.container.EndpointSlices, k8s.Typed[*discoveryv1.EndpointSlice](objects)...)
}
