package pass

import (
	"errors"
	"slices"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/ballast-rollouts/ballast/core/analysis"
	"github.com/ballast-rollouts/ballast/core/kinds"
	"github.com/ballast-rollouts/ballast/core/snapshot"
	"github.com/ballast-rollouts/ballast/core/spec"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
	"github.com/ballast-rollouts/ballast/traffic/skipper"
)

const recheckDelay = 5 * time.Second

// view is what one round has read.
type view struct {
	*snapshot.Snapshot
	routers routers
	// twins try the snapshot's route change.
	twins []skipper.Trial
}

// collect fills a snapshot from the caches. It returns nil if something cannot be read.
func (p Pass) collect(s *snapshot.Snapshot, last outcome) (*view, error) {
	s.Options, s.Digests, s.Hook, s.Guard = p.Options, p.Memory.digests, p.Background.HookResult(), p.Background.GuardReport()
	if err := p.collectChildren(s); err != nil {
		return nil, err
	}
	// An invalid spec may name anything, so nothing is looked up for it. A deleted Rollout has something to hand back all the same.
	if len(s.Invalid) > 0 && spec.Accept(s.Rollout, p.Options, s.Invalid) == nil && s.Rollout.DeletionTimestamp == nil {
		return &view{Snapshot: s}, nil
	}
	if err := errors.Join(p.collectNamed(s), p.collectTakenOver(s), p.collectAnalysis(s), p.collectDependents(s), p.collectFreezes(s), p.collectLeaders(s)); err != nil {
		return nil, err
	}
	p.collectPodProblems(s)
	p.collectBudgets(s)
	seen, err := p.collectRoutes(s, last.routes)
	explain(s, slices.Concat(p.Memory.refused.errors(s.Rollout.Generation), last.failures))
	return seen, err
}

func (p Pass) collectChildren(s *snapshot.Snapshot) error {
	var errs []error
	keep := func(objects []k8s.Object, err error) []k8s.Object {
		errs = append(errs, err)
		return objects
	}
	s.ReplicaSets = k8s.Typed[*appsv1.ReplicaSet](keep(p.Cluster.Labelled(kinds.ReplicaSet)))
	s.Services = k8s.Typed[*corev1.Service](keep(p.Cluster.Labelled(kinds.Service)))
	s.Autoscalers = k8s.Typed[*autoscalingv2.HorizontalPodAutoscaler](keep(p.Cluster.Labelled(kinds.Autoscaler)))
	s.EndpointSlices = k8s.Typed[*discoveryv1.EndpointSlice](keep(p.Cluster.Labelled(kinds.EndpointSlice)))
	if s.NeedsPods() {
		s.Pods = k8s.Typed[*corev1.Pod](keep(p.Cluster.Labelled(kinds.Pod)))
	}
	if p.Options.ConfigMaps {
		s.ConfigMaps = keep(p.Cluster.Labelled(kinds.ConfigMap))
	}
	if p.Options.CredentialSets {
		s.CredentialSets = keep(p.Cluster.LabelledIfAny(kinds.CredentialSet, s.Rollout))
		for i, resource := range s.Rollout.Spec.ConfigurationResources {
			if resource.PlatformCredentialsSet != nil {
				sets, err := p.Cluster.Labelled(kinds.CredentialSet)
				s.CredentialSets = keep(sets, p.blameSpec(s, field.NewPath("spec", "configurationResources").Index(i), err))
			}
		}
	}
	return errors.Join(errs...)
}

func (p Pass) collectNamed(s *snapshot.Snapshot) error {
	for _, reference := range s.References() {
		ref := reference.Value
		object, err := p.Cluster.Named(ref.Kind, ref.Name)
		if err := p.blameSpec(s, reference.Path, err); err != nil {
			return err
		}
		if object == nil {
			continue
		}
		if s.Named == nil {
			s.Named = map[spec.Reference]k8s.Object{}
		}
		s.Named[ref] = object
		if ref.Kind == kinds.Service {
			endpoints, err := p.Cluster.Selected(kinds.EndpointSlice, labels.Set{discoveryv1.LabelServiceName: ref.Name})
			if err != nil {
				return err
			}
			s.EndpointSlices = append(s.EndpointSlices, k8s.Typed[*discoveryv1.EndpointSlice](endpoints)...)
		}
	}
	return nil
}

func (p Pass) collectAnalysis(s *snapshot.Snapshot) error {
	runs, err := p.Cluster.Labelled(kinds.AnalysisRun)
	if err != nil {
		return err
	}
	s.AnalysisRuns = k8s.Typed[*v1alpha1.AnalysisRun](runs)
	for _, run := range s.AnalysisRuns {
		if !run.Status.Phase.Completed() {
			p.Background.Measure(run) // the Rollout may just have become this controller's
		}
	}
	refs := spec.AnalysisTemplateRefs(&s.Rollout.Spec)
	if len(refs) == 0 {
		return nil
	}
	s.AnalysisTemplates = analysis.Templates{}
	return p.blameSpec(s, field.NewPath("spec", "strategy"), s.AnalysisTemplates.Load(refs, p.template))
}

func (p Pass) template(ref v1alpha1.AnalysisTemplateRef) (*v1alpha1.AnalysisTemplate, error) {
	if ref.ClusterScope {
		object, err := p.Cluster.ClusterNamed(kinds.ClusterAnalysisTemplate, ref.TemplateName)
		template, _ := object.(*v1alpha1.ClusterAnalysisTemplate)
		return (*v1alpha1.AnalysisTemplate)(template), err
	}
	object, err := p.Cluster.Named(kinds.AnalysisTemplate, ref.TemplateName)
	template, _ := object.(*v1alpha1.AnalysisTemplate)
	return template, err
}

// blameSpec turns an error that only the user can mend into a problem of the spec. It returns any other.
func (p Pass) blameSpec(s *snapshot.Snapshot, path *field.Path, err error) error {
	if err == nil || errors.Is(err, k8s.ErrRead) {
		return err
	}
	s.Problems = append(s.Problems, field.Invalid(path, field.OmitValueType{}, err.Error()))
	p.Background.WakeAt(p.Background.Now().Add(recheckDelay)) // no event tells of a new CRD or permission
	return nil
}
