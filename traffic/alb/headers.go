package alb

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/utils/ptr"

	"github.com/ballast-rollouts/ballast/traffic"
	"github.com/ballast-rollouts/ballast/traffic/internal/borrowed"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

// maxValues is how many values the conditions of one rule may compare, its host and path included.
const maxValues = 5

// condition is an item of an annotation conditions.NAME. Those of the user's stay as they are, whatever they test.
type condition = borrowed.Fields

// writeHeaderRoutes puts a copy of each split path before it for each route. The controller orders paths by their type and
// length, and leaves equal ones in their order, so a copy takes only requests that its path would have got.
func (r router) writeHeaderRoutes(object *networkingv1.Ingress, routes []traffic.ManagedRoute) error {
	prefix := borrowed.RulePrefix(r.subject.Name)
	maps.DeleteFunc(object.Annotations, func(key, _ string) bool { return strings.Contains(key, "."+prefix) })

	var backends []string
	values := 0
	for _, route := range routes {
		if route.Header == nil {
			return errors.New("an ALB cannot mirror")
		}
		backend := prefix + borrowed.Digest(route.Name())
		conditions, err := r.annotateRoute(object.Annotations, backend, route)
		if err != nil {
			return err
		}
		backends, values = append(backends, backend), max(values, valuesIn(conditions))
	}

	for _, rule := range object.Spec.Rules {
		if rule.HTTP == nil {
			continue
		}
		var paths []networkingv1.HTTPIngressPath
		for _, path := range rule.HTTP.Paths {
			if r.isSplit(path) && len(backends) > 0 {
				// A rule that AWS refuses would stop every change of the load balancer, also those for others.
				if needed := values + valuesOf(rule.Host, path); needed > maxValues {
					return fmt.Errorf("a header route for %s%s would compare %d values, and a rule has room for %d: test fewer headers", rule.Host, path.Path, needed, maxValues)
				}
				for _, backend := range backends {
					paths = append(paths, borrowed.Redirected(path, backend))
				}
			}
			if !strings.HasPrefix(borrowed.BackendOf(path).Name, prefix) {
				paths = append(paths, path)
			}
		}
		rule.HTTP.Paths = paths
	}
	object.Spec.Rules = slices.DeleteFunc(object.Spec.Rules, func(rule networkingv1.IngressRule) bool { return rule.HTTP != nil && len(rule.HTTP.Paths) == 0 })
	return nil
}

// annotateRoute gives a route's backend its action, and the conditions and transforms of the split. It returns all its conditions.
func (r router) annotateRoute(annotations map[string]string, backend string, route traffic.ManagedRoute) (conditions []condition, _ error) {
	if text, set := annotations[r.key("conditions", r.root)]; set {
		if err := json.Unmarshal([]byte(text), &conditions); err != nil {
			return nil, fmt.Errorf("annotation %s is damaged (%w): correct it", r.key("conditions", r.root), err)
		}
	}
	for _, match := range route.Header.Match {
		conditions = append(conditions, condition{
			"field": "http-header", "httpHeaderConfig": borrowed.Fields{"httpHeaderName": match.HeaderName, "values": []any{pattern(match.HeaderValue)}},
		})
	}
	group, err := r.targetGroup(route.To.Service, 100)
	annotations[r.key("actions", backend)], annotations[r.key("conditions", backend)] = k8s.JSON(r.forward(group)), k8s.JSON(conditions)
	if transforms, set := annotations[r.key("transforms", r.root)]; set {
		annotations[r.key("transforms", backend)] = transforms
	}
	return conditions, err
}

// pattern is the load balancer's way to say an exact value or a prefix.
func pattern(test traffic.StringMatch) string {
	if test.Prefix != "" {
		return test.Prefix + "*"
	}
	return test.Exact
}

// valuesIn counts the values and regexValues of conditions. Each has them in an object that is named after its field.
func valuesIn(conditions []condition) (count int) {
	for _, c := range conditions {
		for key := range c {
			for _, value := range borrowed.Child(c, key) {
				list, _ := value.([]any)
				count += len(list)
			}
		}
	}
	return count
}

// valuesOf counts those that a host and a path become. The prefix /a is two, /a and /a/*.
func valuesOf(host string, path networkingv1.HTTPIngressPath) (count int) {
	for _, compared := range []bool{host != "", path.Path != "", ptr.Deref(path.PathType, "") == networkingv1.PathTypePrefix && path.Path != "/"} {
		if compared {
			count++
		}
	}
	return count
}
