// Package snapshot is the input of a decision.
package snapshot

import (
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/ballast-rollouts/ballast/core/analysis"
	"github.com/ballast-rollouts/ballast/core/compare"
	"github.com/ballast-rollouts/ballast/core/freeze"
	"github.com/ballast-rollouts/ballast/core/hook"
	"github.com/ballast-rollouts/ballast/core/kinds"
	"github.com/ballast-rollouts/ballast/core/names"
	"github.com/ballast-rollouts/ballast/core/spec"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

// Snapshot is everything that is known about one Rollout. A decision changes none of it.
//
// Any object in it may be out of date, but none is older than the controller's own last write to it.
type Snapshot struct {
	// Rollout has the spec to act on. That is the user's, unless there is a Rejection.
	Rollout   *v1alpha1.Rollout
	Rejection *Rejection
	// Digests are those of the user's spec, if it is valid.
	Digests spec.Digests
	Options spec.Options
	// Invalid is what spec.Validate finds in this generation of the spec.
	Invalid field.ErrorList
	// Live says that the objects were read from the API server just now.
	Live bool

	// The objects that carry the Rollout's label, whoever owns them. Pods are only there if NeedsPods says so.
	ReplicaSets    []*appsv1.ReplicaSet
	Services       []*corev1.Service
	Autoscalers    []*autoscalingv2.HorizontalPodAutoscaler
	Pods           []*corev1.Pod
	ConfigMaps     []k8s.Object
	CredentialSets []k8s.Object
	AnalysisRuns   []*v1alpha1.AnalysisRun
	// Dependents are its own children of any kind that requests need. They are only there if NeedsDependents says so.
	Dependents []Dependent
	// EndpointSlices are those of the revisions' Services, and of the Services in Named.
	EndpointSlices []*discoveryv1.EndpointSlice
	// PodProblems and Budgets only explain. They are there once a release has waited for pods, and while a preview is idle.
	PodProblems map[string]string
	Budgets     []*policyv1.PodDisruptionBudget
	// AnalysisTemplates holds those that the spec names, and those that they include.
	AnalysisTemplates analysis.Templates
	// Named holds those of the spec's references that exist.
	Named map[spec.Reference]k8s.Object

	TakenOver TakenOver
	// Freezes are those that select the Rollout, in force or not. They are only there if NeedsFreezes says so.
	Freezes []freeze.Rule
	// Leaders has the Rollouts in spec.follows by name, and theirs in turn. A missing one is nil.
	Leaders map[string]*v1alpha1.Rollout

	Route Route
	// Hook is the latest answer to a decision's hook call.
	Hook *hook.Result
	// Guard is the evidence for a decision's watch, or nil if there is none yet.
	Guard *compare.Report

	// Problems are things that the spec asks for and the cluster refuses or lacks. They hold the release.
	Problems field.ErrorList
	// Failure is why a write has just failed, or has not taken effect.
	Failure string
	// TakenNames are names of ReplicaSets that turned out to be someone else's.
	TakenNames []string
}

// TakenOver is the Service in spec.takeOver, if there is one, with all that it selects.
type TakenOver struct {
	Service        *corev1.Service
	Pods           []*corev1.Pod
	EndpointSlices []*discoveryv1.EndpointSlice
}

// Rejection says that the user's spec cannot be accepted, and that the Rollout goes on under the last one that was (P9).
type Rejection struct {
	Applied, Accepted *v1alpha1.Rollout
	Problems          field.ErrorList
	// ForTrial says that the reason is a change of the route, which has yet to be shown to work.
	// Accepted then has the user's route and Services, so that the trial can go on.
	ForTrial bool
}

// Applied returns the Rollout as it is stored.
func (s *Snapshot) Applied() *v1alpha1.Rollout {
	if s.Rejection != nil {
		return s.Rejection.Applied
	}
	return s.Rollout
}

// Wrong reports whether the user's spec has been rejected for its problems.
func (s *Snapshot) Wrong() bool {
	return s.Rejection != nil && !s.Rejection.ForTrial
}

// OnTrial reports whether it has been rejected until its route is shown to work.
func (s *Snapshot) OnTrial() bool {
	return s.Rejection != nil && s.Rejection.ForTrial
}

// References lists the user's objects that a decision needs: those that the spec names, and the Services that it has stopped naming.
func (s *Snapshot) References() []k8s.Field[spec.Reference] {
	references := spec.References(&s.Rollout.Spec, s.Options)
	for _, name := range s.DroppedServices() {
		references = append(references, k8s.Field[spec.Reference]{Value: spec.Reference{Kind: kinds.Service, Name: name}, Path: field.NewPath("status", "steeredServices")})
	}
	// Until the Rollout has that Service, it has to know whether something else does.
	if name := spec.StableName(&s.Rollout.Spec); name != "" && !slices.ContainsFunc(Children(s.Rollout, s.Services), func(own *corev1.Service) bool { return own.Name == name }) {
		references = append(references, k8s.Field[spec.Reference]{Value: spec.Reference{Kind: kinds.Service, Name: name}, Path: spec.StableNamePath})
	}
	return references
}

// DroppedServices are the user's Services that the spec named earlier, and whose selectors may have to be given back.
func (s *Snapshot) DroppedServices() []string {
	named := spec.UserServices(&s.Rollout.Spec)
	return slices.DeleteFunc(slices.Clone(s.Rollout.Status.SteeredServices), func(name string) bool {
		return slices.ContainsFunc(named, func(service spec.UserService) bool { return service.Name == name })
	})
}

// NeedsPods reports whether a decision depends on single pods. Most do not, and then no pod is cached.
func (s *Snapshot) NeedsPods() bool {
	rules := spec.RulesOf(s.Rollout, s.Options)
	return rules.HasRoleMetadata() || rules.CapsPods() || s.RestartPending() ||
		slices.ContainsFunc(s.ReplicaSets, func(set *appsv1.ReplicaSet) bool { return set.Annotations[names.RolesAnnotation] != "" })
}

// NeedsFreezes is false where no release can be under way or begin, so that a Freeze wakes only the Rollouts that it may hold.
func (s *Snapshot) NeedsFreezes() bool {
	applied := s.Applied()
	status := &applied.Status
	atRest := status.Phase == v1alpha1.Healthy && status.StableRS == status.CurrentPodHash && status.ObservedGeneration == applied.Generation
	return !atRest || applied.Spec.WorkloadRef != nil || applied.Spec.Traffic != nil
}

// RestartPending reports whether spec.restartAt has yet to be carried out.
func (s *Snapshot) RestartPending() bool {
	at := s.Rollout.Spec.RestartAt
	return at != nil && !at.Equal(s.Rollout.Status.RestartedAt)
}

// Endpoints lists the ready pods behind a Service, by name. It counts them as Skipper does: a pod
// that is terminating in any slice is out, and readiness is presumed.
func (s *Snapshot) Endpoints(service string) []string {
	var ready, terminating []string
	for _, slice := range s.EndpointSlices {
		if slice.Labels[discoveryv1.LabelServiceName] != service || s.outlivesItsService(slice) {
			continue
		}
		for _, endpoint := range slice.Endpoints {
			switch {
			case endpoint.TargetRef == nil:
			case ptr.Deref(endpoint.Conditions.Terminating, false):
				terminating = append(terminating, endpoint.TargetRef.Name)
			case ptr.Deref(endpoint.Conditions.Ready, true):
				ready = append(ready, endpoint.TargetRef.Name)
			}
		}
	}
	slices.Sort(ready) // a pod with two address families is in two slices
	slices.Sort(terminating)
	return slices.DeleteFunc(slices.Compact(ready), func(pod string) bool {
		_, found := slices.BinarySearch(terminating, pod)
		return found
	})
}

// outlivesItsService reports whether a slice is of an earlier Service of the same name. It is about to go, and its successor may come later.
func (s *Snapshot) outlivesItsService(slice *discoveryv1.EndpointSlice) bool {
	owner := metav1.GetControllerOfNoCopy(slice)
	return owner != nil && slices.ContainsFunc(s.Services, func(service *corev1.Service) bool { return service.Name == owner.Name && service.UID != owner.UID })
}
