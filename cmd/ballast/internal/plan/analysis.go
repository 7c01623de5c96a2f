package plan

import (
	"cmp"
	"time"

	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/ballast-rollouts/ballast/core/analysis"
	"github.com/ballast-rollouts/ballast/core/kinds"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

// finishRuns lets the runs succeed that have had their time, and returns when the next one will have.
func (r *rehearsal) finishRuns() (finished bool, next time.Time) {
	for _, run := range r.cluster.AnalysisRuns() {
		due, known := r.dueRuns[run.Name]
		if !known {
			due = r.cluster.Now.Add(leastDuration(run))
			r.dueRuns[run.Name] = due
		}
		switch {
		case run.Status.Phase.Completed():
		case run.Spec.Terminate || !r.cluster.Now.Before(due):
			run = run.DeepCopy()
			run.Status.Phase, finished = v1alpha1.AnalysisSuccessful, true
			r.cluster.Put(kinds.AnalysisRun, run)
		case next.IsZero() || due.Before(next):
			next = due
		}
	}
	return finished, next
}

// leastDuration is the time that a run's slowest metric takes when every measurement succeeds at once.
// Of a background run, the release waits only for the first.
func leastDuration(run *v1alpha1.AnalysisRun) (least time.Duration) {
	metrics, _ := analysis.Plan(&run.Spec) // the controller starts no run that fails this
	for _, metric := range metrics {
		delay, _ := time.ParseDuration(metric.InitialDelay)
		interval, _ := time.ParseDuration(metric.Interval)
		count := cmp.Or(number(metric.ConsecutiveSuccessLimit), number(metric.Count), 1)
		if run.Labels[v1alpha1.RunTypeLabel] == string(v1alpha1.BackgroundRun) {
			count = 1
		}
		least = max(least, delay+time.Duration(count-1)*interval)
	}
	return least
}

func number(value *intstr.IntOrString) int {
	if value == nil {
		return 0
	}
	return value.IntValue()
}
