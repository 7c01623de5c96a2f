package main

import (
	"slices"
	"strings"
)

// controller-gen writes stricter schemas for Kubernetes' types than Kubernetes has. These functions make a Rollout
// accept what a Deployment does.

const maxQuantityLength = 64

// acceptQuantity allows a decimal such as cpu: 0.5. A CRD has no type for "number or string", so the field gets none.
func acceptQuantity(s *schema) {
	if !strings.Contains(s.Pattern, "[KMGTPE]i") {
		return
	}
	s.XIntOrString, s.AnyOf, s.XPreserveUnknownFields = false, nil, new(true)
	// No number or string is within these bounds, and they do not apply to anything else. So only those two pass.
	s.Not = &schema{Minimum: new(1.0), Maximum: new(0.0), MinLength: new(int64(1)), MaxLength: new(int64(0))}
	// Kubernetes' own pattern allows 1e-999999999, which its parser, rounding digit by digit, takes hours to read.
	s.Pattern = `^[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$`
	s.MaxLength = new(int64(maxQuantityLength))
}

// repeatableLists are those of a pod in which Kubernetes lets a key stand twice, as charts do to override an env name.
var repeatableLists = []string{"env", "ports", "imagePullSecrets", "hostAliases"}

// acceptPodTemplate changes a schema if it is that of a pod template.
func acceptPodTemplate(template *schema) {
	if _, isPod := template.Properties["spec"].Properties["containers"]; !isPod {
		return
	}
	walk(template, func(s *schema) {
		for _, name := range repeatableLists {
			if list, ok := s.Properties[name]; ok {
				list.XListType, list.XListMapKeys = new("atomic"), nil
				s.Properties[name] = list
			}
		}
		if slices.Equal(s.Required, []string{"name", "value"}) { // a probe's header may be empty
			s.Required = []string{"name"}
		}
		if metadata, ok := s.Properties["metadata"]; ok && metadata.Properties != nil {
			metadata.Properties["creationTimestamp"] = schema{Type: "string", Format: "date-time"} // kubectl prints it as null
			metadata.Properties["generateName"] = schema{Type: "string"}
		}
	})
}
