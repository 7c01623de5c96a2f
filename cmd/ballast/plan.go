package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/alecthomas/kingpin/v2"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/ballast-rollouts/ballast/cmd/ballast/internal/lint"
	"github.com/ballast-rollouts/ballast/cmd/ballast/internal/manifest"
	"github.com/ballast-rollouts/ballast/cmd/ballast/internal/plan"
	"github.com/ballast-rollouts/ballast/cmd/ballast/internal/view"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

func registerPlan(app *kingpin.Application, g *globals) {
	cmd := app.Command("plan", "Show how a Rollout's next release would go: weights, pods and time.")
	format := outputFlag(cmd)
	g.onFiles(cmd, func(documents []*manifest.Document) error {
		templates, err := planTemplates(documents)
		if err != nil {
			return err
		}
		planner := plan.Planner{Templates: templates}
		var plans []*plan.Plan
		var texts []string
		for _, document := range documents {
			if !document.Is(v1alpha1.GroupVersion.Group, "Rollout") {
				continue
			}
			rollout, problems := lint.Rollout(document)
			for _, problem := range problems {
				g.warn("%s", problem)
			}
			if len(problems) > 0 {
				return errors.New(view.Count(len(problems), "problem"))
			}
			release, err := planner.Release(g.ctx, rollout)
			if err != nil {
				return fmt.Errorf("%s: %w", document, err)
			}
			plans, texts = append(plans, release), append(texts, g.screen().Plan(release))
		}
		if len(plans) == 0 {
			return errors.New("no Rollout has the apiVersion ballast.dev/v1alpha1; ballast convert reads those of other tools")
		}
		return g.show(*format, plans, strings.Join(texts, "\n"))
	})
}

func planTemplates(documents []*manifest.Document) ([]*v1alpha1.AnalysisTemplate, error) {
	var templates []*v1alpha1.AnalysisTemplate
	for _, document := range documents {
		if !document.Is(v1alpha1.GroupVersion.Group, "AnalysisTemplate", "ClusterAnalysisTemplate") {
			continue
		}
		if problems := lint.Check(document); len(problems) > 0 {
			return nil, errors.New(problems[0].String())
		}
		template := &v1alpha1.AnalysisTemplate{}
		if err := runtime.DefaultUnstructuredConverter.FromUnstructured(document.Object, template); err != nil {
			return nil, err
		}
		templates = append(templates, template)
	}
	return templates, nil
}
