package manifest

import (
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

const (
	first  = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a\ndata:\n  text: |\n    größer\n    ---\n"
	second = "apiVersion: v1\nkind: Service\nmetadata: {name: b}\nspec: {ports: [{port: 80}]}\n"
	clean  = first + "---\n" + second

	firstJSON  = `{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "a"}, "data": {"text": "größer\n---\n"}}`
	secondJSON = `{"apiVersion": "v1", "kind": "Service", "metadata": {"name": "b"}, "spec": {"ports": [{"port": 80}]}}`
)

func TestFilesAsPeopleSaveThemReadLikeCleanOnes(t *testing.T) {
	want, err := Read("f", strings.NewReader(clean))
	if err != nil || len(want) != 2 {
		t.Fatalf("got %d documents, %v", len(want), err)
	}
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	if err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{
		"CRLF":                         strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR":                           strings.ReplaceAll(clean, "\n", "\r"),
		"BOM":                          "\ufeff" + clean,
		"UTF-16":                       utf16,
		"no last newline":              strings.TrimSuffix(clean, "\n"),
		"comments and empty documents": "# about\n---\n---\n" + first + "--- # next\n# nothing\n---\n" + second + "...\n---\n",
		"JSON stream with a BOM":       "\ufeff" + firstJSON + "\r\n" + secondJSON,
		"a merge that is overridden":   first + "---\n<<: {kind: Other}\n" + second,
		"JSON among YAML":              firstJSON + "\n---\n" + second,
		"List":                         `{"apiVersion": "v1", "kind": "List", "items": [` + firstJSON + "," + secondJSON + "]}",
	} {
		if got, err := Read("f", strings.NewReader(text)); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %v, %v", name, got, err)
		}
	}
}

func nested(depth int) string { return strings.Repeat("[", depth) + "1" + strings.Repeat("]", depth) }

func listOf(item string, count int) string { return "[" + strings.Repeat(item+",", count) + "]" }

func TestBadFilesAreRefusedWithThePlace(t *testing.T) {
	for text, want := range map[string]string{
		first + "---\na: [\n":                           "f: document 2: ",
		first + "---\njust text\n":                      "f: document 2: not a Kubernetes object",
		"apiVersion: v1\nkind: List\nitems: [{a: b}]\n": "items[0]: not a Kubernetes object",
		first + second:                                  `line 9: "apiVersion" is set twice`,
		clean + "status: {ports: [{a: 1, a: 2}]}\n":     `line 14: "a" is set twice`,
		"a: b\nc: gr\xf6\xdfer\n":                       "line 2 is not UTF-8",
		"a: " + nested(maxDepth):                        "line 1: it is nested more than 100 levels deep",
		"a: &a " + nested(60) + "\nb: " + strings.Repeat("[", 60) + "*a" + strings.Repeat("]", 60): "line 2: it is nested",
		firstJSON + secondJSON + nested(maxDepth+2):                                                "document 3: it is nested",
		"a: &a " + strings.Repeat("x", 1<<20) + "\nb: " + listOf("*a", 900):                        "line 2: with its aliases expanded the file is larger",
		"a: &a " + listOf("1", 2000) + "\nb: " + listOf("*a", 2000):                                "line 2: the file has more than 1000000 values",
		strings.Repeat(secondJSON, maxObjects+1):                                                   "more than 10000 objects",
		"a: &a " + listOf("{}", 1000) + "\nb: " + listOf("*a", 500):                                "line 2: the file has more than 400000 maps",
		"a: &a [*a]":                                  "inside its own anchor",
		"a: " + listOf("1", maxValues):                "line 1: one document has more than",
		second + "a: " + listOf("1", maxObjectValues): "Service b has more than 100000 values",
		strings.Repeat("#", maxBytes+1):               "larger than 16 MiB",
	} {
		if _, err := Read("f", strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
