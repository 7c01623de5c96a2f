package analysis

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

// Subject is the release that a run examines.
type Subject struct {
	Rollout                *v1alpha1.Rollout
	StableHash, LatestHash string
	// Experiment holds what each {{templates.KEY}} stands for, by KEY.
	Experiment map[string]string
}

// Bind gives each argument its value, except those that read a Secret.
func (s Subject) Bind(args []v1alpha1.Argument) error {
	for i, arg := range args {
		if secretOf(arg) != nil {
			continue
		}
		value, err := s.valueOf(arg)
		if err != nil {
			return fmt.Errorf("argument %q: %w", arg.Name, err)
		}
		args[i] = v1alpha1.Argument{Name: arg.Name, Value: &value}
	}
	return nil
}

func (s Subject) valueOf(arg v1alpha1.Argument) (string, error) {
	switch from := arg.ValueFrom; {
	case arg.Value != nil:
		return expand(*arg.Value, templatesPlaceholder, func(key, _ string) (string, error) {
			if value, ok := s.Experiment[key]; ok {
				return value, nil
			}
			return "", fmt.Errorf("{{templates.%s}} is unknown: in an experiment, follow the name of one of its templates with podTemplateHash, replicaset.name or, if revisions have Services, service.name", key)
		})
	case from == nil:
		return "", errors.New("it has no value: set one in the Rollout's args or in the template")
	case from.FieldRef != nil:
		return fieldValue(s.Rollout, from.FieldRef.FieldPath)
	case from.PodTemplateHashValue == v1alpha1.StableHash:
		return s.StableHash, nil
	case from.PodTemplateHashValue == v1alpha1.LatestHash:
		return s.LatestHash, nil
	default:
		return "", errors.New("its valueFrom names no known source: set secretKeyRef, fieldRef, or podTemplateHashValue to Stable or Latest")
	}
}

func secretOf(arg v1alpha1.Argument) *v1alpha1.SecretKeyRef {
	if arg.ValueFrom == nil {
		return nil
	}
	return arg.ValueFrom.SecretKeyRef
}

// pathSegment matches .name, ['name'], ["name"] or [0] at the start of a path.
var pathSegment = regexp.MustCompile(`^(?:\.([^.\[\]]+)|\['([^']+)'\]|\["([^"]+)"\]|\[([0-9]+)\])`)

func fieldValue(rollout *v1alpha1.Rollout, path string) (string, error) {
	object, err := runtime.DefaultUnstructuredConverter.ToUnstructured(rollout)
	if err != nil {
		return "", err
	}
	var value any = object
	for rest := "." + path; rest != ""; {
		match := pathSegment.FindStringSubmatch(rest)
		if match == nil {
			return "", fmt.Errorf("fieldPath %q is malformed: write it like metadata.labels['team']", path)
		}
		value, rest = member(value, strings.Join(match[1:], "")), rest[len(match[0]):]
	}
	switch value.(type) {
	case nil:
		return "", fmt.Errorf("the Rollout has no %s: set it, or correct fieldPath", path)
	case map[string]any, []any:
		return "", fmt.Errorf("%s is a list or an object: give fieldPath a single value", path)
	}
	return fmt.Sprint(value), nil
}

func member(parent any, key string) any {
	switch parent := parent.(type) {
	case map[string]any:
		return parent[key]
	case []any:
		if i, err := strconv.Atoi(key); err == nil && i >= 0 && i < len(parent) {
			return parent[i]
		}
	}
	return nil
}

var (
	argsPlaceholder      = regexp.MustCompile(`\{\{ *args\.([^\s{}"\\]+) *\}\}`)
	templatesPlaceholder = regexp.MustCompile(`\{\{ *templates\.([^\s{}"\\]+) *\}\}`)
)

const maxExpandedBytes = 256 << 10

// expand replaces placeholders in one pass, so that a value is never read for placeholders itself.
// lookup also gets the text before the placeholder.
func expand(text string, placeholder *regexp.Regexp, lookup func(name, before string) (string, error)) (string, error) {
	var out strings.Builder
	done := 0
	for _, at := range placeholder.FindAllStringSubmatchIndex(text, -1) {
		value, err := lookup(text[at[2]:at[3]], text[:at[0]])
		if err != nil {
			return "", err
		}
		out.WriteString(text[done:at[0]])
		out.WriteString(value)
		done = at[1]
		if out.Len() > maxExpandedBytes {
			return "", errors.New("with its arguments filled in, it is larger than the limit of 256 KiB")
		}
	}
	return out.String() + text[done:], nil
}

// fill returns a copy of a metric with its arguments filled in, wherever it has text.
func fill(metric v1alpha1.Metric, lookup func(name string) (string, error)) (v1alpha1.Metric, error) {
	encoded, err := json.Marshal(metric)
	if err != nil {
		return metric, err
	}
	text, err := expand(string(encoded), argsPlaceholder, func(name, _ string) (string, error) {
		value, err := lookup(name)
		quoted, _ := json.Marshal(value) // a string always encodes
		return string(quoted[1 : len(quoted)-1]), err
	})
	if err != nil {
		return metric, err
	}
	var filled v1alpha1.Metric
	if err := json.Unmarshal([]byte(text), &filled); err != nil {
		return metric, err
	}
	filled.Name = metric.Name
	if web := metric.Provider.Web; web != nil {
		filled.Provider.Web.URL, err = expand(web.URL, argsPlaceholder, func(name, before string) (string, error) {
			value, err := lookup(name)
			if isParameterValue(before) {
				value = url.QueryEscape(value)
			}
			return value, err
		})
	}
	return filled, err
}

// uses reports whether any of the metrics has a placeholder for an argument.
func uses(metrics []v1alpha1.Metric, name string) bool {
	encoded, _ := json.Marshal(metrics) // they came from JSON
	return slices.ContainsFunc(argsPlaceholder.FindAllSubmatch(encoded, -1), func(match [][]byte) bool { return string(match[1]) == name })
}

// nearPlaceholder also matches {{NAME}}, {{arg.NAME}} and {{.Args.NAME}}.
var nearPlaceholder = regexp.MustCompile(`\{\{ *(?i:\.?args?\.)?([^\s{}"\\]+) *\}\}`)

// checkSpelling refuses an argument's name in a placeholder that would be sent as text. Such a query finds nothing, which
// a condition like default(result, 0) < 5 passes. A Job's command may well hold templates of its own.
func checkSpelling(metric v1alpha1.Metric, args []v1alpha1.Argument) error {
	metric.Provider.Job = nil
	encoded, _ := json.Marshal(metric) // it came from JSON
	for _, match := range nearPlaceholder.FindAllStringSubmatch(string(encoded), -1) {
		if !argsPlaceholder.MatchString(match[0]) && slices.ContainsFunc(args, func(a v1alpha1.Argument) bool { return a.Name == match[1] }) {
			return fmt.Errorf("%s is not filled in: write {{args.%s}}", match[0], match[1])
		}
	}
	return nil
}

// isParameterValue reports whether the start of a URL ends inside the value of a query parameter.
func isParameterValue(start string) bool {
	_, query, _ := strings.Cut(start, "?")
	return strings.Contains(query[strings.LastIndex(query, "&")+1:], "=")
}
