package ingress

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/zalando/skipper/eskip"
	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/ballast-rollouts/ballast/traffic"
	"github.com/ballast-rollouts/ballast/traffic/internal/check"
	"github.com/ballast-rollouts/ballast/traffic/internal/layout"
	"github.com/ballast-rollouts/ballast/traffic/rank"
)

// PathModes are the ways in which Skipper can read a path of type ImplementationSpecific. The first is its default.
var PathModes = []string{defaultPathMode, pathRegexpMode, pathPrefixMode}

// paths returns the settings' paths in either form. There is at least one, which may be empty.
func (r *Router) paths() []networkingv1.HTTPIngressPath {
	if len(r.spec.Paths) == 0 {
		return byPathMode(r.spec.Path)
	}
	var paths []networkingv1.HTTPIngressPath
	for _, path := range r.spec.Paths {
		paths = append(paths, networkingv1.HTTPIngressPath{Path: path.Path, PathType: new(networkingv1.PathType(path.PathType))})
	}
	return paths
}

func byPathMode(path string) []networkingv1.HTTPIngressPath {
	return []networkingv1.HTTPIngressPath{{Path: path, PathType: new(networkingv1.PathTypeImplementationSpecific)}}
}

// pathMode returns the mode of an Ingress with some annotations, for Skippers whose flag says fallback.
func pathMode(annotations map[string]string, fallback string) string {
	return cmp.Or(annotations[pathModeKey], fallback, defaultPathMode)
}

// pathPredicate returns what Skipper makes of a path, which is nothing for an empty one.
func pathPredicate(path networkingv1.HTTPIngressPath, mode string) []*eskip.Predicate {
	name, text := "PathRegexp", path.Path
	switch pathType := ptr.Deref(path.PathType, ""); {
	case text == "":
		return nil
	case pathType == networkingv1.PathTypeExact:
		name = "Path"
	case pathType == networkingv1.PathTypePrefix || mode == pathPrefixMode:
		name = "PathSubtree"
	case mode == pathRegexpMode:
	case text == "/":
		text = "^/"
	default:
		text = "^(" + text + ")"
	}
	return []*eskip.Predicate{layout.Predicate(name, text)}
}

// isRegexp reports whether Skipper reads a path as a regular expression. That replaces those of the raw routes.
func isRegexp(path networkingv1.HTTPIngressPath, mode string) bool {
	predicates := pathPredicate(path, mode)
	return len(predicates) > 0 && !layout.IsPathTree(predicates[0])
}

func allRegexps(paths []networkingv1.HTTPIngressPath, mode string) bool {
	return !slices.ContainsFunc(paths, func(path networkingv1.HTTPIngressPath) bool { return !isRegexp(path, mode) })
}

// validatePaths takes the field of the settings.
func (r *Router) validatePaths(at *field.Path, annotations map[string]string) (errs field.ErrorList) {
	mode, paths := pathMode(annotations, r.options.PathMode), r.paths()
	switch {
	case len(r.spec.Paths) == 0 && r.spec.Path == "":
		return nil
	case len(r.spec.Paths) == 0:
		return validatePath(at.Child("path"), paths[0], mode)
	case r.spec.Path != "":
		return field.ErrorList{field.Forbidden(at.Child("path"), "use either path or paths: move this one into paths")}
	}
	for i, path := range paths {
		item := at.Child("paths").Index(i)
		if !slices.Contains(traffic.PathTypes, string(*path.PathType)) {
			errs = append(errs, field.NotSupported(item.Child("pathType"), *path.PathType, traffic.PathTypes))
		}
		errs = append(errs, validatePath(item.Child("path"), path, mode)...)
	}
	if len(errs) > 0 {
		return errs
	}
	errs = validateTogether(at.Child("paths"), paths, mode)
	if key := keyWithPath(annotations); key != "" && !allRegexps(paths, mode) {
		errs = append(errs, field.Forbidden(at.Child("paths"), "Skipper adds these to the Path or PathSubtree in "+key+", and drops a route with two: use PathRegexp there"))
	}
	return errs
}

func validatePath(at *field.Path, path networkingv1.HTTPIngressPath, mode string) field.ErrorList {
	has := func(part string) bool { return strings.Contains(path.Path+"/", part) }
	switch {
	case *path.PathType != networkingv1.PathTypeImplementationSpecific && (strings.Contains(path.Path, "//") || has("/./") || has("/../") || has("%2f") || has("%2F")):
		return check.Invalid(at, path.Path, "Kubernetes refuses //, %2F and the segments . and .. in a path of this type")
	case !isRegexp(path, mode):
		return check.TreePath(at, path.Path)
	case !strings.HasPrefix(path.Path, "/"):
		return check.Invalid(at, path.Path, "must begin with /")
	}
	return check.Regexp(at, path.Path)
}

// validateTogether finds the paths that cannot be in one Ingress with an earlier one.
func validateTogether(at *field.Path, paths []networkingv1.HTTPIngressPath, mode string) (errs field.ErrorList) {
	var predicates [][]*eskip.Predicate
	for _, path := range paths {
		predicates = append(predicates, pathPredicate(path, mode))
	}
	for i, tie := range rank.Ties(predicates) {
		item, path := at.Index(i).Child("path"), paths[i].Path
		if j := slices.IndexFunc(paths, func(other networkingv1.HTTPIngressPath) bool { return layout.Symbol(other.Path) == layout.Symbol(path) }); j < i {
			errs = append(errs, field.Invalid(item, path,
				fmt.Sprintf("Skipper would give it the route id of %s and serve only one of them: remove one, or use spec.routegroup", paths[j].Path)))
		} else if tie >= 0 {
			// At 80/20, a request that fits both would get two draws for the 80%, and make it 96%.
			errs = append(errs, field.Invalid(item, path,
				fmt.Sprintf("some requests fit both this and %s, which would bend their weights: remove the narrower one, or use the pathType Prefix", paths[tie].Path)))
		}
	}
	return errs
}

// keyWithPath returns an annotation that has a Path or PathSubtree predicate, or "". Validate reports what does not parse.
func keyWithPath(annotations map[string]string) string {
	if predicates, _ := eskip.ParsePredicates(annotations[predicateKey]); slices.ContainsFunc(predicates, layout.IsPathTree) {
		return predicateKey
	}
	routes, _ := parseRoutes(annotations[routesKey])
	if slices.ContainsFunc(routes, func(route *eskip.Route) bool { return slices.ContainsFunc(route.Predicates, layout.IsPathTree) }) {
		return routesKey
	}
	return ""
}
