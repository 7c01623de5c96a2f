package alb

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"

	"github.com/ballast-rollouts/ballast/traffic"
	"github.com/ballast-rollouts/ballast/traffic/internal/borrowed"
)

// The load balancer's limits for one action.
const (
	maxTargetGroups = 5
	maxWeight       = 999
	// finest is 0.1%, as in 999 to 1.
	finest traffic.Weight = 10
)

// action is the value of an annotation actions.NAME.
type action struct {
	Type          string `json:"type"`
	ForwardConfig struct {
		TargetGroups []targetGroup          `json:"targetGroups"`
		Stickiness   *traffic.ALBStickiness `json:"targetGroupStickinessConfig,omitempty"`
	} `json:"forwardConfig"`
}

type targetGroup struct {
	ServiceName string             `json:"serviceName"`
	ServicePort intstr.IntOrString `json:"servicePort"`
	Weight      *int32             `json:"weight"`
}

func (r router) forward(groups ...targetGroup) action {
	a := action{Type: "forward"}
	a.ForwardConfig.TargetGroups = groups
	if sticky := r.spec.StickinessConfig; sticky != nil && sticky.Enabled {
		a.ForwardConfig.Stickiness = sticky
	}
	return a
}

// targetGroup leads to one of the two fixed names, or to a revision's own Service.
func (r router) targetGroup(service string, weight int32) (targetGroup, error) {
	port, err := int64(r.spec.ServicePort), error(nil)
	if !slices.Contains(r.subject.Services[:], service) {
		port, err = borrowed.RevisionPort(r.subject, port)
	}
	return targetGroup{service, intstr.FromInt(int(port)), &weight}, err
}

// splitAction lists a fixed name also at weight 0, which keeps its target group, and has its pods registered before they get requests.
func (r router) splitAction(plan traffic.Plan) (action, error) {
	services, weights := append(r.subject.Services[:], borrowed.Additional(plan)...), weightsFor(plan.Split())
	if len(services) > maxTargetGroups {
		return action{}, fmt.Errorf("an ALB splits between at most %d Services, and %d are needed: abort the release", maxTargetGroups, len(services))
	}
	var groups []targetGroup
	for _, service := range services {
		group, err := r.targetGroup(service, weights[service])
		if err != nil {
			return action{}, err
		}
		groups = append(groups, group)
	}
	return r.forward(groups...), nil
}

// weightsFor gives percentages if those are whole, and else the nearest tenths, of which no Service gets none.
// 33.33% and 66.67%, as while pods start, become 333 and 667.
func weightsFor(split traffic.Split) map[string]int32 {
	unit := traffic.FromPercent(1)
	if slices.ContainsFunc(slices.Collect(maps.Values(split)), func(weight traffic.Weight) bool { return weight%unit != 0 }) {
		unit = finest
	}
	weights := map[string]int32{}
	for service, weight := range split {
		weights[service] = int32(min(max(1, (weight+unit/2)/unit), maxWeight))
	}
	return weights
}

// readWeights returns the positive weights of an action by Service, or none if there is no action. It refuses
// one that Ballast's would wrongly replace, such as a maintenance page.
func readWeights(text string) (map[string]int32, error) {
	if text == "" {
		return nil, nil
	}
	var a action
	if err := json.Unmarshal([]byte(text), &a); err != nil {
		return nil, fmt.Errorf("is damaged (%w)", err)
	}
	if a.Type != "forward" || len(a.ForwardConfig.TargetGroups) == 0 {
		return nil, errors.New("does not forward to Services")
	}
	weights := map[string]int32{}
	for _, group := range a.ForwardConfig.TargetGroups {
		if weight := ptr.Deref(group.Weight, 1); weight > 0 { // a single one needs none
			weights[group.ServiceName] += weight
		}
	}
	if weights[""] > 0 {
		return nil, errors.New("gives weight to a target group that is no Service")
	}
	return weights, nil
}
