package model

import (
	"reflect"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/ballast-rollouts/ballast/core/kinds"
	"github.com/ballast-rollouts/ballast/core/names"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic"
)

// served is the router's table: what it read at its last poll.
type served struct {
	weights traffic.Split // by hash
	// endpoints has the pods of each weighted Service that exists.
	endpoints map[string][]string
	split     traffic.Split // by Service
}

// split returns the weights by Service that a router would read now, from wherever the spec has them written.
func (c *Cluster) split() traffic.Split {
	rollout := c.Rollout()
	switch blueGreen := rollout.Spec.Strategy.BlueGreen; {
	case c.Plan() != nil:
		return c.Plan().Split()
	case rollout.Spec.ExternalIngress != nil:
		split := traffic.Split{}
		for _, revision := range rollout.Status.Traffic {
			if revision.Weight > 0 {
				split[revision.ServiceName] = traffic.FromPercent(revision.Weight)
			}
		}
		return split
	case blueGreen != nil && rollout.Spec.Ingress == nil && rollout.Spec.RouteGroup == nil && c.hashBehind(blueGreen.ActiveService) != "":
		return traffic.Split{blueGreen.ActiveService: traffic.Full}
	}
	return nil
}

// hashBehind returns the revision that a Service or subset selects.
func (c *Cluster) hashBehind(name string) string {
	if service := get[*corev1.Service](c, kinds.Service, name); service != nil {
		return service.Spec.Selector[v1alpha1.HashLabel]
	}
	if plan := c.Plan(); plan != nil {
		for _, backend := range plan.Backends {
			if backend.Service == name {
				return backend.Hash
			}
		}
	}
	if hash, own := strings.CutPrefix(name, names.LabelValue(c.Rollout().Name)+"-"); own {
		return hash
	}
	return ""
}

// Weights returns the weights by hash that a router would read now.
func (c *Cluster) Weights() traffic.Split {
	weights := traffic.Split{}
	for service, weight := range c.split() {
		weights[c.hashBehind(service)] += weight
	}
	return weights
}

func (c *Cluster) pollRouter() {
	table := served{split: c.split(), weights: c.Weights(), endpoints: map[string][]string{}}
	for service := range table.split {
		if c.Get(kinds.Service, service) != nil {
			table.endpoints[service] = c.endpoints(service)
		}
	}
	if !reflect.DeepEqual(table, c.served) {
		c.served = table
		c.serial++
	}
	if c.awaited != nil && c.verdict == nil && reflect.DeepEqual(c.Plan(), c.awaited) {
		c.verdict = c.awaited
		c.serial++
	}
}
