package convert

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"k8s.io/utils/ptr"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

const (
	stackSpec = "spec.stackTemplate.spec"
	nameLabel = "app.kubernetes.io/name"

	stackSetController = "stackset-controller.zalando.org/controller"
	stackSetPrescale   = "alpha.stackset-controller.zalando.org/prescale-stacks"
	stackSetResetDelay = "alpha.stackset-controller.zalando.org/reset-hpa-min-replicas-delay"
)

func fromStackSet(s *source) {
	rollout := s.begin("Rollout")
	version := cmp.Or(s.text(stackSpec+".version"), "default")
	s.stackPods(rollout, version)
	s.move(stackSpec, rollout, "spec", "replicas", "minReadySeconds", "service", "configurationResources")
	s.move("spec", rollout, "spec", "ingress", "routegroup", "externalIngress")
	rollout.put("spec.revisionHistoryLimit", take[any](s, "spec.stackLifecycle.limit"))
	s.stackAutoscaler(rollout)
	s.stackAnnotations(rollout)
	s.stackTakeOver(rollout, s.document.GetName()+"-"+version)
	s.drop(stackSpec+".strategy", "a revision's pods are never replaced in place")

	spec := rollout.spec()
	if spec["ingress"] != nil || spec["routegroup"] != nil || spec["externalIngress"] != nil {
		s.move("spec.stackLifecycle", rollout, "spec.lifecycle", "scaledownTTLSeconds")
		if percent := take[int](s, "spec.minReadyPercent"); percent > 0 && percent < 100 {
			rollout.put("spec.minReadyPercent", percent)
		}
		// Like a new stack, a new revision starts without requests and waits for someone to move them.
		rollout.put("spec.strategy.canary.steps", []v1alpha1.CanaryStep{
			{SetCanaryScale: &v1alpha1.SetCanaryScale{Weight: ptr.To(100.0)}}, {Pause: &v1alpha1.Pause{}},
		})
	}
	if spec["configurationResources"] != nil {
		s.note(stackSpec+".configurationResources", "what a stack owns is deleted with it; give the Rollout its own, under new names")
	}
	s.emit(rollout)
}

// stackTakeOver names the Service of the stack that has the requests, which need not be the newest.
func (s *source) stackTakeOver(rollout fields, newest string) {
	type share struct {
		StackName string  `json:"stackName"`
		Weight    float64 `json:"weight"`
	}
	serving := slices.DeleteFunc(take[[]share](s, "spec.traffic"), func(stack share) bool { return stack.Weight <= 0 })
	own := part{values: rollout.spec()}.child("ingress")
	if own.values == nil {
		own = part{values: rollout.spec()}.child("routegroup")
	}
	route := &oldRoute{service: append(serving, share{StackName: newest})[0].StackName}
	switch {
	case s.NoTakeOver:
	case own.values == nil || recode(own.values["backendPort"], &route.port) != nil:
		s.note("", "no takeOver, since it has no ingress or routegroup: apply the result, move its callers to the Rollout's Services, and delete the StackSet")
	case len(serving) > 1:
		s.fail("spec.traffic", errors.New("a Rollout takes over from one stack: give that one all requests first"))
	default:
		if len(serving) == 0 {
			s.note("spec.traffic", "is not set, so the stack %s is taken to have all requests; correct spec.takeOver if another has", newest)
		}
		s.takeOver(rollout, route, "the stacks' Services and hosts go with the StackSet; "+newStableName)
	}
}

// stackPods labels the pods as the StackSet would, except for the two labels by which its Services select theirs.
func (s *source) stackPods(rollout fields, version string) {
	labels := map[string]string{}
	maps.Copy(labels, s.document.GetLabels())
	maps.Copy(labels, take[map[string]string](s, stackSpec+".podTemplate.metadata.labels"))
	delete(labels, "stackset")
	delete(labels, "stack-version")
	labels[nameLabel] = cmp.Or(labels[nameLabel], s.document.GetName())
	labels[v1alpha1.VersionLabel] = version

	rollout.put("spec.selector.matchLabels", map[string]string{nameLabel: labels[nameLabel]})
	rollout.put("spec.template.metadata.labels", labels)
	s.move(stackSpec+".podTemplate.metadata", rollout, "spec.template.metadata", "annotations")
	s.move(stackSpec+".podTemplate", rollout, "spec.template", "spec")
}

// stackAnnotations turns the settings that a StackSet keeps in annotations into fields.
func (s *source) stackAnnotations(rollout fields) {
	annotations := userAnnotations(s.document)
	if text, ok := annotations[stackSetResetDelay]; ok && rollout.spec()["autoscaler"] != nil {
		delay, err := time.ParseDuration(text)
		if err != nil {
			s.fail("metadata.annotations."+stackSetResetDelay, err)
		}
		rollout.put("spec.autoscaler.prescaling.resetDelaySeconds", int(delay.Seconds()))
	}
	if id := annotations[stackSetController]; strings.TrimSpace(id) != "" {
		s.note("metadata.annotations."+stackSetController, "not carried over; %s chooses among Ballast's controllers", v1alpha1.ControllerAnnotation)
	}
	for _, key := range []string{stackSetController, stackSetPrescale, stackSetResetDelay} {
		delete(annotations, key) // prescaling is on by default
	}
	metadata, _ := rollout["metadata"].(fields)
	if delete(metadata, "annotations"); len(annotations) > 0 {
		rollout.put("metadata.annotations", annotations)
	}
}
