package nginx

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/ballast-rollouts/ballast/traffic"
	"github.com/ballast-rollouts/ballast/traffic/internal/borrowed"
)

// The canary annotations, without their prefix.
const (
	enabledKey = "canary"
	weightKey  = "canary-weight"
	totalKey   = "canary-weight-total"
	headerKey  = "canary-by-header"
	valueKey   = "canary-by-header-value"
	patternKey = "canary-by-header-pattern"
)

func (r router) key(name string) string { return r.spec.AnnotationPrefix + "/" + name }

// prefixed returns the whole key for one of additionalIngressAnnotations.
func (r router) prefixed(key string) string {
	return r.key(strings.TrimPrefix(key, r.key("")))
}

// annotations returns the user's, and those that say a plan.
func (r router) annotations(plan traffic.Plan) (map[string]string, error) {
	if err := plan.CheckRoutes(); err != nil {
		return nil, err
	}
	if additional := borrowed.Additional(plan); len(additional) > 0 {
		return nil, fmt.Errorf("nginx splits only between %s and %s, so %s cannot keep its weight: wait until those select the revisions, or abort", r.stable, r.canary, additional[0])
	}
	annotations := map[string]string{}
	for _, key := range slices.Sorted(maps.Keys(r.spec.AdditionalIngressAnnotations)) { // two may come to the same
		annotations[r.prefixed(key)] = r.spec.AdditionalIngressAnnotations[key]
	}
	maps.Copy(annotations, r.spec.CanaryIngressAnnotations)

	weight, total := int(plan.Split()[r.canary]), int(traffic.Full)
	if weight%100 == 0 { // a percentage is also right where the total is not read
		weight, total = weight/100, 100
	}
	annotations[r.key(enabledKey)], annotations[r.key(weightKey)], annotations[r.key(totalKey)] = "true", strconv.Itoa(weight), strconv.Itoa(total)

	for i, route := range plan.Routes {
		if i > 0 || route.Header == nil || len(route.Header.Match) != 1 {
			return nil, errors.New("nginx takes no mirror, and one header route with one test")
		}
		if route.To.Service == r.canary {
			key, value := headerTest(route.Header.Match[0].HeaderValue)
			annotations[r.key(headerKey)], annotations[r.key(key)] = route.Header.Match[0].HeaderName, value
		}
	}
	return annotations, nil
}

// headerTest returns the annotation that tests a header's value.
func headerTest(test traffic.StringMatch) (key, value string) {
	switch {
	case test.Exact != "":
		return valueKey, test.Exact
	case test.Prefix != "":
		return patternKey, "^" + regexp.QuoteMeta(test.Prefix)
	}
	return patternKey, test.Regex
}
