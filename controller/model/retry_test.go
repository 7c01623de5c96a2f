package model

import (
	"regexp"
	"strings"

	appsv1 "k8s.io/api/apps/v1"

	"github.com/ballast-rollouts/ballast/core/names"
	"github.com/ballast-rollouts/ballast/traffic/ingress"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
	"github.com/ballast-rollouts/ballast/traffic/routegroup"
)

// These read the routes for retried reads from the objects' text.
var (
	entryTo   = regexp.MustCompile(`loopbackIfStatus\(404, "(/\.ballast/\w+)/try"\)`)
	retryFrom = regexp.MustCompile(`"retry", "\w+", "([\w-]+)", "([\w-]+)"\)`)
	readsTo   = regexp.MustCompile(`"(?:header-)?(?:rest|read|retry)", "\w+", "([\w-]+)"`)
)

// retryText is the objects of a kind that are about retried reads.
func (c *Cluster) retryText(kind *k8s.Kind) string {
	var text strings.Builder
	for _, object := range all[k8s.Object](c, kind) {
		if kind == routegroup.Kind || object.GetName() != "shop" {
			text.WriteString(strings.ReplaceAll(k8s.JSON(object), `\"`, `"`))
		}
	}
	return text.String()
}

// checkRetry looks at the routes after each write, since Skipper may poll between any two.
func (p *promises) checkRetry(kind *k8s.Kind, before, after k8s.Object) {
	if p.everRetried = p.everRetried || (p.seen != nil && p.seen.Rollout.Spec.Guard != nil && p.seen.Rollout.Spec.Guard.RetryOnStable); !p.everRetried {
		return
	}
	if set, ok := after.(*appsv1.ReplicaSet); ok && before != nil && *set.Spec.Replicas == 0 && *before.(*appsv1.ReplicaSet).Spec.Replicas > 0 && p.replicas > 0 {
		for _, found := range readsTo.FindAllStringSubmatch(p.c.retryText(ingress.Kind)+p.c.retryText(routegroup.Kind), -1) {
			require(found[1] != set.Name, "P2: %s loses its last pod while reads are sent to it", set.Name)
		}
	}
	if kind != ingress.Kind && kind != routegroup.Kind {
		return
	}
	text := p.c.retryText(kind)
	for _, found := range entryTo.FindAllStringSubmatch(text, -1) {
		for _, step := range []string{"try", "ask", "serve", "retry"} {
			require(strings.Contains(text, `Path("`+found[1]+"/"+step+`")`), "P3: reads enter %s, which has no route %q", found[1], step)
		}
	}
	if after != nil && after.GetName() == "shop" && p.c.Routes().object == p.c.Get(kind, "shop") {
		p.checkReadsAreCovered(text)
	}
}

// checkReadsAreCovered follows a write of the weights.
func (p *promises) checkReadsAreCovered(text string) {
	guard, status, weights := p.seen.Rollout.Spec.Guard, p.decided, p.c.Weights()
	if guard == nil || !guard.RetryOnStable || status == nil || p.excused() || p.replicas == 0 ||
		status.StableRS == status.CurrentPodHash || weights[status.StableRS] == 0 || weights[status.CurrentPodHash] == 0 {
		return
	}
	for _, found := range retryFrom.FindAllStringSubmatch(text, -1) {
		if names.HashOf(found[1]) == status.StableRS && names.HashOf(found[2]) == status.CurrentPodHash {
			return
		}
	}
	require(false, "P3: %s has weight, and stable does not answer for its errors", status.CurrentPodHash)
}
