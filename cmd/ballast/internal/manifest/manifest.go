// Package manifest reads Kubernetes objects from files, for the verbs that need no cluster.
package manifest

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/yaml"
)

// Document is one object of a file.
type Document struct {
	File string
	unstructured.Unstructured
}

// String names the document in a message.
func (d *Document) String() string {
	return fmt.Sprintf("%s: %s %s", d.File, d.GetKind(), cmp.Or(d.GetName(), "without a name"))
}

// Is reports whether the document has this API group and one of these kinds.
func (d *Document) Is(group string, kinds ...string) bool {
	is := d.GroupVersionKind()
	return is.Group == group && slices.Contains(kinds, is.Kind)
}

// Read returns the objects in a stream of YAML or JSON documents, with each List replaced by its items.
func Read(file string, in io.Reader) ([]*Document, error) {
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(in, unicode.BOMOverride(encoding.UTF8Validator)), maxBytes+1))
	switch {
	case errors.Is(err, encoding.ErrInvalidUTF8):
		return nil, fmt.Errorf("%s: line %d is not UTF-8: save the file in that encoding", file, bytes.Count(text, []byte("\n"))+1)
	case err != nil:
		return nil, err
	case len(text) > maxBytes:
		return nil, fmt.Errorf("%s is larger than %d MiB: split it", file, maxBytes>>20)
	}

	// To YAML a lone CR is a line break, but the decoder would miss a --- after one, and all that follows.
	text = []byte(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(text)))

	if err = checkSeparators(text); err == nil {
		err = survey(text)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}

	var documents []*Document
	var total extent
	decoder := yaml.NewYAMLOrJSONDecoder(bytes.NewReader(text), 4096)
	for number := 1; ; number++ {
		var raw json.RawMessage
		err := decoder.Decode(&raw)
		if err == io.EOF {
			return documents, nil
		}
		var value any
		if err == nil && len(raw) > 0 {
			err = utiljson.Unmarshal(raw, &value) // unlike encoding/json, it keeps integers whole
		}
		if err == nil {
			err = total.addDocument(extentOf(value)) // a stream of JSON is not YAML, so the survey has ended early
		}
		if err == nil && value != nil {
			documents, err = appendObjects(documents, file, value)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: document %d: %w", file, number, err)
		}
	}
}

func appendObjects(documents []*Document, file string, value any) ([]*Document, error) {
	object, _ := value.(map[string]any)
	document := &Document{file, unstructured.Unstructured{Object: object}}
	if document.GetKind() == "" || document.GetAPIVersion() == "" {
		return nil, errors.New("not a Kubernetes object: it needs apiVersion and kind")
	}
	if !document.IsList() || !strings.HasSuffix(document.GetKind(), "List") {
		if len(documents) == maxObjects {
			return nil, fmt.Errorf("the file has more than %d objects: split it", maxObjects)
		}
		if extentOf(object).values > maxObjectValues {
			return nil, fmt.Errorf("%s %s has more than %d values, too many for one object", document.GetKind(), document.GetName(), maxObjectValues)
		}
		return append(documents, document), nil
	}
	for i, item := range object["items"].([]any) {
		var err error
		if documents, err = appendObjects(documents, file, item); err != nil {
			return nil, fmt.Errorf("items[%d]: %w", i, err)
		}
	}
	return documents, nil
}
