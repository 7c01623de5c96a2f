package compat

import (
	"fmt"
	"strings"
)

// outputFields runs each verb that the release lets print JSON, on the cluster's Rollout or on released files.
func (c cluster) outputFields(v, released version) facts {
	found := facts{}
	for fact := range commandLine(c.T, released) {
		verb, printsJSON := strings.CutSuffix(fact, " --output=json")
		if !printsJSON {
			continue
		}
		args := append(strings.Fields(verb)[1:], "--output=json", "--kubeconfig="+c.Kubeconfig)
		switch args[0] {
		case "list":
		case "plan":
			args = append(args, "-f", "docs/examples/canary.yaml")
		case "lint":
			args = append(args, "-f", "cmd/ballast/testdata/lint/typos.yaml")
		case "convert":
			args = append(args, "-f", "cmd/ballast/testdata/convert/deployment.yaml")
		default:
			args = append(args, "shop")
		}
		// lint fails when it has something to print.
		printed, err := output(released.root, v.program, args...)
		if printed == "" {
			c.Log(err)
			if v == released {
				c.Fatalf("this check does not know how to run %s", verb)
			}
		}
		for _, document := range decode[any](c.T, printed) {
			addFields(found, fact+" prints ", document)
		}
	}
	return found
}

func addFields(found facts, path string, value any) {
	switch value := value.(type) {
	case map[string]any:
		for key, field := range value {
			addFields(found, path+"."+key, field)
		}
	case []any:
		for _, item := range value {
			addFields(found, path+"[]", item)
		}
	default:
		found.Insert(fmt.Sprintf("%s as %T", path, value))
	}
}
