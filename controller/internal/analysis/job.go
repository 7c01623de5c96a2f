package analysis

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/tools/pager"

	rules "github.com/ballast-rollouts/ballast/core/analysis"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

const (
	jobStartTimeout = 10 * time.Minute
	jobTimeout      = time.Hour
	// minJobTTLSeconds keeps a finished Job until it has been seen.
	minJobTTLSeconds = 60
	// podsPerPage keeps the memory of a poll the same for any parallelism.
	podsPerPage = 50
)

// A running Job is polled, so that the controller need not cache the cluster's Jobs and their pods.
var jobPoll = wait.Backoff{Duration: 200 * time.Millisecond, Factor: 1.5, Cap: 5 * time.Second, Steps: math.MaxInt}

// runJob creates a turn's Job, or finds the one from before a restart, and waits for its end.
func (p *providers) runJob(ctx context.Context, run *v1alpha1.AnalysisRun, task rules.Task) (verdict rules.Verdict, err error) {
	jobs := p.jobs(run.Namespace)
	if err := p.createJob(ctx, run, task); err != nil && !apierrors.IsAlreadyExists(err) {
		return verdict, fmt.Errorf("creating the Job: %w", err)
	}
	err = jobPoll.DelayFunc().Until(ctx, true, true, func(ctx context.Context) (bool, error) {
		// A Job has no place between polls, however long it runs.
		leave, err := p.requests.enter(ctx, ownerOf(run))
		if err != nil {
			return false, err
		}
		defer leave()
		ctx, cancel := context.WithTimeout(ctx, syncTimeout)
		defer cancel()
		job, err := jobs.Get(ctx, task.JobName, metav1.GetOptions{})
		switch {
		case apierrors.IsNotFound(err) || apierrors.IsForbidden(err):
			return false, err
		case err != nil:
			return false, nil // the Job goes on, and giving up would start a second beside it
		case !metav1.IsControlledBy(job, run):
			return false, fmt.Errorf("the Job %s belongs to something else", job.Name)
		}
		if verdict = jobVerdict(job); verdict.Phase.Completed() {
			return true, nil
		}
		if reason := p.whyGiveUp(ctx, job); reason != "" {
			verdict = rules.Verdict{Phase: v1alpha1.AnalysisInconclusive, Message: fmt.Sprintf("Job %s %s", job.Name, reason)}
			// Left alone, it might start or end at any later time.
			return p.deleteJob(ctx, run, job.Name) == nil, nil
		}
		return false, nil
	})
	return verdict, err
}

func (p *providers) createJob(ctx context.Context, run *v1alpha1.AnalysisRun, task rules.Task) error {
	leave, err := p.requests.enter(ctx, ownerOf(run))
	if err != nil {
		return err
	}
	defer leave()
	_, err = p.jobs(run.Namespace).Create(ctx, newJob(run, task), metav1.CreateOptions{})
	return err
}

func newJob(run *v1alpha1.AnalysisRun, task rules.Task) *batchv1.Job {
	metadata := task.Metric.Provider.Job.Metadata
	job := &batchv1.Job{
		ObjectMeta: metav1.ObjectMeta{
			Name:        task.JobName,
			Labels:      metadata.Labels,
			Annotations: metadata.Annotations,
			OwnerReferences: []metav1.OwnerReference{{
				APIVersion: v1alpha1.GroupVersion.String(), Kind: "AnalysisRun", Name: run.Name, UID: run.UID, Controller: new(true),
			}},
		},
		Spec: task.Metric.Job,
	}
	if ttl := job.Spec.TTLSecondsAfterFinished; ttl != nil {
		job.Spec.TTLSecondsAfterFinished = new(max(*ttl, minJobTTLSeconds))
	}
	return job
}

func jobVerdict(job *batchv1.Job) rules.Verdict {
	for _, condition := range job.Status.Conditions {
		switch {
		case condition.Status != corev1.ConditionTrue:
		case condition.Type == batchv1.JobComplete:
			return rules.Verdict{Phase: v1alpha1.AnalysisSuccessful}
		case condition.Type == batchv1.JobFailed:
			return rules.Verdict{Phase: v1alpha1.AnalysisFailed, Message: fmt.Sprintf("Job %s failed: %s", job.Name, condition.Message)}
		}
	}
	return rules.Verdict{}
}

// whyGiveUp is "" while a Job is worth waiting for.
func (p *providers) whyGiveUp(ctx context.Context, job *batchv1.Job) string {
	if job.Spec.ActiveDeadlineSeconds == nil && time.Since(job.CreationTimestamp.Time) > jobTimeout {
		return fmt.Sprintf("has not ended within %s: give it activeDeadlineSeconds if it needs longer", jobTimeout)
	}
	if reason := p.whyStuck(ctx, job); reason != "" {
		return "cannot start: " + reason
	}
	return ""
}

// stuckReasons are the states in which a container waits for a person, while its Job neither runs nor fails.
var stuckReasons = []string{"ImagePullBackOff", "InvalidImageName", "ErrImageNeverPull", "CreateContainerConfigError"}

func (p *providers) whyStuck(ctx context.Context, job *batchv1.Job) string {
	if job.Status.Ready != nil && *job.Status.Ready > 0 {
		return ""
	}
	pods := pager.ListPager{PageSize: podsPerPage, PageFn: func(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
		return p.pods(job.Namespace).List(ctx, options)
	}}
	started := job.Status.Succeeded+job.Status.Failed > 0
	var reason string
	err := pods.EachListItem(ctx, metav1.ListOptions{LabelSelector: metav1.FormatLabelSelector(job.Spec.Selector)}, func(object runtime.Object) error {
		pod := object.(*corev1.Pod)
		started = started || pod.Status.Phase != corev1.PodPending
		for _, container := range slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses) {
			started = started || container.State.Running != nil
			if waiting := container.State.Waiting; waiting != nil && slices.Contains(stuckReasons, waiting.Reason) {
				reason = cmp.Or(reason, waiting.Reason+": "+waiting.Message)
			}
		}
		return nil
	})
	if reason != "" || err != nil {
		return reason // after an error, the next poll looks again
	}
	if !started && time.Since(job.CreationTimestamp.Time) > jobStartTimeout {
		return fmt.Sprintf("no pod has run within %s: see the events in the namespace", jobStartTimeout)
	}
	return ""
}

// deleteJob leaves alone a Job that is not the run's: the name comes from status, which others can write.
func (p *providers) deleteJob(ctx context.Context, run *v1alpha1.AnalysisRun, name string) error {
	jobs := p.jobs(run.Namespace)
	job, err := jobs.Get(ctx, name, metav1.GetOptions{})
	if err == nil && metav1.IsControlledBy(job, run) {
		err = jobs.Delete(ctx, name, metav1.DeleteOptions{PropagationPolicy: new(metav1.DeletePropagationBackground)})
	}
	if err != nil && !apierrors.IsNotFound(err) {
		return fmt.Errorf("deleting Job %s: %w", name, err)
	}
	return nil
}
