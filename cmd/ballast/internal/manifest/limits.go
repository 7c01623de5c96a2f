package manifest

import (
	"bytes"
	"fmt"
)

// The limits of one file keep a verb within 512 MiB. They hold with all aliases expanded.
const (
	maxBytes  = 16 << 20
	maxDepth  = 100
	maxValues = 1_000_000
	// maxMaps is lower, since a map takes over 300 bytes and a list's item 16.
	maxMaps    = 400_000
	maxObjects = 10_000
	// maxObjectValues is more than the largest CRDs have.
	maxObjectValues = 100_000
)

// extent is how large something is once it has been decoded. Values are fields and the items of lists.
type extent struct{ values, maps, bytes, depth int }

func (e *extent) addInner(inner extent) {
	e.values, e.maps, e.bytes, e.depth = e.values+inner.values, e.maps+inner.maps, e.bytes+inner.bytes, max(e.depth, inner.depth+1)
}

func (e *extent) addDocument(document extent) error {
	document.depth--
	e.addInner(document)
	return e.check()
}

func (e *extent) check() error {
	switch {
	case e.depth > maxDepth:
		return fmt.Errorf("it is nested more than %d levels deep", maxDepth)
	case e.bytes > maxBytes:
		return fmt.Errorf("with its aliases expanded the file is larger than %d MiB: split it", maxBytes>>20)
	case e.maps > maxMaps:
		return fmt.Errorf("the file has more than %d maps, with any aliases expanded: split it", maxMaps)
	case e.values > maxValues:
		return fmt.Errorf("the file has more than %d values, with any aliases expanded: split it", maxValues)
	}
	return nil
}

// extentOf measures a decoded value, but for its bytes.
func extentOf(value any) extent {
	size := extent{values: 1}
	switch value := value.(type) {
	case map[string]any:
		size.maps = 1
		for _, inner := range value {
			size.addInner(extentOf(inner))
		}
	case []any:
		for _, inner := range value {
			size.addInner(extentOf(inner))
		}
	}
	return size
}

// checkSeparators bounds the parsers, which take some 300 bytes for each value of a document before they return any.
// Every value follows one of these marks, or a line break.
func checkSeparators(text []byte) error {
	marks, number := 0, 0
	for line := range bytes.Lines(text) {
		if number++; bytes.HasPrefix(line, []byte("---")) && len(bytes.TrimSpace(line[3:min(4, len(line))])) == 0 {
			marks = 0
		}
		marks++
		for _, mark := range []string{",", "[", "{", "- ", "? "} {
			marks += bytes.Count(line, []byte(mark))
		}
		if marks > maxValues {
			return fmt.Errorf("line %d: one document has more than %d lines, commas and brackets: split it", number, maxValues)
		}
	}
	return nil
}
