package borrowed

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/ballast-rollouts/ballast/traffic"
	"github.com/ballast-rollouts/ballast/traffic/internal/check"
)

// ErrDisjoint says that no request passes two tests.
var ErrDisjoint = errors.New("no request can pass all the tests")

// Both returns one test that stands for two, for APIs that take one test per header or path. The zero
// value passes anything.
func Both(a, b traffic.StringMatch) (traffic.StringMatch, error) {
	var anything traffic.StringMatch
	switch {
	case a == b || b == anything:
		return a, nil
	case a == anything:
		return b, nil
	case a.Exact != "":
		return a, passes(a.Exact, b)
	case b.Exact != "":
		return b, passes(b.Exact, a)
	case a.Regex != "" || b.Regex != "":
		return anything, fmt.Errorf("the tests %q and %q cannot be joined, as one is a regex: make one of them exact", a.Prefix+a.Regex, b.Prefix+b.Regex)
	case len(a.Prefix) > len(b.Prefix):
		return a, passes(a.Prefix, b)
	}
	return b, passes(b.Prefix, a)
}

func passes(text string, test traffic.StringMatch) error {
	passed := text == test.Exact || test.Prefix != "" && strings.HasPrefix(text, test.Prefix)
	if test.Regex != "" {
		var err error
		if passed, err = regexp.MatchString("^(?:"+test.Regex+")$", text); err != nil {
			return err
		}
	}
	if !passed {
		return ErrDisjoint
	}
	return nil
}

// Matches returns the kinds of request that a managed route takes. A mirror of 0% takes none.
func Matches(route traffic.ManagedRoute) []traffic.RequestMatch {
	if route.Mirror != nil {
		if Percentage(route.Mirror) == 0 {
			return nil
		}
		return route.Mirror.Match
	}
	headers := map[string]traffic.StringMatch{}
	for _, match := range route.Header.Match {
		headers[match.HeaderName] = match.HeaderValue
	}
	return []traffic.RequestMatch{{Headers: headers}}
}

// HeadersFirst orders routes as Skipper does: a mirror, which keeps the split, must not hide a header route.
func HeadersFirst(routes []traffic.ManagedRoute) (headers, mirrors []traffic.ManagedRoute) {
	for _, route := range routes {
		if route.Header != nil {
			headers = append(headers, route)
		} else {
			mirrors = append(mirrors, route)
		}
	}
	return headers, mirrors
}

// Percentage returns how much a route mirrors.
func Percentage(mirror *traffic.MirrorRoute) int64 {
	return int64(ptr.Deref(mirror.Percentage, 100))
}

// ValidateNeeds is for APIs that have managed routes with one test per header, and no stickiness.
func ValidateNeeds(needs traffic.Needs, router string) field.ErrorList {
	errs := append(needs.RefuseStickiness(), check.Needs(needs)...)
	for _, need := range needs.Headers {
		seen := map[string]bool{}
		for i, match := range need.Value.Match {
			name := strings.ToLower(match.HeaderName)
			if seen[name] {
				errs = append(errs, field.Invalid(need.Path.Child("match").Index(i).Child("headerName"), match.HeaderName,
					router+" takes one test per header: join them in a regex"))
			}
			seen[name] = true
		}
	}
	return errs
}
