package manifest

import (
	"bytes"

	"go.yaml.in/yaml/v3"
)

// firstRepeatedKey returns a key that its mapping already has, or nil. Kubernetes' decoder keeps the last value in
// silence, so of two files that were joined without --- the first would be lost. Its strict form refuses merge keys
// that are overridden, which are sound.
func firstRepeatedKey(text []byte) *yaml.Node {
	for decoder := yaml.NewDecoder(bytes.NewReader(text)); ; {
		var document yaml.Node
		if decoder.Decode(&document) != nil {
			return nil // the end, or something for Kubernetes' decoder to judge
		}
		if key := repeatedKey(&document); key != nil {
			return key
		}
	}
}

func repeatedKey(node *yaml.Node) *yaml.Node {
	seen := map[string]bool{}
	for i, child := range node.Content {
		if node.Kind == yaml.MappingNode && i%2 == 0 && child.Tag != "!!merge" {
			if seen[child.Value] {
				return child
			}
			seen[child.Value] = true
		}
		if key := repeatedKey(child); key != nil {
			return key
		}
	}
	return nil
}
