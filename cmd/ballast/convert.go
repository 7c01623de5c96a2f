package main

import (
	"cmp"
	"fmt"

	"github.com/alecthomas/kingpin/v2"
	"go.yaml.in/yaml/v2"

	"github.com/ballast-rollouts/ballast/cmd/ballast/internal/convert"
	"github.com/ballast-rollouts/ballast/cmd/ballast/internal/lint"
	"github.com/ballast-rollouts/ballast/cmd/ballast/internal/manifest"
	"github.com/ballast-rollouts/ballast/cmd/ballast/internal/view"
)

func registerConvert(app *kingpin.Application, g *globals) {
	cmd := app.Command("convert", "Turn a StackSet, Argo Rollout, Deployment, Flagger Canary or KubeVela AppRollout into a Rollout.")
	format := cmd.Flag("output", "Print yaml or json.").Short('o').Default("yaml").Enum("json", "yaml")
	var options convert.Options
	cmd.Flag("accept", "Go on although this check or gate gets weaker: an ID that convert has printed, or all. Repeatable.").PlaceHolder("ID").StringsVar(&options.Accept)
	takeOver := cmd.Flag("take-over", "Write spec.takeOver, to move in beside a service that runs. Turn it off for one that does not yet.").Default("true").Bool()
	cmd.Flag("skipper-class", "Ingress class that Skipper serves, if its name does not say so. Repeatable.").PlaceHolder("CLASS").StringsVar(&options.SkipperClasses)
	g.onFiles(cmd, func(documents []*manifest.Document) error {
		options.NoTakeOver = !*takeOver
		result, err := convert.Convert(documents, options)
		if err != nil {
			return err
		}
		if len(result.Undecided) > 0 {
			return g.askToDecide(result.Undecided)
		}
		notes, problems := result.Notes, 0
		for i, document := range result.Documents {
			result.Documents[i] = nil // for the memory
			text, err := encodeObject(*format, document.Object)
			if i > 0 {
				text = separators[*format] + text
			}
			if err = cmp.Or(err, g.print(text)); err != nil {
				return err
			}
			if lint.Applies(document) && problems < maxProblems {
				for _, problem := range lint.Check(document) {
					notes = append(notes, problem.String())
					problems++
				}
			}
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

// askToDecide prints no objects, since a pipe into kubectl would apply them whatever the exit code.
func (g *globals) askToDecide(losses []convert.Loss) error {
	for _, loss := range losses {
		g.warn("%s (--accept %s)", loss.Text, loss.ID)
	}
	return fmt.Errorf("the result would be weaker in %s, so it was not printed: mend the input, or run again with each --accept above", view.Count(len(losses), "check"))
}

// encodeObject gives what encode does, in half the time: a decoded object needs no detour through JSON.
func encodeObject(format string, object map[string]any) (string, error) {
	if format != "yaml" {
		return encode(format, object)
	}
	text, err := yaml.Marshal(object)
	return string(text), err
}
