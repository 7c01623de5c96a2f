package convert

import (
	"fmt"
	"maps"
	"regexp"
	"slices"

	"k8s.io/utils/ptr"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic"
)

var fullSize = v1alpha1.CanaryStep{SetCanaryScale: &v1alpha1.SetCanaryScale{Weight: ptr.To(100.0)}}

// trial returns the steps that run the new revision without weight, as Flagger's blue/green and A/B tests do.
func (a *flaggerAnalysis) trial() []v1alpha1.CanaryStep {
	if !a.of.routed {
		for _, name := range []string{"match", "mirror", "mirrorWeight"} {
			delete(a.rest, name)
		}
		a.weaken("iterations", "without a router no new pod runs during them, so they test nothing; %s and setCanaryScale to its steps", addARouter)
		return nil
	}
	steps := []v1alpha1.CanaryStep{fullSize}
	if a.of.byNginx {
		steps = append(steps, a.nginxMatch()...)
	}
	for i, match := range a.items("match") {
		delete(match.rest, "name")
		headers := take[map[string]headerTest](match, "headers")
		if len(match.rest) > 0 || len(headers) == 0 {
			// Leaving out one of its conditions would send more requests to the new revision than were meant.
			match.lose("a header route tests only headers, so these requests will not try the new revision")
			continue
		}
		route := &traffic.HeaderRoute{Name: fmt.Sprint("match-", i+1)}
		for _, name := range slices.Sorted(maps.Keys(headers)) {
			route.Match = append(route.Match, traffic.HeaderMatch{HeaderName: name, HeaderValue: headers[name].inSkipper(name, a.of.provider)})
		}
		steps = append(steps, v1alpha1.CanaryStep{SetHeaderRoute: route})
	}
	return append(steps, a.mirror()...)
}

type headerTest struct {
	traffic.StringMatch
	Suffix string `json:"suffix"`
}

// inSkipper keeps the meaning that a test has for the Canary's provider. Skipper's expressions match anywhere, as only nginx's do.
func (t headerTest) inSkipper(header, provider string) traffic.StringMatch {
	switch {
	case t.Suffix != "":
		return traffic.StringMatch{Regex: regexp.QuoteMeta(t.Suffix) + "$"}
	case provider == "nginx" && header == "cookie" && t.Exact != "": // there it is a cookie's name
		return traffic.StringMatch{Regex: "(^|; ?)" + regexp.QuoteMeta(t.Exact) + "=always(;|$)"}
	case provider != "nginx" && t.Regex != "":
		return traffic.StringMatch{Regex: "^(?:" + t.Regex + ")$"}
	}
	return t.StringMatch
}

const mirrorRoute = "mirror"

func (a *flaggerAnalysis) mirror() []v1alpha1.CanaryStep {
	if a.of.byNginx {
		a.drop("mirror", "Flagger does not mirror with nginx either")
	}
	percent := take[int32](a.source, "mirrorWeight")
	if !take[bool](a.source, "mirror") {
		return nil
	}
	route := &traffic.MirrorRoute{Name: mirrorRoute, Match: []traffic.RequestMatch{{Path: &traffic.StringMatch{Prefix: "/"}}}}
	if percent > 0 { // to Flagger 0 is all
		route.Percentage = &percent
	}
	return []v1alpha1.CanaryStep{{SetMirrorRoute: route}}
}

// mirrorFirst is the interval of mirrored requests that Flagger puts before the first weight.
func (a *flaggerAnalysis) mirrorFirst() []v1alpha1.CanaryStep {
	mirror := a.mirror()
	if mirror == nil {
		return nil
	} else if !a.of.routed {
		a.weaken("mirror", "without a router nothing is mirrored before the first weight; %s", addARouter)
		return nil
	}
	return []v1alpha1.CanaryStep{
		fullSize, mirror[0], a.hold(1),
		{SetMirrorRoute: &traffic.MirrorRoute{Name: mirrorRoute}}, {SetCanaryScale: &v1alpha1.SetCanaryScale{MatchTrafficWeight: true}},
	}
}
