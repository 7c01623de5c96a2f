package gatewayapi

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/ballast-rollouts/ballast/traffic"
	"github.com/ballast-rollouts/ballast/traffic/internal/borrowed"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

// httpRoute is an HTTPRoute, taken apart into what the Rollout added and the rest.
type httpRoute struct {
	rules []borrowed.Fields
	// others has the indexes of those that other Rollouts have added.
	others []int
	// place is where among them the managed rules go: first, but behind other Rollouts', or each would
	// keep moving its own ahead.
	place        int
	added        map[string]borrowed.Fields // by digest
	rulePrefix   string
	destinations borrowed.Destinations
	// percentDropped is the outcome of an earlier trial.
	percentDropped bool
}

func (r router) parse(object *unstructured.Unstructured) (httpRoute, error) {
	ledger, err := borrowed.ReadLedger(object, r.subject.Name)
	if err != nil {
		return httpRoute{}, err
	}
	route := httpRoute{
		percentDropped: ledger.PercentDropped,
		added:          map[string]borrowed.Fields{},
		rulePrefix:     borrowed.RulePrefix(r.subject.Name),
		destinations: borrowed.Destinations{
			Fixed: r.subject.Services, Added: ledger.Services, DefaultWeight: 1, Name: r.serviceName, Retarget: r.retarget,
		},
	}
	managed := borrowed.RulesOfAll(object)
	for i, rule := range borrowed.List(borrowed.Child(object.Object, "spec"), "rules") {
		digest := digestOf(rule)
		if strings.HasPrefix(borrowed.Text(rule, "name"), route.rulePrefix) || slices.Contains(ledger.Rules, digest) {
			route.added[digest] = rule
			continue
		}
		if slices.Contains(managed, digest) {
			route.others = append(route.others, len(route.rules))
			if route.place == i {
				route.place++
			}
		}
		route.rules = append(route.rules, rule)
	}
	if !slices.ContainsFunc(route.rules, route.isSplit) {
		return httpRoute{}, fmt.Errorf("no rule has both %s and %s in its backendRefs: add them", r.subject.Services[0], r.subject.Services[1])
	}
	return route, nil
}

func (h httpRoute) isSplit(rule borrowed.Fields) bool {
	return h.destinations.HasBoth(backendRefs(rule))
}

func (h httpRoute) setWeights(plan traffic.Plan) error {
	for i, rule := range h.rules {
		if h.isSplit(rule) {
			refs, err := h.destinations.Write(backendRefs(rule), plan)
			if err != nil {
				return fmt.Errorf("your rule %d: %w", i+1, err)
			}
			borrowed.SetList(rule, "backendRefs", refs)
		}
	}
	return nil
}

// wouldBegin reports whether a plan sends the first requests past the stable name, which keeps some.
// An abort only takes them back, and a failover leaves stable none.
func (h httpRoute) wouldBegin(plan traffic.Plan, routes []traffic.ManagedRoute) bool {
	begun := len(h.added) > 0 || slices.ContainsFunc(h.rules, func(rule borrowed.Fields) bool {
		return h.isSplit(rule) && h.destinations.Read(backendRefs(rule))[plan.Stable.Service] != traffic.Full
	})
	return !begun && plan.Stable.Weight > 0 && (plan.Stable.Weight < traffic.Full || len(routes) > 0)
}

// mark names managed rules and returns their digests. The name finds a rule that someone has edited, and
// the digest one whose name was pruned, as by the standard CRDs before v1.4. A partial mirror has a second
// digest, for when its percent was pruned too.
func (h httpRoute) mark(rules []borrowed.Fields) []string {
	digests := make([]string, len(rules))
	for i, rule := range rules {
		digests[i] = digestOf(rule)
		if existing, ok := h.added[digests[i]]; !ok {
			rule["name"] = h.rulePrefix + digests[i]
		} else if name, named := existing["name"]; named {
			rule["name"] = name
		}
		if hasPercent(rule) {
			digests = append(digests, digestOf(withoutPercent(rule)))
		}
	}
	return digests
}

// digestOf leaves out the weights, which in a copy of another Rollout's rule are that one's to change.
func digestOf(rule borrowed.Fields) string {
	rule = borrowed.Copy(rule)
	delete(rule, "name")
	for _, ref := range backendRefs(rule) {
		delete(ref, "weight")
	}
	return borrowed.Digest(k8s.JSON(rule))
}

func backendRefs(rule borrowed.Fields) []borrowed.Fields {
	return borrowed.List(rule, "backendRefs")
}

func (r router) serviceName(ref borrowed.Fields) string {
	if borrowed.Text(ref, "group") != "" ||
		cmp.Or(borrowed.Text(ref, "kind"), "Service") != "Service" ||
		cmp.Or(borrowed.Text(ref, "namespace"), r.subject.Namespace) != r.subject.Namespace {
		return ""
	}
	return borrowed.Text(ref, "name")
}

func (r router) retarget(ref borrowed.Fields, service string) (err error) {
	port, _ := borrowed.Number(ref, "port")
	ref["name"] = service
	ref["port"], err = borrowed.RevisionPort(r.subject, port)
	return err
}
