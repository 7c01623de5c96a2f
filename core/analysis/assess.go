package analysis

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

const (
	retryInterval = 10 * time.Second
	jobNameKey    = "job-name"
)

// Turn identifies one measurement of a run. A result is recorded only while status still waits for its
// turn, so none is counted twice.
type Turn struct {
	Metric string
	// Number is how many of the metric's measurements came before.
	Number int32
}

// Task is a measurement to take.
type Task struct {
	Turn   Turn
	Metric *Metric
	// JobName is the same for a turn across restarts.
	JobName string
}

// Assessment is what to do about a run.
type Assessment struct {
	Status v1alpha1.AnalysisRunStatus
	// Due lists the measurements that should be under way. Any others should stop.
	Due []Task
	// ObsoleteJobs are to be deleted: they were cut short, or status no longer lists them.
	ObsoleteJobs []string
	// Expired says that the run's time to live is over.
	Expired bool
	// WakeAt is when time alone changes the assessment. Zero is never.
	WakeAt time.Time
}

// Assess records the measurements that have come in, and decides what follows.
func Assess(run *v1alpha1.AnalysisRun, taken map[Turn]v1alpha1.Measurement, now time.Time) Assessment {
	a := Assessment{Status: run.Status}
	if !run.Status.Phase.Completed() {
		a.Status = *run.Status.DeepCopy()
		a.advance(run, taken, now)
	}
	if ttl := timeToLive(run.Spec.TTLStrategy, a.Status.Phase); ttl != nil && a.Status.CompletedAt != nil {
		a.Expired = a.reached(a.Status.CompletedAt.Add(time.Duration(*ttl)*time.Second), now)
	}
	return a
}

func (a *Assessment) advance(run *v1alpha1.AnalysisRun, taken map[Turn]v1alpha1.Measurement, now time.Time) {
	status := &a.Status
	status.StartedAt = cmp.Or(status.StartedAt, stamp(now))
	metrics, err := Plan(&run.Spec)
	if run.DecodeError != "" {
		err = fmt.Errorf("it cannot be read: %s", run.DecodeError)
	}
	if err != nil {
		for i := range status.MetricResults {
			a.cutShort(&Metric{}, &status.MetricResults[i], now)
		}
		status.Phase, status.CompletedAt = v1alpha1.AnalysisError, stamp(now)
		status.Message = clip("the run is invalid: "+err.Error(), maxMessageBytes)
		return
	}

	results := make([]v1alpha1.MetricResult, len(metrics))
	for i, metric := range metrics {
		result := &results[i]
		if *result = resultOf(metric, status.MetricResults); result.Phase.Completed() {
			continue
		}
		if measurement, ok := taken[turnOf(result)]; ok {
			record(result, servingOf(run).counted(metric, result, measurement))
		}
		result.Phase, result.Message = metric.verdict(result)
	}
	status.MetricResults = results

	// Once one metric has gone wrong the run cannot succeed, so the others need not finish.
	ending := run.Spec.Terminate || worst(results) != nil
	for i, metric := range metrics {
		if ending {
			a.cutShort(metric, &results[i], now)
		} else if !results[i].Phase.Completed() {
			a.schedule(run, metric, &results[i], now)
		}
		a.trim(&results[i], metric.retention)
	}
	summarise(status, run.Spec.Terminate, now)
}

func resultOf(metric *Metric, results []v1alpha1.MetricResult) v1alpha1.MetricResult {
	result := v1alpha1.MetricResult{Name: metric.Name}
	if i := slices.IndexFunc(results, func(r v1alpha1.MetricResult) bool { return r.Name == metric.Name }); i >= 0 {
		result = results[i]
	}
	result.DryRun = metric.dryRun
	const maxShownBytes = 2048
	if provider := traitsOf(metric.Provider); provider.shownAs != "" {
		result.Metadata = map[string]string{provider.shownAs: clip(provider.shown, maxShownBytes)}
	}
	return result
}

func turnOf(result *v1alpha1.MetricResult) Turn {
	return Turn{Metric: result.Name, Number: result.Count + result.Error + result.Waits}
}

// latest returns the newest measurement, or an empty one.
func latest(result *v1alpha1.MetricResult) *v1alpha1.Measurement {
	if len(result.Measurements) == 0 {
		return &v1alpha1.Measurement{}
	}
	return &result.Measurements[len(result.Measurements)-1]
}

// cutShort ends a metric that has no verdict yet, and the measurement under way.
func (a *Assessment) cutShort(metric *Metric, result *v1alpha1.MetricResult, now time.Time) {
	if result.Phase.Completed() {
		return
	}
	if last := latest(result); last.Phase == v1alpha1.AnalysisRunning {
		last.Phase, last.Message, last.FinishedAt = v1alpha1.AnalysisInconclusive, "terminated", stamp(now)
		a.dropJob(last)
	}
	result.Phase, result.Message = metric.stoppedVerdict(result)
}

func (a *Assessment) schedule(run *v1alpha1.AnalysisRun, metric *Metric, result *v1alpha1.MetricResult, now time.Time) {
	last := latest(result)
	due := a.Status.StartedAt.Add(metric.initialDelay)
	if last.FinishedAt != nil {
		wait := cmp.Or(metric.interval, retryInterval)
		if last.Phase == v1alpha1.AnalysisError {
			wait = retryInterval
		}
		due = last.FinishedAt.Add(wait)
	}
	if due, known := servingOf(run).reschedule(metric, last, due); !known || !a.reached(due, now) {
		return
	}
	task := Task{Turn: turnOf(result), Metric: metric}
	if metric.Provider.Job != nil {
		task.JobName = jobName(run, task.Turn)
		if last.Phase != v1alpha1.AnalysisRunning {
			result.Measurements = append(result.Measurements, v1alpha1.Measurement{
				Phase: v1alpha1.AnalysisRunning, StartedAt: stamp(now), Metadata: map[string]string{jobNameKey: task.JobName},
			})
		}
	}
	a.Due = append(a.Due, task)
}

// jobName fits in the 63 characters of the label that Kubernetes puts on a Job's pods.
func jobName(run *v1alpha1.AnalysisRun, turn Turn) string {
	sum := sha256.Sum256([]byte(string(run.UID) + turn.Metric))
	prefix := strings.ReplaceAll(run.Name[:min(len(run.Name), 40)], ".", "-")
	return fmt.Sprintf("%s-%x-%d", prefix, sum[:4], turn.Number+1)
}

func (a *Assessment) trim(result *v1alpha1.MetricResult, keep int) {
	for len(result.Measurements) > keep {
		a.dropJob(&result.Measurements[0])
		result.Measurements = result.Measurements[1:]
	}
}

func (a *Assessment) dropJob(measurement *v1alpha1.Measurement) {
	if name := measurement.Metadata[jobNameKey]; name != "" {
		a.ObsoleteJobs = append(a.ObsoleteJobs, name)
	}
}

// reached reports whether a moment has come, and otherwise asks to be woken for it.
func (a *Assessment) reached(moment, now time.Time) bool {
	if !moment.After(now) {
		return true
	}
	if a.WakeAt.IsZero() || moment.Before(a.WakeAt) {
		a.WakeAt = moment
	}
	return false
}

func timeToLive(strategy *v1alpha1.TTLStrategy, phase v1alpha1.AnalysisPhase) *int32 {
	switch {
	case strategy == nil || !phase.Completed():
		return nil
	case phase == v1alpha1.AnalysisSuccessful:
		return cmp.Or(strategy.SecondsAfterSuccess, strategy.SecondsAfterCompletion)
	case phase == v1alpha1.AnalysisFailed:
		return cmp.Or(strategy.SecondsAfterFailure, strategy.SecondsAfterCompletion)
	}
	return strategy.SecondsAfterCompletion
}

// stamp has the precision that survives a round trip through the API.
func stamp(t time.Time) *metav1.MicroTime {
	return new(metav1.NewMicroTime(t.Truncate(time.Microsecond)))
}
