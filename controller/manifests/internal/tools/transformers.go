package main

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/kube-openapi/pkg/validation/spec"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

// transformers is kustomize's format for the fields that its transformers change.
type transformers struct {
	NameReference     []nameReference `json:"nameReference"`
	NamePrefix        []fieldSpec     `json:"namePrefix"`
	NameSuffix        []fieldSpec     `json:"nameSuffix"`
	CommonLabels      []fieldSpec     `json:"commonLabels"`
	TemplateLabels    []fieldSpec     `json:"templateLabels"`
	CommonAnnotations []fieldSpec     `json:"commonAnnotations"`
	Replicas          []fieldSpec     `json:"replicas"`
}

type nameReference struct {
	Group      string      `json:"group,omitempty"`
	Version    string      `json:"version,omitempty"`
	Kind       string      `json:"kind"`
	FieldSpecs []fieldSpec `json:"fieldSpecs"`
}

type fieldSpec struct {
	Group  string `json:"group,omitempty"`
	Kind   string `json:"kind"`
	Path   string `json:"path"`
	Create bool   `json:"create,omitempty"`
}

// references says by which ends of a path a field names an object of some kind. Images need no entry: kustomize finds those of any container.
var references = []struct{ group, version, kind, ends string }{
	{"", "v1", "ConfigMap", "configMapRef/name configMapKeyRef/name volumes/configMap/name sources/configMap/name"},
	{"", "v1", "Secret", "secretRef/name secretKeyRef/name secretName imagePullSecrets/name sources/secret/name"},
	{"", "v1", "Service", "serviceName stableService canaryService activeService previewService pingService pongService rootService"},
	{"", "v1", "ServiceAccount", "serviceAccountName"},
	{"", "v1", "PersistentVolumeClaim", "persistentVolumeClaim/claimName"},
	{"", "v1", "PodTemplate", "workloadRef/name"},
	{"apps", "", "Deployment", "workloadRef/name"},
	{"apps", "", "ReplicaSet", "workloadRef/name"},
	{"scheduling.k8s.io", "v1", "PriorityClass", "priorityClassName"},
	{"networking.k8s.io", "v1", "IngressClass", "ingressClassName"},
	{"networking.k8s.io", "v1", "Ingress", "stableIngress stableIngresses alb/ingress alb/ingresses"},
	{"gateway.networking.k8s.io", "", "HTTPRoute", "httpRoute httpRoutes/name"},
	{"networking.istio.io", "", "VirtualService", "virtualService/name virtualServices/name"},
	{"networking.istio.io", "", "DestinationRule", "destinationRule/name"},
	{"split.smi-spec.io", "", "TrafficSplit", "trafficSplitName"},
	{v1alpha1.GroupVersion.Group, "", "AnalysisTemplate", "templateName"},
	{v1alpha1.GroupVersion.Group, "", "ClusterAnalysisTemplate", "templateName"},
}

// writeTransformers finds the fields in the CRDs, so a new one of a known shape is followed too.
func writeTransformers(to folder, crds []definition) (err error) {
	find := func(ends string) (found []fieldSpec) {
		for _, end := range strings.Fields(ends) {
			before := len(found)
			for _, crd := range crds {
				for _, path := range pathsOf(crd.schema().Properties["spec"], "spec") {
					if kind := crd.kind(); strings.HasSuffix("/"+path, "/"+end) && kind.Kind != "AnalysisRun" {
						found = append(found, fieldSpec{Group: kind.Group, Kind: kind.Kind, Path: path})
					}
				}
			}
			if len(found) == before {
				err = errors.Join(err, fmt.Errorf("no field ends in %s", end))
			}
		}
		return found
	}
	ofRollout := func(paths ...string) (specs []fieldSpec) {
		for _, path := range paths {
			specs = append(specs, fieldSpec{Group: v1alpha1.GroupVersion.Group, Kind: "Rollout", Path: path, Create: true})
		}
		return specs
	}
	// kustomize does not create a field that is marked [], so a Rollout with a workloadRef gets no template.
	const podLabels, podAnnotations, selector = "spec/template[]/metadata/labels", "spec/template[]/metadata/annotations", "spec/selector[]/matchLabels"
	config := transformers{
		NamePrefix: find("stableName"), NameSuffix: find("stableName"), Replicas: ofRollout("spec/replicas"),
		TemplateLabels: ofRollout(podLabels), CommonAnnotations: ofRollout(podAnnotations), CommonLabels: ofRollout(podLabels, selector),
		NameReference: []nameReference{{Group: v1alpha1.GroupVersion.Group, Kind: "Rollout", FieldSpecs: append(find("follows/name"), fieldSpec{Kind: "HorizontalPodAutoscaler", Path: "spec/scaleTargetRef/name"})}},
	}
	for _, term := range find("requiredDuringSchedulingIgnoredDuringExecution/labelSelector/matchLabels podAffinityTerm/labelSelector/matchLabels topologySpreadConstraints/labelSelector/matchLabels") {
		if term.Kind == "Rollout" {
			config.CommonLabels = append(config.CommonLabels, term)
		}
	}
	for _, r := range references {
		config.NameReference = append(config.NameReference, nameReference{r.group, r.version, r.kind, find(r.ends)})
	}
	return errors.Join(err, to.writeYAML("kustomize/transformers.yaml", config))
}

// pathsOf lists the fields in a schema that have none of their own, in order.
func pathsOf(s spec.Schema, path string) (paths []string) {
	if s.Items != nil {
		return pathsOf(*s.Items.Schema, path)
	}
	if len(s.Properties) == 0 {
		return []string{path}
	}
	for _, name := range slices.Sorted(maps.Keys(s.Properties)) {
		paths = append(paths, pathsOf(s.Properties[name], path+"/"+name)...)
	}
	return paths
}
