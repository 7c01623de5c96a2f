package ingress

import (
	"strings"
	"testing"

	"github.com/ballast-rollouts/ballast/traffic"
)

func TestPathsThatSkipperOrKubernetesWouldSpoilAreRefused(t *testing.T) {
	for _, test := range []struct{ paths, mode, annotation, want string }{
		{paths: "Prefix /, Prefix /api, Exact /api/up, ImplementationSpecific /a.*"},
		{paths: "ImplementationSpecific /api/, ImplementationSpecific /(cart|shop)"},
		{paths: "ImplementationSpecific /, ImplementationSpecific /api", want: "paths[1].path"},
		{paths: "ImplementationSpecific /, ImplementationSpecific /api(", mode: pathPrefixMode},
		{paths: "ImplementationSpecific /api, ImplementationSpecific /cart", mode: pathRegexpMode, want: "paths[1].path"},
		{paths: "Prefix /api, Exact /api/", want: "paths[1].path"},
		{paths: "Prefix /api, Exact /api", want: "paths[1].path"},
		{paths: "Prefix /a-b, Prefix /a.b", want: "paths[1].path"},
		{paths: "Prefix api", want: "paths[0].path"},
		{paths: "Exact /a//b", want: "paths[0].path"},
		{paths: "Prefix /a/..", want: "paths[0].path"},
		{paths: "ImplementationSpecific /api(", want: "paths[0].path"},
		{paths: "Regexp /api", want: "paths[0].pathType"},
		{paths: "Prefix /api", annotation: `up: Path("/up") -> <shunt>`, want: "paths"},
		{paths: "ImplementationSpecific /api", annotation: `up: Path("/api/up") -> <shunt>`},
	} {
		s := spec()
		s.Metadata.Annotations[routesKey] = test.annotation
		for item := range strings.SplitSeq(test.paths, ", ") {
			pathType, path, _ := strings.Cut(item, " ")
			s.Paths = append(s.Paths, traffic.IngressPath{Path: path, PathType: pathType})
		}
		router, got := New(s, Options{Name: "shop", PathMode: test.mode}), ""
		for _, err := range router.Validate(specPath, traffic.Needs{}) {
			got += strings.TrimPrefix(err.Field, "spec.ingress.")
		}
		if got != test.want {
			t.Errorf("%+v: the errors are at %q", test, got)
		}
		s.Path = "/"
		if errs := router.Validate(specPath, traffic.Needs{}); len(errs) != 1 || errs[0].Field != "spec.ingress.path" {
			t.Errorf("%+v with path as well: got %v", test, errs)
		}
	}
}
