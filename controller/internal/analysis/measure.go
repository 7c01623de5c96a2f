package analysis

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"

	"github.com/ballast-rollouts/ballast/controller/internal/outbound"
	"github.com/ballast-rollouts/ballast/controller/internal/text"
	"github.com/ballast-rollouts/ballast/controller/typed"
	rules "github.com/ballast-rollouts/ballast/core/analysis"
	"github.com/ballast-rollouts/ballast/core/kinds"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

// providers take measurements.
type providers struct {
	pods               typed.Client[*corev1.Pod, *corev1.PodList]
	secretsIn          typed.Client[*corev1.Secret, *corev1.SecretList]
	jobs               typed.Client[*batchv1.Job, *batchv1.JobList]
	verified, insecure *http.Client
	requests, work     *gate
	shared             Shared
}

func newProviders(cluster *rest.Config, options outbound.Options, shared Shared) (*providers, error) {
	pods, podsErr := typed.New[corev1.Pod, corev1.PodList](cluster, kinds.Pod)
	secrets, secretsErr := typed.New[corev1.Secret, corev1.SecretList](cluster, kinds.Secret)
	jobs, jobsErr := typed.New[batchv1.Job, batchv1.JobList](cluster, kinds.Job)
	p := &providers{pods: pods, secretsIn: secrets, jobs: jobs, verified: outbound.New(options), requests: newGate(requestLimits), work: newGate(workLimits), shared: shared}
	options.SkipTLSVerify = true
	p.insecure = outbound.New(options)
	return p, errors.Join(podsErr, secretsErr, jobsErr)
}

// measure blocks until it has a measurement. Whatever goes wrong is in that, and nowhere else, because
// only there are secrets taken out.
func (p *providers) measure(ctx context.Context, run *v1alpha1.AnalysisRun, task rules.Task) v1alpha1.Measurement {
	started := time.Now()
	q := &query{providers: p, namespace: run.Namespace, metric: task.Metric, pace: pace{work: p.work, owner: ownerOf(run)}}
	defer q.pace.stopWork()
	stopped := rules.Verdict{Phase: v1alpha1.AnalysisError, Message: "it was stopped"}
	if task.Metric.Provider.Job == nil {
		leave, err := p.requests.enter(ctx, q.pace.owner)
		if err != nil {
			return stopped.Measurement(nil, started, time.Now())
		}
		defer leave()
	}
	verdict, err := q.take(ctx, run, task)
	if err != nil {
		verdict = rules.Verdict{Phase: v1alpha1.AnalysisError, Message: err.Error()}
	}
	verdict.Remarks = q.remarks
	// The pattern that finds secrets is large, so making it is work too.
	if len(q.secrets) > 0 && q.pace.startWork(ctx) != nil {
		return stopped.Measurement(nil, started, time.Now())
	}
	return verdict.Measurement(q.secrets, started, time.Now())
}

// query is one measurement.
type query struct {
	*providers
	namespace string
	metric    *rules.Metric
	pace      pace
	// secrets are all the values that must not be shown.
	secrets []string
	remarks string
}

func (q *query) take(ctx context.Context, run *v1alpha1.AnalysisRun, task rules.Task) (_ rules.Verdict, err error) {
	defer func() {
		if problem := recover(); problem != nil {
			err = fmt.Errorf("internal error: %v", problem)
		}
	}()
	switch provider := task.Metric.Provider; {
	case provider.Prometheus != nil:
		return q.ask(ctx, q.prometheus, timeoutOf("timeout", provider.Prometheus.Timeout, 30*time.Second))
	case provider.Web != nil:
		return q.ask(ctx, q.web, timeoutOf("timeoutSeconds", provider.Web.TimeoutSeconds, 10*time.Second))
	case provider.Datadog != nil:
		return q.ask(ctx, q.datadog, timeout{"requestTimeout", q.metric.RequestTimeout})
	case provider.NewRelic != nil:
		return q.ask(ctx, q.newRelic, newRelicTimeout(provider.NewRelic))
	case provider.CloudWatch != nil:
		return q.ask(ctx, q.cloudWatch, timeout{"fixed limit", 30 * time.Second})
	case provider.Job != nil:
		return q.runJob(ctx, run, task)
	}
	return rules.Verdict{}, rules.ErrUnsupportedProvider
}

// fetcher asks one kind of provider, whose secrets have been filled in, for a result.
type fetcher func(context.Context, v1alpha1.MetricProvider) (any, error)

// maxJudging holds even under a longer timeout, because other measurements wait meanwhile.
const maxJudging = 10 * time.Second

func (q *query) ask(ctx context.Context, fetch fetcher, limit timeout) (rules.Verdict, error) {
	q.pace.limit = limit
	var provider v1alpha1.MetricProvider
	if err := q.pace.await(ctx, func(ctx context.Context) (err error) {
		provider, err = q.reveal(ctx)
		return err
	}); err != nil {
		return rules.Verdict{}, err
	}
	result, err := fetch(ctx, provider)
	if err != nil {
		return rules.Verdict{}, outbound.Cause(err)
	}
	judging := min(limit.after, maxJudging)
	ctx, cancel := context.WithTimeoutCause(ctx, judging, fmt.Errorf("it takes longer than the limit of %s", judging))
	defer cancel()
	return q.metric.Judge(ctx, result), nil
}

// reveal reads Secrets from the API server each time, so that none stays in memory and a new value is used at once.
func (q *query) reveal(ctx context.Context) (v1alpha1.MetricProvider, error) {
	values := map[string]string{}
	for name, ref := range q.metric.Secrets {
		secret, err := q.secretsIn(q.namespace).Get(ctx, ref.Name, metav1.GetOptions{})
		if err != nil {
			return v1alpha1.MetricProvider{}, fmt.Errorf("argument %q: %w", name, err)
		}
		value, ok := secret.Data[ref.Key]
		if !ok {
			return v1alpha1.MetricProvider{}, fmt.Errorf("argument %q: Secret %q has no key %q", name, ref.Name, ref.Key)
		}
		if len(value) > rules.MaxSecretBytes {
			return v1alpha1.MetricProvider{}, fmt.Errorf("argument %q is longer than the limit of %d bytes", name, rules.MaxSecretBytes)
		}
		values[name] = text.Decode(value)
		q.secrets = append(q.secrets, values[name])
	}
	return q.metric.Reveal(values, time.Now())
}
