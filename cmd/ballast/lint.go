package main

import (
	"errors"

	"github.com/alecthomas/kingpin/v2"

	"github.com/ballast-rollouts/ballast/cmd/ballast/internal/lint"
	"github.com/ballast-rollouts/ballast/cmd/ballast/internal/manifest"
	"github.com/ballast-rollouts/ballast/cmd/ballast/internal/view"
)

func registerLint(app *kingpin.Application, g *globals) {
	cmd := app.Command("lint", "Check Ballast's objects in files, by the rules of the CRDs and the controller.")
	format := outputFlag(cmd)
	g.onFiles(cmd, func(documents []*manifest.Document) error {
		findings, checked, text := []lint.Problem{}, 0, ""
		for _, document := range documents {
			if !lint.Applies(document) {
				continue
			}
			checked++
			rollout, problems := lint.Rollout(document)
			if rollout != nil && len(problems) == 0 {
				for _, warning := range lint.Warnings(rollout) {
					g.warn("%s: %s", document, warning)
				}
			}
			findings = append(findings, problems...)
			for _, problem := range problems {
				text += view.Line(problem.String()) + "\n"
			}
			if len(problems) == 0 {
				text += view.Line(document.String()) + " is valid\n"
			}
		}
		if checked == 0 {
			return errors.New("no object has the apiVersion ballast.dev/v1alpha1; ballast convert reads those of other tools")
		}
		if err := g.show(*format, findings, text); err != nil || len(findings) == 0 {
			return err
		}
		return errors.New(view.Count(len(findings), "problem"))
	})
}
