package spec

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	metavalidation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/ballast-rollouts/ballast/core/names"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

// maxSourceBytes leaves room in the 256 KiB that a ReplicaSet may have in annotations.
const maxSourceBytes = 200 << 10

// Validate finds what is wrong with a spec that the CRD has accepted, as far as the spec alone shows it.
func Validate(rollout *v1alpha1.Rollout, options Options) field.ErrorList {
	if rollout.DecodeError != "" {
		return field.ErrorList{field.Invalid(specPath, field.OmitValueType{}, rollout.DecodeError)}
	}
	var errs field.ErrorList
	if spec := &rollout.Spec; spec.Template != nil {
		errs = ValidateTemplate(spec, spec.Template, specPath.Child("template"))
	} else if spec.WorkloadRef == nil {
		errs = append(errs, field.Required(specPath.Child("template"), "set either template or workloadRef"))
	}
	if errs = append(errs, validateSettings(rollout, options)...); len(errs) > 0 {
		return errs
	}
	return validateRouteSizes(rollout, options)
}

// validateSettings checks all but the template.
func validateSettings(rollout *v1alpha1.Rollout, options Options) field.ErrorList {
	v := &specCheck{spec: &rollout.Spec, rules: RulesOf(rollout, options)}
	v.revisionSettings()
	v.stableName(rollout.Name)
	v.configuration()
	v.follows(rollout.Name)
	v.strategySettings()
	v.routers(rollout, options)
	v.add(validateGuard(v.spec)...)
	return append(v.errs, validateAnalysis(rollout)...)
}

type specCheck struct {
	spec  *v1alpha1.RolloutSpec
	rules Rules
	needs traffic.Needs
	errs  field.ErrorList
}

func (v *specCheck) add(errs ...*field.Error) {
	v.errs = append(v.errs, errs...)
}

// forbid refuses a field, if it is set, that would do nothing.
func (v *specCheck) forbid(set bool, path *field.Path, why string) {
	if set {
		v.add(field.Forbidden(path, why))
	}
}

// ValidateTemplate checks a pod template, which stands at path, against the rest of a spec.
func ValidateTemplate(spec *v1alpha1.RolloutSpec, template *corev1.PodTemplateSpec, path *field.Path) field.ErrorList {
	errs := validateMetadata(&traffic.Metadata{Labels: template.Labels, Annotations: template.Annotations}, path.Child("metadata"))
	errs = append(errs, validateSelectors(spec, template.Labels)...)
	if len(spec.Follows) > 0 && template.Labels[v1alpha1.VersionLabel] == "" {
		errs = append(errs, field.Required(path.Child("metadata", "labels").Key(v1alpha1.VersionLabel), "spec.follows finds the leader's release by this label: add it here and there"))
	}
	if len(template.Spec.Containers) == 0 {
		errs = append(errs, field.Required(path.Child("spec", "containers"), "add a container"))
	}
	for i, container := range template.Spec.Containers {
		if strings.TrimSpace(container.Image) == "" {
			errs = append(errs, field.Required(path.Child("spec", "containers").Index(i).Child("image"), "name an image"))
		}
	}
	if size := len(k8s.JSON(template)) + len(k8s.JSON(spec.ConfigurationResources)); size > maxSourceBytes {
		errs = append(errs, field.Invalid(path, field.OmitValueType{},
			fmt.Sprintf("with configurationResources it has %d bytes, and the limit is %d: move large data to a configMapRef", size, maxSourceBytes)))
	}
	return append(errs, ValidatePorts(spec, template)...)
}

// validateSelectors checks the Rollout's and its experiments' against the labels of their pods.
func validateSelectors(spec *v1alpha1.RolloutSpec, podLabels labels.Set) field.ErrorList {
	errs := validateSelector(spec.Selector, podLabels, specPath.Child("selector"))
	for path, experiment := range Experiments(spec) {
		for i, template := range experiment.Templates {
			errs = append(errs, validateSelector(template.Selector, labels.Merge(podLabels, template.Metadata.Labels), path.Child("templates").Index(i).Child("selector"))...)
		}
	}
	return errs
}

func validateSelector(written *metav1.LabelSelector, podLabels labels.Set, path *field.Path) field.ErrorList {
	switch selector, err := metav1.LabelSelectorAsSelector(written); {
	case written == nil:
	case err != nil:
		return field.ErrorList{field.Invalid(path, field.OmitValueType{}, err.Error())}
	case selector.Empty():
		return field.ErrorList{field.Required(path, "name at least one label of the template")}
	case !selector.Matches(podLabels):
		return field.ErrorList{field.Invalid(path, selector.String(), "it does not match the template's labels: add them there, or correct the selector")}
	}
	return nil
}

func validateMetadata(metadata *traffic.Metadata, path *field.Path) field.ErrorList {
	if metadata == nil {
		return nil
	}
	errs := append(metavalidation.ValidateLabels(metadata.Labels, path.Child("labels")),
		apivalidation.ValidateAnnotations(metadata.Annotations, path.Child("annotations"))...)
	for child, set := range map[string]map[string]string{"labels": metadata.Labels, "annotations": metadata.Annotations} {
		for key := range set {
			if strings.HasPrefix(key, k8s.OwnPrefix) || key == v1alpha1.HashLabel {
				errs = append(errs, field.Forbidden(path.Child(child).Key(key), "Ballast sets this key: remove it"))
			}
		}
	}
	// Map order must not reach status, or it would be written again on every pass.
	slices.SortFunc(errs, func(a, b *field.Error) int { return strings.Compare(a.Error(), b.Error()) })
	return errs
}

func (v *specCheck) revisionSettings() {
	spec, routed := v.spec, v.rules.weighted()
	if spec.Service != nil {
		v.add(validateMetadata(&spec.Service.Metadata, specPath.Child("service", "metadata"))...)
		v.servicePorts(spec.Service.Ports)
	}
	if spec.WorkloadRef != nil {
		v.name(spec.WorkloadRef.Name, specPath.Child("workloadRef", "name"))
	}
	if spec.Autoscaler != nil {
		path := specPath.Child("autoscaler")
		// Keys may hold variables, so they are checked as some revision would get them.
		filled := AutoscalerFor(spec.Autoscaler, names.Revision{Name: "name-hash", Hash: "hash"}, 0)
		v.add(validateMetadata(&filled.Metadata, path.Child("metadata"))...)
		v.forbid(!routed, path, needsRouter+", or scale the Rollout itself with a HorizontalPodAutoscaler")
		v.forbid(routed && v.rules.CapsPods(), canaryPath.Child("maxSurge"), "autoscalers choose the number of pods: remove it, or dynamicStableScale")
	}
	if Seconds(nil, spec.MinReadySeconds) >= ProgressDeadline(spec) {
		v.add(field.Invalid(specPath.Child("minReadySeconds"), spec.MinReadySeconds, "no pod could be available in time: raise progressDeadlineSeconds above it"))
	}
	if spec.TakeOver != nil {
		v.forbid(!UsesSkipper(spec), specPath.Child("takeOver"), "it needs ingress or routegroup")
		v.forbid(spec.WorkloadRef != nil && spec.WorkloadRef.ScaleDown == v1alpha1.ScaleDownProgressively, specPath.Child("workloadRef", "scaleDown"),
			"an abort of the take-over needs all the old pods: use onsuccess")
		if ports := BackendPorts(spec); len(ports) > 1 {
			v.forbid(ports[0].Value != ports[1].Value, ports[1].Path, "takeOver leads to one port of the old pods: give both routes the same backendPort, or add one later")
		}
		for _, service := range UserServices(spec) {
			v.forbid(true, service.Path, "an abort of the take-over could not point this Service at the old pods: name it when you remove takeOver")
		}
	}
	v.forbid(spec.MinReadyPercent != nil && !routed, specPath.Child("minReadyPercent"), needsRouter)
	v.forbid(spec.Lifecycle != nil && v.rules.Routing != ByOwnServices, specPath.Child("lifecycle"), "it applies to spec.traffic, which needs ingress, routegroup or externalIngress")
	if spec.Traffic != nil && !slices.ContainsFunc(spec.Traffic, func(target v1alpha1.TrafficTarget) bool { return target.Weight > 0 }) {
		v.add(field.Invalid(specPath.Child("traffic"), field.OmitValueType{}, "give at least one revision a weight above 0, or remove traffic"))
	}
}

const needsRouter = "it needs a router: add ingress, routegroup, externalIngress or trafficRouting"

func (v *specCheck) configuration() {
	seen := map[string]bool{}
	for i, resource := range v.spec.ConfigurationResources {
		var kind, name string
		switch {
		case resource.ConfigMap != nil:
			kind, name = "configMap", resource.ConfigMap.Name
			v.configMapKeys(resource.ConfigMap.Data, configurationPath.Index(i).Child(kind, "data"))
		case resource.ConfigMapRef != nil:
			kind, name = "configMapRef", resource.ConfigMapRef.Name
		case resource.SecretRef != nil:
			kind, name = "secretRef", resource.SecretRef.Name
		case resource.PlatformCredentialsSet != nil:
			kind, name = "platformCredentialsSet", resource.PlatformCredentialsSet.Name
		default:
			v.add(field.Required(configurationPath.Index(i), "set one of configMap, configMapRef, secretRef and platformCredentialsSet"))
			continue
		}
		path := configurationPath.Index(i).Child(kind, "name")
		v.name(name, path)
		key := strings.TrimSuffix(kind, "Ref") + "/" + name
		if seen[key] {
			v.add(field.Duplicate(path, name))
		}
		seen[key] = true
	}
}

func (v *specCheck) configMapKeys(data map[string]string, path *field.Path) {
	for _, key := range slices.Sorted(maps.Keys(data)) {
		for _, problem := range validation.IsConfigMapKey(key) {
			v.add(field.Invalid(path.Key(key), key, problem))
		}
	}
}

func (v *specCheck) follows(own string) {
	for i, leader := range v.spec.Follows {
		path := specPath.Child("follows").Index(i).Child("name")
		v.name(leader.Name, path)
		v.forbid(leader.Name == own, path, "a Rollout cannot follow itself: name another")
	}
}

// name refuses what cannot be an object's name, and so cannot lead anywhere else in a URL either.
func (v *specCheck) name(name string, path *field.Path) {
	for _, problem := range validation.IsDNS1123Subdomain(name) {
		v.add(field.Invalid(path, name, problem))
	}
}

func (v *specCheck) routers(rollout *v1alpha1.Rollout, options Options) {
	if sticky := v.spec.Stickiness; sticky != nil && sticky.Enabled {
		v.needs.Stickiness = specPath.Child("stickiness")
	}
	if PingPong(v.spec) != nil {
		v.needs.PingPong = canaryPath.Child("pingPong")
	}
	routers := Routers(rollout, options)
	for _, router := range routers {
		v.add(router.Value.Validate(router.Path, v.needs)...)
	}
	_, other, _ := trafficRouter(rollout, options)
	switch {
	case other != nil && v.rules.Routing == ByOwnServices:
		v.add(field.Forbidden(other, "use one router: remove this, or ingress, routegroup and externalIngress"))
	case other != nil && v.rules.Subsets == nil && len(UserServices(v.spec)) < 2:
		v.add(field.Required(canaryPath.Child("stableService"), "this router splits between two Services: set stableService and canaryService, or pingPong"))
	case other == nil && len(routers) == 0:
		const why = "it needs a router that Ballast writes to: add ingress, routegroup or trafficRouting"
		v.forbid(v.needs.Stickiness != nil, v.needs.Stickiness, why)
		for _, route := range v.needs.Headers {
			v.forbid(true, route.Path, why)
		}
		for _, route := range v.needs.Mirrors {
			v.forbid(true, route.Path, why)
		}
	}
}
