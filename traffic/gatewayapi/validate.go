package gatewayapi

import (
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/ballast-rollouts/ballast/traffic"
	"github.com/ballast-rollouts/ballast/traffic/internal/borrowed"
	"github.com/ballast-rollouts/ballast/traffic/internal/check"
	"github.com/ballast-rollouts/ballast/traffic/internal/layout"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

func (r router) Validate(path *field.Path, needs traffic.Needs) field.ErrorList {
	errs := borrowed.ValidateNeeds(needs, "Gateway API")
	if len(r.refs()) == 0 {
		errs = append(errs, field.Required(path.Child("httpRoute"), "name an HTTPRoute; other kinds of route need a plugin"))
	}
	if namespace := r.spec.Namespace; namespace != "" && r.subject.Namespace != "" && namespace != r.subject.Namespace {
		errs = append(errs, field.Invalid(path.Child("namespace"), namespace, "the routes must be in the Rollout's namespace"))
	}
	var takesHeaders, takesMirrors bool
	var names []k8s.Field[string]
	for i, ref := range r.refs() {
		name := k8s.Field[string]{Value: ref.Name, Path: path.Child("httpRoute")}
		if i < len(r.spec.HTTPRoutes) {
			name.Path = path.Child("httpRoutes").Index(i).Child("name")
		}
		names = append(names, name)
		takesHeaders = takesHeaders || ref.UseHeaderRoutes
		takesMirrors = takesMirrors || ref.UseMirrorRoutes
	}
	errs = append(errs, check.Names(names...)...)

	if !takesHeaders {
		errs = append(errs, check.Forbidden(needs.Headers, "no HTTPRoute takes header routes: set useHeaderRoutes in gatewayAPI.httpRoutes")...)
	}
	if !takesMirrors {
		errs = append(errs, check.Forbidden(needs.Mirrors, "no HTTPRoute takes mirrors: set useMirrorRoutes in gatewayAPI.httpRoutes "+
			"if your gateway implements the RequestMirror filter (one that does not, such as Traefik, fails the matching requests)")...)
	}
	for _, need := range needs.Mirrors {
		for i, match := range need.Value.Match {
			errs = append(errs, validateMatch(need.Path.Child("match").Index(i), match)...)
		}
	}
	return errs
}

func validateMatch(path *field.Path, match traffic.RequestMatch) field.ErrorList {
	var errs field.ErrorList
	if method := match.Method; method != nil && !slices.Contains(layout.KnownMethods, method.Exact) {
		errs = append(errs, field.NotSupported(path.Child("method", "exact"), method.Exact, layout.KnownMethods))
	}
	if test := match.Path; test != nil && test.Regex != "" {
		errs = append(errs, field.Forbidden(path.Child("path", "regex"), "Gateway API does not say how a regex ranks against your paths: use exact or prefix"))
	}
	return errs
}
