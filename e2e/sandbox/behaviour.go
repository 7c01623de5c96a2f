package sandbox

import (
	"errors"
	"fmt"
	"net/http"
	"path"
	"strconv"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
)

// Annotations that steer a pod. A change to a running pod takes effect at once.
const (
	// AnnotationStartDelay is how long the pod takes to listen and become ready, or to exit: "2s".
	AnnotationStartDelay = "sandbox.ballast.dev/start-delay"
	// AnnotationNeverReady keeps the pod from listening and becoming ready: "true".
	AnnotationNeverReady = "sandbox.ballast.dev/never-ready"
	// AnnotationErrorRate is the chance that a request is answered with 500: "0.05".
	AnnotationErrorRate = "sandbox.ballast.dev/error-rate"
	// AnnotationErrorStatus replaces that 500: "503". With "0" the pod cuts the connection instead.
	AnnotationErrorStatus = "sandbox.ballast.dev/error-status"
	// AnnotationLatency is added to every answer: "100ms".
	AnnotationLatency = "sandbox.ballast.dev/latency"
	// AnnotationExitCode ends a Job's pod: "0" or "1". The commands `true` and `false` do the same.
	AnnotationExitCode = "sandbox.ballast.dev/exit-code"
)

// unpullableTag marks an image that leaves its pod Pending.
const unpullableTag = "unpullable"

type behaviour struct {
	startDelay  time.Duration
	neverReady  bool
	errorRate   float64
	errorStatus int
	latency     time.Duration
	exits       bool
	exitCode    int
}

func behaviourOf(pod *corev1.Pod) (behaviour, error) {
	b := behaviour{errorStatus: http.StatusInternalServerError}
	switch strings.Join(pod.Spec.Containers[0].Command, " ") {
	case "true", "/bin/true":
		b.exits = true
	case "false", "/bin/false":
		b.exits, b.exitCode = true, 1
	}
	_, annotated := pod.Annotations[AnnotationExitCode]
	b.exits = (b.exits || annotated) && pod.Spec.RestartPolicy != corev1.RestartPolicyAlways

	err := errors.Join(
		readAnnotation(pod, AnnotationStartDelay, time.ParseDuration, &b.startDelay),
		readAnnotation(pod, AnnotationNeverReady, strconv.ParseBool, &b.neverReady),
		readAnnotation(pod, AnnotationErrorRate, parseChance, &b.errorRate),
		readAnnotation(pod, AnnotationErrorStatus, strconv.Atoi, &b.errorStatus),
		readAnnotation(pod, AnnotationLatency, time.ParseDuration, &b.latency),
		readAnnotation(pod, AnnotationExitCode, strconv.Atoi, &b.exitCode),
	)
	return b, err
}

func readAnnotation[T any](pod *corev1.Pod, key string, parse func(string) (T, error), into *T) (err error) {
	if text, ok := pod.Annotations[key]; ok {
		if *into, err = parse(text); err != nil {
			return fmt.Errorf("annotation %s: %w", key, err)
		}
	}
	return nil
}

func parseChance(text string) (float64, error) {
	chance, err := strconv.ParseFloat(text, 64)
	if err == nil && chance >= 0 && chance <= 1 {
		return chance, nil
	}
	return 0, fmt.Errorf("%q is not a number from 0 to 1", text)
}

func imageTag(image string) string {
	reference, _, _ := strings.Cut(image, "@")
	if _, tag, ok := strings.Cut(path.Base(reference), ":"); ok {
		return tag
	}
	return "latest"
}

// drainTime is how long a container of a deleted pod keeps serving: its preStop sleep, within the grace period.
func drainTime(pod *corev1.Pod, container *corev1.Container) time.Duration {
	hooks := container.Lifecycle
	if hooks == nil || hooks.PreStop == nil || hooks.PreStop.Sleep == nil || pod.DeletionGracePeriodSeconds == nil {
		return 0
	}
	return time.Duration(min(hooks.PreStop.Sleep.Seconds, *pod.DeletionGracePeriodSeconds)) * time.Second
}
