package main

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/yaml"

	"github.com/ballast-rollouts/ballast/controller/manifests"
)

var optionalKinds = []string{"configmap", "secret", "pcs"}

// An object is written as YAML with markers, which then become Helm's expressions.
var (
	optionalValue = regexp.MustCompile(`(?m)^( *)(\w+): OPTIONAL_([\w.]+)$`)
	expressions   = strings.NewReplacer(
		"namespace: "+manifests.Namespace, "namespace: {{ quote .Release.Namespace }}",
		manifests.Namespace, "{{ .Release.Namespace }}",
		"VALUE_args", `{{ include "ballast.args" . }}`,
		"VALUE_image", `{{ required "set image: none is published, so build the Dockerfile and push it" .Values.image | quote }}`,
		"VALUE_replicas", "{{ .Values.replicas }}",
	)
)

const valuesFile = `# %s

# The controller's image, built from the Dockerfile. It is required.
image: ""
# Further flags of the controller, such as --skipper-service=kube-system/skipper-ingress.
flags: []
# The kinds that configurationResources may have. Each also grants its rights.
support: {configmap: false, secret: false, pcs: false}
# The controller serves the release's namespace alone, and has rights only there.
singleNamespace: false
# The CRDs and cluster roles that all controllers share. Only one release in a cluster may have them.
shared: true

imagePullSecrets: []
nodeSelector: {}
podAnnotations: {}
priorityClassName: ""
tolerations: []
replicas: %d
%s`

// writeChart writes the objects that `ballast install` applies, each under the condition that it has there.
func writeChart(to folder) error {
	var text strings.Builder
	fmt.Fprintf(&text, "{{- /* %s */}}\n", generatedBy)
	errs := []error{writeChartCRDs(to), writeValues(to)}
	for _, scope := range []struct{ opening, namespace string }{{"{{- if .Values.singleNamespace }}\n", manifests.Namespace}, {"{{- else }}\n", ""}} {
		text.WriteString(scope.opening)
		objects, err := manifests.Controller(manifests.Options{Namespace: scope.namespace, Support: optionalKinds})
		errs = append(errs, err)
		for _, object := range objects {
			if object.GetKind() != "Namespace" { // Helm makes it
				template, err := templateOf(object, scope.namespace != "")
				errs = append(errs, err)
				text.WriteString(template)
			}
		}
		template, err := dashboardTemplate(scope.namespace)
		errs = append(errs, err)
		text.WriteString(template)
	}
	text.WriteString("{{- end }}\n")
	return errors.Join(append(errs, to.write("chart/templates/controller.yaml", []byte(text.String())))...)
}

func templateOf(object *unstructured.Unstructured, singleNamespace bool) (string, error) {
	if object.GetKind() == "Deployment" {
		if err := markValues(object); err != nil {
			return "", err
		}
	}
	content, err := yaml.Marshal(object)
	text := "---\n" + withExpressions(string(content))
	switch name := strings.TrimPrefix(object.GetName(), "ballast-"); {
	case slices.Contains(optionalKinds, name):
		text = fmt.Sprintf("{{- if .Values.support.%s }}\n%s{{- end }}\n", name, text)
	case object.GetKind() == "ClusterRole" && (singleNamespace || name != "ballast"):
		text = fmt.Sprintf("{{- if .Values.shared }}\n%s{{- end }}\n", text)
	}
	return text, err
}

func withExpressions(marked string) string {
	return optionalValue.ReplaceAllString(expressions.Replace(marked), "$1{{- with .Values.$3 }}\n$1$2: {{ toJson . }}\n$1{{- end }}")
}

func markValues(deployment *unstructured.Unstructured) error {
	return errors.Join(
		markPod(deployment, map[string]string{"args": "VALUE_args", "resources": "OPTIONAL_resources"}),
		mark(deployment, map[string]any{"spec.replicas": "VALUE_replicas", "spec.template.metadata.annotations": "OPTIONAL_podAnnotations"}))
}

// markPod marks what the controller and the dashboard share, and some fields of the container.
func markPod(deployment *unstructured.Unstructured, fields map[string]string) error {
	containers, _, err := unstructured.NestedSlice(deployment.Object, "spec", "template", "spec", "containers")
	if err != nil {
		return err
	}
	container := containers[0].(map[string]any)
	container["image"] = "VALUE_image"
	for field, marker := range fields {
		container[field] = marker
	}
	return mark(deployment, map[string]any{
		"spec.template.spec.containers":        containers,
		"spec.template.spec.imagePullSecrets":  "OPTIONAL_imagePullSecrets",
		"spec.template.spec.nodeSelector":      "OPTIONAL_nodeSelector",
		"spec.template.spec.priorityClassName": "OPTIONAL_priorityClassName",
		"spec.template.spec.tolerations":       "OPTIONAL_tolerations",
	})
}

func mark(object *unstructured.Unstructured, markers map[string]any) error {
	var errs []error
	for path, marker := range markers {
		errs = append(errs, unstructured.SetNestedField(object.Object, marker, strings.Split(path, ".")...))
	}
	return errors.Join(errs...)
}

// writeValues takes the defaults from the Deployment.
func writeValues(to folder) error {
	objects, err := manifests.Controller(manifests.Options{})
	if err != nil {
		return err
	}
	var deployment appsv1.Deployment
	object := objects[slices.IndexFunc(objects, func(o *unstructured.Unstructured) bool { return o.GetKind() == "Deployment" })]
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, &deployment); err != nil {
		return err
	}
	resources, err := yaml.Marshal(map[string]any{"resources": deployment.Spec.Template.Spec.Containers[0].Resources})
	if err != nil {
		return err
	}
	return to.write("chart/values.yaml", fmt.Appendf(nil, valuesFile+dashboardValues, generatedBy, *deployment.Spec.Replicas, resources))
}

// writeChartCRDs avoids the folder crds, which Helm never upgrades. An uninstall must keep them: with a CRD go all its Rollouts' pods.
func writeChartCRDs(to folder) error {
	crds, err := manifests.CRDs()
	for _, crd := range crds {
		err = errors.Join(err,
			unstructured.SetNestedField(crd.Object, "keep", "metadata", "annotations", "helm.sh/resource-policy"),
			to.writeYAML("chart/definitions/"+crd.GetName()+".yaml", crd))
	}
	return err
}
