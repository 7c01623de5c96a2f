package analysis

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"k8s.io/client-go/util/jsonpath"
)

func checkJSONPath(text string) error {
	if text == "" {
		return nil
	}
	parsed, err := jsonpath.Parse("jsonPath", text)
	if err != nil {
		return fmt.Errorf("jsonPath: %w", err)
	}
	// Text outside braces would be a constant, whatever the reply.
	if parts := parsed.Root.Nodes; len(parts) != 1 || parts[0].Type() != jsonpath.NodeList {
		return errors.New("jsonPath needs one pair of braces around it, as in {$.data.rate}")
	}
	if multiplies(parsed.Root) {
		return errors.New("jsonPath supports no .., [a,b] or range: give the full path, or pick the parent and read it in the condition")
	}
	return nil
}

// multiplies reports whether a path can match a value more than once. A few such steps make any reply
// outgrow the memory, and the library cannot be stopped.
func multiplies(node jsonpath.Node) bool {
	switch node := node.(type) {
	case *jsonpath.ListNode:
		return slices.ContainsFunc(node.Nodes, multiplies)
	case *jsonpath.FilterNode:
		return multiplies(node.Left) || multiplies(node.Right)
	case *jsonpath.RecursiveNode, *jsonpath.UnionNode, *jsonpath.IdentifierNode:
		return true
	}
	return false
}

// Pick applies a jsonPath to a reply. It returns nil for no match, the value for one, and a list for several.
func Pick(text string, document any) (any, error) {
	path := jsonpath.New("jsonPath").AllowMissingKeys(true)
	if err := cmp.Or(checkJSONPath(text), path.Parse(text)); err != nil || document == nil {
		return nil, err
	}
	groups, err := path.FindResults(document)
	if err != nil {
		return nil, fmt.Errorf("jsonPath: %w", err)
	}
	var matches []any
	for _, group := range groups {
		for _, match := range group {
			matches = append(matches, match.Interface())
		}
	}
	switch len(matches) {
	case 0:
		return nil, nil
	case 1:
		return matches[0], nil
	}
	return matches, nil
}
