package manifest

import (
	"bytes"
	"fmt"

	"go.yaml.in/yaml/v3"
)

// survey goes through a file's YAML before Kubernetes' decoder does, which expands every alias, and keeps the last of two
// equal keys in silence: of two files that were joined without --- the first would be lost. Its strict form refuses merge keys
// that are overridden, which are sound.
func survey(text []byte) error {
	s := surveyor{anchors: map[*yaml.Node]*extent{}}
	var total extent
	for decoder := yaml.NewDecoder(bytes.NewReader(text)); ; {
		var document yaml.Node
		if decoder.Decode(&document) != nil {
			return nil // the end, or something for Kubernetes' decoder to judge
		}
		size, err := s.measure(document.Content[0])
		if err != nil {
			return err
		}
		if err := total.addDocument(size); err != nil {
			return fmt.Errorf("line %d: %w", document.Line, err)
		}
	}
}

type surveyor struct {
	// anchors lacks those that are still being measured.
	anchors map[*yaml.Node]*extent
}

func (s surveyor) measure(node *yaml.Node) (extent, error) {
	if node.Kind == yaml.AliasNode {
		if size := s.anchors[node.Alias]; size != nil {
			return *size, nil
		}
		return extent{}, fmt.Errorf("line %d: the alias *%s is inside its own anchor", node.Line, node.Value)
	}
	size, seen := extent{values: 1, bytes: len(node.Value)}, map[string]bool{}
	if node.Kind == yaml.MappingNode {
		size.maps = 1
	}
	for i, child := range node.Content {
		inner, err := s.measure(child)
		if err != nil {
			return size, err
		}
		if node.Kind == yaml.MappingNode && i%2 == 0 {
			if seen[child.Value] && child.Tag != "!!merge" {
				return size, fmt.Errorf("line %d: %q is set twice: remove one, or put --- between two objects", child.Line, child.Value)
			}
			seen[child.Value] = true
			inner.values-- // a key and its value count as one
		}
		size.addInner(inner)
		if err := size.check(); err != nil {
			return size, fmt.Errorf("line %d: %w", child.Line, err)
		}
	}
	if node.Anchor != "" {
		s.anchors[node] = new(size)
	}
	return size, nil
}
