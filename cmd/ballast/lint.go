package main

import (
	"errors"
	"strings"

	"github.com/alecthomas/kingpin/v2"

	"github.com/ballast-rollouts/ballast/cmd/ballast/internal/lint"
	"github.com/ballast-rollouts/ballast/cmd/ballast/internal/manifest"
	"github.com/ballast-rollouts/ballast/cmd/ballast/internal/view"
)

// maxProblems ends the checking of a file, since a wrong value takes far longer than a right one.
const maxProblems = 1000

func registerLint(app *kingpin.Application, g *globals) {
	cmd := app.Command("lint", "Check Ballast's objects in files, by the rules of the CRDs and the controller.")
	format := outputFlag(cmd)
	g.onFiles(cmd, func(documents []*manifest.Document) error {
		findings, checked := []lint.Problem{}, 0
		var text strings.Builder
		for _, document := range documents {
			if !lint.Applies(document) {
				continue
			}
			if checked++; len(findings) >= maxProblems {
				g.warn("%s: not checked, nor is what follows, since there are %d problems already", document, len(findings))
				break
			}
			rollout, problems := lint.Rollout(document)
			if rollout != nil && len(problems) == 0 {
				for _, warning := range lint.Warnings(rollout) {
					g.warn("%s: %s", document, warning)
				}
			}
			findings = append(findings, problems...)
			for _, problem := range problems {
				text.WriteString(view.Line(problem.String()) + "\n")
			}
			if len(problems) == 0 {
				text.WriteString(view.Line(document.String()) + " is valid\n")
			}
		}
		if checked == 0 {
			return errors.New("no object has the apiVersion ballast.dev/v1alpha1; ballast convert reads those of other tools")
		}
		if err := g.show(*format, findings, text.String()); err != nil || len(findings) == 0 {
			return err
		}
		return errors.New(view.Count(len(findings), "problem"))
	})
}
