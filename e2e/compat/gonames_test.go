package compat

import (
	"fmt"
	"go/types"
	"regexp"
	"slices"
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
		pairByName(old, after[path])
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

// pairByName keeps apidiff's answer the same from run to run. It takes a field's new type for a rename of the old one if that
// has no partner yet, and visits fields in no order. These aliases sort first, and have each type paired before those that hold it.
func pairByName(old, present *types.Package) {
	for i, named := range typesOf(old) {
		if partner, ok := present.Scope().Lookup(named.Obj().Name()).(*types.TypeName); ok && partner.Exported() {
			alias := fmt.Sprintf("A%04d", i)
			old.Scope().Insert(types.NewTypeName(0, old, alias, named))
			present.Scope().Insert(types.NewTypeName(0, present, alias, partner.Type()))
		}
	}
}

// typesOf lists the types of outer and of some inner packages that outer's names hold at any depth, each after those that it holds.
func typesOf(outer *types.Package, inner ...*types.Package) (list []*types.Named) {
	reached := sets.Set[types.Type]{}
	var visit func(types.Type)
	visit = func(typ types.Type) {
		switch typ := types.Unalias(typ).(type) {
		case *types.Named:
			if from := typ.Obj().Pkg(); (from == outer || slices.Contains(inner, from)) && !reached.Has(typ) {
				reached.Insert(typ)
				visit(typ.Underlying())
				list = append(list, typ)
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
	return list
}

// heldBy names the types of inner that outer's types hold, and the constants of those types.
func heldBy(outer, inner *types.Package) sets.Set[string] {
	reached, held := typesOf(outer, inner), sets.Set[string]{}
	for _, name := range inner.Scope().Names() {
		if named, ok := inner.Scope().Lookup(name).Type().(*types.Named); ok && slices.Contains(reached, named) {
			held.Insert(name)
		}
	}
	return held
}
