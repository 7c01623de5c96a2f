package main

import (
	"fmt"
	"strings"

	"github.com/alecthomas/kingpin/v2"

	"github.com/ballast-rollouts/ballast/cmd/ballast/internal/convert"
	"github.com/ballast-rollouts/ballast/cmd/ballast/internal/lint"
	"github.com/ballast-rollouts/ballast/cmd/ballast/internal/manifest"
	"github.com/ballast-rollouts/ballast/cmd/ballast/internal/view"
)

func registerConvert(app *kingpin.Application, g *globals) {
	cmd := app.Command("convert", "Turn a StackSet, Argo Rollout, Deployment, Flagger Canary or KubeVela AppRollout into a Rollout.")
	format := cmd.Flag("output", "Print yaml or json.").Short('o').Default("yaml").Enum("json", "yaml")
	g.onFiles(cmd, func(documents []*manifest.Document) error {
		documents, notes, err := convert.Convert(documents)
		if err != nil {
			return err
		}
		var texts []string
		problems := 0
		for _, document := range documents {
			text, err := encode(*format, document.Object)
			if err != nil {
				return err
			}
			texts = append(texts, text)
			if lint.Applies(document) {
				for _, problem := range lint.Check(document) {
					notes = append(notes, problem.String())
					problems++
				}
			}
		}
		if err := g.print(strings.Join(texts, separators[*format])); err != nil {
			return err
		}
		for _, note := range notes {
			g.warn("%s", note)
		}
		if problems > 0 {
			return fmt.Errorf("the result has %s; fix that before you apply it", view.Count(problems, "problem"))
		}
		return nil
	})
}
