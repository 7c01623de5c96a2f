package compat

import (
	"go/types"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/exp/apidiff"
	"golang.org/x/tools/go/packages"
	"k8s.io/apimachinery/pkg/util/sets"
)

const (
	module = "github.com/ballast-rollouts/ballast/"
	// The manual shows the client, which shows the API types. They hold some of traffic's.
	clientPackage, apiPackage, trafficPackage = module + "controller/client", module + "core/v1alpha1", module + "traffic"
)

// subject finds the name that a message of apidiff is about: T in "T.Field: removed" and "(*T).Method: removed".
var subject = regexp.MustCompile(`\w+`)

func TestGoNamesAreKept(t *testing.T) {
	released, present := versions(t)
	before, after := loadPackages(t, released), loadPackages(t, present)
	held := heldBy(before[apiPackage], before[trafficPackage])
	if len(held) == 0 {
		t.Fatal("the API holds nothing of traffic's, so this check is broken")
	}
	var breaks []string
	for path, old := range before {
		for _, change := range apidiff.Changes(old, after[path]).Changes {
			if !change.Compatible && (path != trafficPackage || held.Has(subject.FindString(change.Message))) {
				breaks = append(breaks, "Go "+strings.TrimPrefix(path, module)+" "+change.Message)
			}
		}
	}
	reportBreaks(t, "breaks programs that use it", breaks)
}

func loadPackages(t *testing.T, v version) map[string]*types.Package {
	loaded, err := packages.Load(&packages.Config{Dir: v.root, Mode: packages.NeedName | packages.NeedTypes}, clientPackage, apiPackage, trafficPackage)
	must(t, err)
	byPath := map[string]*types.Package{}
	for _, p := range loaded {
		if len(p.Errors) > 0 {
			t.Fatalf("%s in %s: %v", p.PkgPath, v.root, p.Errors)
		}
		byPath[p.PkgPath] = p.Types
	}
	return byPath
}

// heldBy names the types of inner that outer's types hold at any depth, and the constants of those types.
func heldBy(outer, inner *types.Package) sets.Set[string] {
	reached := sets.Set[types.Type]{}
	var visit func(types.Type)
	visit = func(typ types.Type) {
		switch typ := types.Unalias(typ).(type) {
		case *types.Named:
			if from := typ.Obj().Pkg(); (from == outer || from == inner) && !reached.Has(typ) {
				reached.Insert(typ)
				visit(typ.Underlying())
			}
		case *types.Struct:
			for field := range typ.Fields() {
				visit(field.Type())
			}
		case *types.Map:
			visit(typ.Key())
			visit(typ.Elem())
		case interface{ Elem() types.Type }:
			visit(typ.Elem())
		}
	}
	for _, name := range outer.Scope().Names() {
		visit(outer.Scope().Lookup(name).Type())
	}
	held := sets.Set[string]{}
	for _, name := range inner.Scope().Names() {
		if reached.Has(inner.Scope().Lookup(name).Type()) {
			held.Insert(name)
		}
	}
	return held
}
