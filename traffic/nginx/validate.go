package nginx

import (
	"maps"
	"slices"
	"strings"

	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/ballast-rollouts/ballast/traffic"
	"github.com/ballast-rollouts/ballast/traffic/internal/borrowed"
	"github.com/ballast-rollouts/ballast/traffic/internal/check"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

func (r router) Validate(path *field.Path, needs traffic.Needs) field.ErrorList {
	errs := append(r.ingresses.Validate(path), borrowed.ValidatePrefix(path, r.spec.AnnotationPrefix)...)
	for _, name := range r.ingresses.Fields(path) {
		if len(r.canaryName(name.Value)) > validation.DNS1123SubdomainMaxLength {
			errs = append(errs, field.Invalid(name.Path, name.Value, "the name of its canary Ingress, ROLLOUT-INGRESS-canary, would have more than 253 characters: use a shorter one"))
		}
	}
	if len(errs) == 0 { // or every key would be blamed for the prefix
		byHeader := len(needs.Headers) > 0
		errs = append(r.validateAnnotations(path.Child("additionalIngressAnnotations"), r.spec.AdditionalIngressAnnotations, r.prefixed, byHeader),
			r.validateAnnotations(path.Child("canaryIngressAnnotations"), r.spec.CanaryIngressAnnotations, func(key string) string { return key }, byHeader)...)
	}

	if needs.Stickiness != nil {
		errs = append(errs, field.Forbidden(needs.Stickiness, "it is for Skipper: remove it, and give your Ingress the annotation "+r.key("affinity")))
	}
	if needs.PingPong != nil {
		errs = append(errs, field.Forbidden(needs.PingPong, "with nginx your Ingress always leads to the stable Service: use stableService and canaryService"))
	}
	for _, weight := range slices.Concat(needs.Experiments...) {
		errs = append(errs, field.Forbidden(weight, "nginx has one canary for a path, and so none for an experiment: remove the weight, or use another router"))
	}
	errs = append(errs, check.Forbidden(needs.Mirrors, "a canary Ingress cannot mirror: remove the step, or use another router")...)
	return append(errs, validateHeaders(needs.Headers)...)
}

func (r router) validateAnnotations(path *field.Path, annotations map[string]string, wholeKey func(string) string, byHeader bool) (errs field.ErrorList) {
	for _, key := range slices.Sorted(maps.Keys(annotations)) {
		switch whole := wholeKey(key); {
		case whole == r.key(enabledKey) || whole == r.key(weightKey) || whole == r.key(totalKey) || strings.HasPrefix(whole, k8s.OwnPrefix):
			errs = append(errs, field.Forbidden(path.Key(key), "Ballast writes this annotation: remove it"))
		case byHeader && strings.HasPrefix(whole, r.key(headerKey)):
			errs = append(errs, field.Forbidden(path.Key(key), "nginx tests one header, and setHeaderRoute needs that: remove this or the step"))
		case whole != key && strings.Contains(key, "/"):
			errs = append(errs, field.Invalid(path.Key(key), key, "it has a prefix of its own: move it to canaryIngressAnnotations"))
		default:
			errs = append(errs, apivalidation.ValidateAnnotations(map[string]string{whole: annotations[key]}, path.Key(key))...)
		}
	}
	return errs
}

// What ingress-nginx admits beside letters and digits. It refuses or ignores an annotation with anything else.
const (
	nameSigns    = "-_"
	valueSigns   = "-_.~/: "
	patternSigns = `-_.~/:^$[](){}*+?|&=\`
)

// validateHeaders takes the routes in the order of their steps, since one may follow another that has been removed.
func validateHeaders(routes []k8s.Field[traffic.HeaderRoute]) field.ErrorList {
	errs, active := check.Needs(traffic.Needs{Headers: routes}), ""
	admit := func(path *field.Path, text, signs string) {
		if strings.ContainsFunc(text, func(c rune) bool {
			return (c < 'a' || c > 'z') && (c < 'A' || c > 'Z') && (c < '0' || c > '9') && !strings.ContainsRune(signs, c)
		}) {
			errs = append(errs, field.Invalid(path, text, "nginx takes only letters, digits and any of '"+signs+`' here; in a regex, write another character as in \x3b`))
		}
	}
	for _, route := range routes {
		name, match := route.Value.Name, route.Value.Match
		switch {
		case len(match) == 0:
			if name == active {
				active = ""
			}
		case active != "" && name != active:
			errs = append(errs, field.Forbidden(route.Path, "nginx has one header route at a time: remove "+active+" first, by a step without match"))
		case len(match) > 1:
			errs = append(errs, field.Forbidden(route.Path.Child("match").Index(1), "nginx tests one header: remove the others"))
		default:
			active = name
			path, signs := route.Path.Child("match").Index(0), patternSigns
			key, value := headerTest(match[0].HeaderValue)
			if key == valueKey {
				signs = valueSigns
			}
			admit(path.Child("headerName"), match[0].HeaderName, nameSigns)
			admit(path.Child("headerValue"), value, signs)
		}
	}
	return errs
}
