package command

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/dynamic"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

// template is a Rollout's pod template, and where it is kept.
type template struct {
	corev1.PodTemplateSpec
	path     string                     // JSON pointer in the object that holds it
	workload *unstructured.Unstructured // nil if that is the Rollout
}

func (c *Cluster) workloads(r *v1alpha1.Rollout) dynamic.ResourceInterface {
	group := appsv1.SchemeGroupVersion
	if r.Spec.WorkloadRef.Kind == "PodTemplate" {
		group = corev1.SchemeGroupVersion
	}
	return c.dynamic.Resource(group.WithResource(strings.ToLower(r.Spec.WorkloadRef.Kind) + "s")).Namespace(r.Namespace)
}

func (c *Cluster) template(ctx context.Context, r *v1alpha1.Rollout) (*template, error) {
	if err := readable(r); err != nil {
		return nil, err
	}
	ref := r.Spec.WorkloadRef
	if ref == nil {
		return &template{PodTemplateSpec: *r.Spec.Template, path: "/spec/template"}, nil
	}
	workload, err := c.workloads(r).Get(ctx, ref.Name, metav1.GetOptions{})
	if err != nil {
		return nil, fmt.Errorf("spec.workloadRef: %w", err)
	}
	t := &template{path: "/spec/template", workload: workload}
	if ref.Kind == "PodTemplate" {
		t.path = "/template"
	}
	fields, _, err := unstructured.NestedMap(workload.Object, strings.Split(t.path, "/")[1:]...)
	if err != nil {
		return nil, err
	}
	return t, runtime.DefaultUnstructuredConverter.FromUnstructured(fields, &t.PodTemplateSpec)
}

// editTemplate applies edits of the template and of the Rollout, in one write if it holds its own template.
func (c *Cluster) editTemplate(ctx context.Context, r *v1alpha1.Rollout, verb v1alpha1.Verb, t *template, ofTemplate, ofRollout []edit) error {
	write := func(resource dynamic.ResourceInterface, read metav1.Object, edits []edit) error {
		if len(edits) == 0 {
			return nil
		}
		err := c.editSpec(ctx, resource, read, verb, edits...)
		if err == nil {
			disown(ctx, resource, read.GetName())
		}
		return err
	}
	if t.workload == nil {
		return write(c.rollouts(r), r, append(ofTemplate, ofRollout...))
	}
	if err := write(c.rollouts(r), r, ofRollout); err != nil {
		return err
	}
	return write(c.workloads(r), t.workload, ofTemplate)
}

// SetImage sets images by container name, init containers included. The name * stands for all the others.
func (c *Cluster) SetImage(ctx context.Context, namespace, name string, images map[string]string) (string, error) {
	return c.act(ctx, namespace, name, func(r *v1alpha1.Rollout) (string, error) {
		t, err := c.template(ctx, r)
		if err != nil {
			return "", err
		}
		var edits []edit
		var names []string
		for field, containers := range map[string][]corev1.Container{"containers": t.Spec.Containers, "initContainers": t.Spec.InitContainers} {
			for i, container := range containers {
				names = append(names, container.Name)
				image, ok := images[container.Name]
				if !ok {
					image, ok = images["*"]
				}
				if ok && image != container.Image {
					edits = append(edits, edit{"add", fmt.Sprintf("%s/spec/%s/%d/image", t.path, field, i), image})
				}
			}
		}
		slices.Sort(names)
		for _, container := range slices.Sorted(maps.Keys(images)) {
			if container != "*" && !slices.Contains(names, container) {
				return "", fmt.Errorf("rollout %s has no container %q; it has %s", name, container, strings.Join(names, ", "))
			}
		}
		if len(edits) == 0 {
			return "has that image already", nil
		}
		return "has a new image" + whatHolds(r), c.editTemplate(ctx, r, v1alpha1.VerbSetImage, t, edits, nil)
	})
}

// whatHolds warns that a new template will get no requests for now.
func whatHolds(r *v1alpha1.Rollout) string {
	switch {
	case r.Spec.Paused:
		return "; it is paused until you resume it"
	case len(r.Spec.Traffic) > 0:
		return "; spec.traffic still sets its weights"
	}
	return ""
}
