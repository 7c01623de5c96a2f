// Package check holds the validation that routers share. It refuses what the API server would, what
// no request could match, and what Skipper would drop without telling anyone.
package check

import (
	"maps"
	"net/netip"
	"regexp/syntax"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	metavalidation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/ballast-rollouts/ballast/traffic"
	"github.com/ballast-rollouts/ballast/traffic/internal/layout"
	"github.com/ballast-rollouts/ballast/traffic/internal/owned"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

// maxSpecBytes keeps the settings, which also go into an annotation, within the API server's 256 KiB.
const maxSpecBytes = 100 << 10

// Invalid returns one error for each problem.
func Invalid(path *field.Path, value any, problems ...string) field.ErrorList {
	var errs field.ErrorList
	for _, problem := range problems {
		errs = append(errs, field.Invalid(path, value, problem))
	}
	return errs
}

// Forbidden refuses each of some fields for the same reason.
func Forbidden[T any](fields []k8s.Field[T], reason string) (errs field.ErrorList) {
	for _, f := range fields {
		errs = append(errs, field.Forbidden(f.Path, reason))
	}
	return errs
}

// Names checks fields that name objects of one kind in the Rollout's namespace, each only once.
func Names(names ...k8s.Field[string]) (errs field.ErrorList) {
	seen := map[string]bool{}
	for _, name := range names {
		if len(validation.IsDNS1123Subdomain(name.Value)) > 0 {
			errs = append(errs, field.Invalid(name.Path, name.Value, "must be the name of an object in the Rollout's namespace, such as shop"))
		} else if seen[name.Value] {
			errs = append(errs, field.Duplicate(name.Path, name.Value))
		}
		seen[name.Value] = true
	}
	return errs
}

// Size checks the length of a router's settings in JSON.
func Size[Spec traffic.IngressSpec | traffic.RouteGroupSpec](path *field.Path, spec *Spec) field.ErrorList {
	if len(k8s.JSON(spec)) > maxSpecBytes {
		return field.ErrorList{field.TooLong(path, "", maxSpecBytes)}
	}
	return nil
}

// Hosts checks a list of host names.
func Hosts(path *field.Path, hosts []string) field.ErrorList {
	if len(hosts) == 0 {
		return field.ErrorList{field.Required(path, "list the hosts that the application serves")}
	}
	var errs field.ErrorList
	for i, host := range hosts {
		_, notAddress := netip.ParseAddr(host)
		switch {
		case strings.Contains(host, "*"):
			errs = append(errs, field.Invalid(path.Index(i), host, "Skipper serves no wildcard hosts: list each host"))
		case notAddress == nil:
			errs = append(errs, field.Invalid(path.Index(i), host, "must be a DNS name, not an IP address"))
		case len(validation.IsDNS1123Subdomain(host)) > 0:
			errs = append(errs, field.Invalid(path.Index(i), host, "must be a DNS name in lower case, without scheme, port or path, such as shop.example.org"))
		case slices.Contains(hosts[:i], host):
			errs = append(errs, field.Duplicate(path.Index(i), host))
		}
	}
	return errs
}

// Metadata checks labels and annotations, and refuses the annotations that Ballast writes.
func Metadata(path *field.Path, metadata traffic.Metadata, reserved ...string) field.ErrorList {
	errs := metavalidation.ValidateLabels(metadata.Labels, path.Child("labels"))
	errs = append(errs, apivalidation.ValidateAnnotations(metadata.Annotations, path.Child("annotations"))...)
	// Those two follow map order, and a status message must not change from pass to pass.
	slices.SortFunc(errs, func(a, b *field.Error) int { return strings.Compare(a.Error(), b.Error()) })

	for _, key := range slices.Compact(append([]string{owned.SpecAnnotation, owned.SyncedAnnotation, owned.PlacesAnnotation, owned.CanaryAnnotation}, reserved...)) {
		if _, set := metadata.Annotations[key]; set {
			errs = append(errs, field.Forbidden(path.Child("annotations").Key(key), "Ballast writes this annotation: remove it"))
		}
	}
	if _, set := metadata.Labels[traffic.TrialLabel]; set {
		errs = append(errs, field.Forbidden(path.Child("labels").Key(traffic.TrialLabel), "Ballast marks its trial objects with this label: remove it"))
	}
	if protocol, set := metadata.Annotations[traffic.ProtocolAnnotation]; set && !slices.Contains(protocols, protocol) {
		errs = append(errs, field.NotSupported(path.Child("annotations").Key(traffic.ProtocolAnnotation), protocol, protocols))
	}
	return errs
}

var protocols = []string{"http", "https", "fastcgi", "h2c"}

// Algorithm checks the name of a load-balancing algorithm, if there is one.
func Algorithm(path *field.Path, name string) field.ErrorList {
	algorithms := append([]string{"roundRobin", "random", "consistentHash", "powerOfRandomNChoices"}, newerAlgorithms...)
	if name != "" && !slices.Contains(algorithms, name) {
		return field.ErrorList{field.NotSupported(path, name, algorithms)}
	}
	return nil
}

// Regexp checks a regular expression.
func Regexp(path *field.Path, expression string) field.ErrorList {
	if _, err := syntax.Parse(expression, syntax.Perl); err != nil {
		return Invalid(path, expression, "must be an RE2 expression: "+err.Error())
	}
	return nil
}

// Needs checks the header and mirror routes of the steps.
func Needs(needs traffic.Needs) field.ErrorList {
	var errs field.ErrorList
	for _, need := range needs.Headers {
		for i, match := range need.Value.Match {
			path := need.Path.Child("match").Index(i)
			errs = append(errs, headerName(path.Child("headerName"), match.HeaderName)...)
			errs = append(errs, stringMatch(path.Child("headerValue"), match.HeaderValue)...)
		}
	}
	for _, need := range needs.Mirrors {
		if p := need.Value.Percentage; p != nil && (*p < 0 || *p > 100) {
			errs = append(errs, field.Invalid(need.Path.Child("percentage"), *p, validation.InclusiveRangeError(0, 100)))
		}
		for i, match := range need.Value.Match {
			errs = append(errs, requestMatch(need.Path.Child("match").Index(i), match)...)
		}
	}
	return errs
}

func requestMatch(path *field.Path, match traffic.RequestMatch) field.ErrorList {
	var errs field.ErrorList
	if method := match.Method; method != nil {
		errs = stringMatch(path.Child("method"), *method)
		if len(errs) == 0 && len(layout.Methods(*method)) == 0 {
			errs = Invalid(path.Child("method"), method.Exact+method.Prefix+method.Regex,
				"must fit at least one of "+strings.Join(layout.KnownMethods, ", "))
		}
	}
	if match.Path != nil {
		errs = append(errs, stringMatch(path.Child("path"), *match.Path)...)
		if text := match.Path.Exact + match.Path.Prefix; text != "" && text[0] != '/' {
			errs = append(errs, field.Invalid(path.Child("path"), text, "must begin with /"))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(match.Headers)) {
		errs = append(errs, headerName(path.Child("headers").Key(name), name)...)
		errs = append(errs, stringMatch(path.Child("headers").Key(name), match.Headers[name])...)
	}
	return errs
}

func headerName(path *field.Path, name string) field.ErrorList {
	switch {
	case !httpguts.ValidHeaderFieldName(name):
		return Invalid(path, name, "must be a header name, such as X-Canary")
	case strings.EqualFold(name, "Host"):
		return Invalid(path, name, "a route is chosen by its hosts, not by the Host header: test another header")
	}
	return nil
}

func stringMatch(path *field.Path, match traffic.StringMatch) field.ErrorList {
	set := slices.DeleteFunc([]string{match.Exact, match.Prefix, match.Regex}, func(text string) bool { return text == "" })
	switch {
	case len(set) != 1:
		return field.ErrorList{field.Required(path, "set exactly one of exact, prefix and regex, to a text that is not empty")}
	case match.Regex != "":
		return Regexp(path.Child("regex"), match.Regex)
	case !httpguts.ValidHeaderFieldValue(set[0]):
		return Invalid(path, set[0], "no request can match a line break or control character: remove it")
	}
	return nil
}
