package alb

import (
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/ballast-rollouts/ballast/traffic"
	"github.com/ballast-rollouts/ballast/traffic/internal/borrowed"
	"github.com/ballast-rollouts/ballast/traffic/internal/check"
)

// The load balancer's limits for a test of a header.
const (
	maxNameLength  = 40
	maxValueLength = 128
)

func (r router) Validate(path *field.Path, needs traffic.Needs) field.ErrorList {
	errs := append(r.ingresses.Validate(path), borrowed.ValidatePrefix(path, r.spec.AnnotationPrefix)...)
	switch root := path.Child("rootService"); {
	case needs.PingPong != nil && r.spec.RootService == "":
		errs = append(errs, field.Required(root, "with pingPong no Service is always the stable one: name the backend of your Ingress's paths"))
	case r.root != "" && len(validation.IsQualifiedName("actions."+r.root))+len(validation.IsDNS1123Label(r.root)) > 0:
		errs = append(errs, field.Invalid(root, r.root, "it becomes part of an annotation's key: use a name like a Service's, of at most 55 characters"))
	}

	if needs.Stickiness != nil {
		errs = append(errs, field.Forbidden(needs.Stickiness, "it is for Skipper: use "+path.Child("stickinessConfig").String()))
	}
	for _, need := range needs.Weights {
		if need.Value%finest != 0 {
			errs = append(errs, field.Invalid(need.Path, need.Value.String(), "an ALB's weights go up to 999: use a multiple of 0.1%"))
		}
	}
	for _, weights := range needs.Experiments {
		if room := maxTargetGroups - len(r.subject.Services); len(weights) > room {
			errs = append(errs, field.Forbidden(weights[room], fmt.Sprintf("an ALB splits between at most %d Services: give weight to at most %d templates", maxTargetGroups, room)))
		}
	}
	errs = append(errs, check.Forbidden(needs.Mirrors, "an ALB cannot mirror: remove the step, or use another router")...)
	errs = append(errs, check.Needs(traffic.Needs{Headers: needs.Headers})...)
	for _, need := range needs.Headers {
		errs = append(errs, validateMatch(need.Path.Child("match"), need.Value.Match)...)
	}
	return errs
}

func validateMatch(path *field.Path, matches []traffic.HeaderMatch) (errs field.ErrorList) {
	if len(matches) > maxValues {
		return field.ErrorList{field.Forbidden(path.Index(maxValues), fmt.Sprintf("an ALB's rule compares at most %d values, with its host and path: test fewer headers", maxValues))}
	}
	seen := map[string]bool{}
	for i, match := range matches {
		name, test := path.Index(i).Child("headerName"), path.Index(i).Child("headerValue")
		switch text := match.HeaderValue.Exact + match.HeaderValue.Prefix; {
		case seen[strings.ToLower(match.HeaderName)]:
			errs = append(errs, field.Invalid(name, match.HeaderName, "a request must pass all the tests of a route: give each value a route of its own"))
		case len(match.HeaderName) > maxNameLength:
			errs = append(errs, field.TooLong(name, "", maxNameLength))
		case match.HeaderValue.Regex != "":
			errs = append(errs, field.Forbidden(test.Child("regex"), "for an ALB, use exact or prefix"))
		case strings.ContainsAny(text, "*?"):
			errs = append(errs, field.Invalid(test, text, "an ALB would take * and ? for wildcards: use a prefix that ends before them"))
		case len(pattern(match.HeaderValue)) > maxValueLength:
			errs = append(errs, field.TooLong(test, "", maxValueLength))
		}
		seen[strings.ToLower(match.HeaderName)] = true
	}
	return errs
}
