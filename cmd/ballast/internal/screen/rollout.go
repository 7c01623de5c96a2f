package screen

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ballast-rollouts/ballast/cmd/ballast/internal/view"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

// Rollout draws all about one Rollout.
func (s Screen) Rollout(r *v1alpha1.Rollout, pods []corev1.Pod) string {
	return page(s.summary(r), s.steps(r), s.Traffic(r), s.hosts(r), s.pods(r, pods), s.analysis(r), s.guard(r.Status.Guard))
}

// standing returns the phase and message, but passes off no stale ones as current.
func standing(r *v1alpha1.Rollout) (v1alpha1.Phase, string) {
	switch {
	case r.DecodeError != "":
		return v1alpha1.Degraded, "cannot be read: " + r.DecodeError
	case r.Status.ObservedGeneration != r.Generation:
		return v1alpha1.Progressing, fmt.Sprintf("waiting for the controller to see generation %d", r.Generation)
	}
	return r.Status.Phase, view.Message(&r.Status)
}

func (s Screen) summary(r *v1alpha1.Rollout) string {
	var rows [][]cell
	add := func(name string, value cell) {
		if value.text != "" {
			rows = append(rows, []cell{{name + ":", bold}, value})
		}
	}
	phase, message := standing(r)
	add("Rollout", text(r.Namespace+"/"+r.Name))
	add("Status", mood(phase))
	add("Message", text(message))
	add("Pending", cell{view.PendingCommand(&r.Status), yellow})
	if r.Status.RolledBackFrom != "" {
		add("Rollback", text(s.rollback(&r.Status, message)))
	} else if r.Status.Abort {
		add("Aborted", text(s.withdrawal(r.Status.AbortedAt, r.Status.Origin, message)))
	}
	add("Strategy", text(view.Strategy(r)))
	if view.WeightsByHand(r) {
		add("Weights", cell{"set by hand; the steps wait", yellow})
	}
	var hosts []string
	if r.Spec.Ingress != nil {
		hosts = append(hosts, r.Spec.Ingress.Hosts...)
	}
	if r.Spec.RouteGroup != nil {
		hosts = append(hosts, r.Spec.RouteGroup.Hosts...)
	}
	add("Hosts", list(slices.Compact(slices.Sorted(slices.Values(hosts)))))
	add("Images", list(view.Images(r.Spec.Template)))
	if ref := r.Spec.WorkloadRef; ref != nil {
		add("Template", text("from "+ref.Kind+" "+ref.Name))
	}
	add("Pods", text(fmt.Sprintf("%d of %d ready, %d up to date", r.Status.ReadyReplicas, r.Status.Replicas, r.Status.UpdatedReplicas)))
	return s.table(rows)
}

// withdrawal says when and by whom, and why unless the message above it does.
func (s Screen) withdrawal(at *metav1.Time, origin v1alpha1.Origin, message string) string {
	if strings.Contains(message, origin.Reason) {
		origin.Reason = ""
	}
	if at == nil {
		return view.By(origin)
	}
	return strings.TrimSpace(s.age(*at).text + " ago " + view.By(origin))
}

func (s Screen) rollback(status *v1alpha1.RolloutStatus, message string) string {
	move := fmt.Sprintf("from %s to %s", status.RolledBackFrom, status.StableRS)
	for _, release := range slices.Backward(status.Releases) {
		if release.Outcome == v1alpha1.RolledBack {
			return move + ", " + s.withdrawal(&release.StartedAt, release.Started, message)
		}
	}
	return move
}

func (s Screen) steps(r *v1alpha1.Rollout) string {
	var rows [][]cell
	for i, step := range view.Steps(r) {
		mark := cell{"·", faint}
		switch step.State {
		case view.Done:
			mark = cell{"✓", green}
		case view.Current:
			mark = cell{"▶", cyan}
			if left, timed := view.PauseLeft(r, s.Now); timed {
				step.Text += " (" + view.Duration(left) + " left)"
			}
		}
		mark.text += " " + strconv.Itoa(i+1)
		rows = append(rows, []cell{mark, text(step.Text)})
	}
	return s.section(headings("STEP", "ACTION"), rows)
}

// Traffic draws the live revisions with their desired and actual weights, newest first.
func (s Screen) Traffic(r *v1alpha1.Rollout) string {
	var rows [][]cell
	for _, live := range slices.Backward(r.Status.Traffic) {
		role := role(r, live.PodTemplateHash)
		if live.Experiment != "" {
			role = text("experiment " + live.Experiment)
		}
		actual := cell{bar(live.Weight), green}
		if live.Weight != live.DesiredWeight {
			actual.colour = yellow
		}
		rows = append(rows, []cell{
			number(live.Revision), text(live.PodTemplateHash), orDash(live.Version), role,
			text(fmt.Sprintf("%d/%d", live.ReadyReplicas, live.Replicas)), text(bar(live.DesiredWeight)), actual,
		})
	}
	return s.section(headings("REVISION", "HASH", "VERSION", "ROLE", "READY", "DESIRED", "ACTUAL"), rows)
}

// hosts draws those that reach one revision alone.
func (s Screen) hosts(r *v1alpha1.Rollout) string {
	var rows [][]cell
	for _, live := range slices.Backward(r.Status.RevisionHosts) {
		for _, host := range live.Hosts {
			rows = append(rows, []cell{text(host), number(live.Revision), orDash(live.Version)})
		}
	}
	return s.section(headings("HOST", "REVISION", "VERSION"), rows)
}

// number is a dash for 0, which stands for none.
func number(revision int64) cell {
	if revision == 0 {
		return orDash("")
	}
	return text(strconv.FormatInt(revision, 10))
}

func role(r *v1alpha1.Rollout, hash string) cell {
	switch {
	case hash == r.Status.StableRS:
		return cell{"stable", green}
	case hash == r.Status.RolledBackFrom:
		return cell{"rolled back", red}
	case hash == r.Status.CurrentPodHash && r.Status.Abort:
		return cell{"aborted", red}
	case hash == r.Status.CurrentPodHash:
		return cell{"latest", cyan}
	}
	return orDash("")
}

func (s Screen) pods(r *v1alpha1.Rollout, pods []corev1.Pod) string {
	numbers := map[string]int64{}
	for _, live := range r.Status.Traffic {
		numbers[live.PodTemplateHash] = live.Revision
	}
	revision := func(pod corev1.Pod) int64 { return numbers[pod.Labels[v1alpha1.HashLabel]] }
	var rows [][]cell
	for _, pod := range slices.SortedFunc(slices.Values(pods), func(a, b corev1.Pod) int {
		return cmp.Or(cmp.Compare(revision(b), revision(a)), cmp.Compare(a.Name, b.Name))
	}) {
		restarts := 0
		for _, container := range pod.Status.ContainerStatuses {
			restarts += int(container.RestartCount)
		}
		rows = append(rows, []cell{text(pod.Name), number(revision(pod)), mood(podState(&pod)), text(strconv.Itoa(restarts)), s.age(pod.CreationTimestamp)})
	}
	return s.section(headings("POD", "REVISION", "STATUS", "RESTARTS", "AGE"), rows)
}

// podState is Ready, or the most telling reason why not.
func podState(pod *corev1.Pod) string {
	if pod.DeletionTimestamp != nil {
		return "Terminating"
	}
	for _, condition := range pod.Status.Conditions {
		switch {
		case condition.Type == corev1.PodReady && condition.Status == corev1.ConditionTrue:
			return "Ready"
		case condition.Type == corev1.PodScheduled && condition.Reason != "":
			return condition.Reason
		}
	}
	for _, container := range slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses) {
		if waiting := container.State.Waiting; waiting != nil && waiting.Reason != "" {
			return waiting.Reason
		}
	}
	if pod.Status.Phase == corev1.PodRunning {
		return "NotReady"
	}
	return cmp.Or(pod.Status.Reason, string(pod.Status.Phase))
}

func (s Screen) analysis(r *v1alpha1.Rollout) string {
	var rows [][]cell
	for _, run := range r.Status.AnalysisRuns {
		rows = append(rows, []cell{text(run.Name), orDash(string(run.Type)), mood(run.Status), text(run.Message)})
	}
	return s.section(headings("ANALYSIS", "TYPE", "STATUS", "MESSAGE"), rows)
}

func (s Screen) guard(guard *v1alpha1.GuardStatus) string {
	if guard == nil {
		return ""
	}
	side := func(name string, side v1alpha1.GuardSide) []cell {
		latency := "-" // nothing has succeeded, or Skipper does not time it
		if side.MeanLatencyMillis > 0 {
			latency = fmt.Sprintf("%.1fms", side.MeanLatencyMillis)
		}
		return []cell{text(name), text(fmt.Sprint(side.Requests)), text(fmt.Sprint(side.Errors)), text(latency)}
	}
	return s.table([][]cell{{{"Guard:", bold}, mood(guard.Verdict), text(guard.Message)}}) +
		s.table([][]cell{headings("SIDE", "REQUESTS", "ERRORS", "LATENCY"), side("latest", guard.Canary), side("stable", guard.Stable)})
}
