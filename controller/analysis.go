package controller

import (
	"cmp"
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/cache"

	"github.com/ballast-rollouts/ballast/controller/internal/analysis"
	"github.com/ballast-rollouts/ballast/controller/internal/kube"
	"github.com/ballast-rollouts/ballast/core/kinds"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

// SharedWithAnalyses are the credentials that the analyses of every namespace may use.
type SharedWithAnalyses = analysis.Shared

// newAnalyses returns the loop for AnalysisRuns, once they are cached.
func (c *controller) newAnalyses(ctx context.Context, restConfig *rest.Config) (*analysis.Runner, error) {
	var runs *kube.Cache
	runner, err := analysis.NewRunner(analysis.Config{
		Cluster: restConfig, Log: c.Log, Outbound: c.reach(), Shared: c.SharedWithAnalyses,
		Get: func(name cache.ObjectName) *v1alpha1.AnalysisRun {
			if run, _ := runs.Get(name.AsNamespacedName()).(*v1alpha1.AnalysisRun); run != nil && c.ownsRun(run) {
				return run
			}
			return nil
		},
	})
	if err != nil {
		return nil, err
	}
	runs, err = c.watchAll(ctx, kinds.AnalysisRun, func(before, after k8s.Object) {
		runner.Changed(cache.MetaObjectToName(cmp.Or(after, before)))
	})
	return runner, err
}

// ownsRun lets a Rollout's runs follow it from one controller to another.
func (c *controller) ownsRun(run *v1alpha1.AnalysisRun) bool {
	owner := metav1.GetControllerOfNoCopy(run)
	if owner == nil || owner.Kind != kinds.Rollout.Name {
		return c.owns(run)
	}
	rollout := c.rollouts.Get(types.NamespacedName{Namespace: run.Namespace, Name: owner.Name})
	return rollout != nil && c.owns(rollout)
}
