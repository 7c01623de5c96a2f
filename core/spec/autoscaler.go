package spec

import (
	"encoding/json"
	"strconv"
	"strings"
	"time"

	"k8s.io/utils/ptr"

	"github.com/ballast-rollouts/ballast/core/names"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

// MinReplicas is the least pods of each autoscaled revision.
func MinReplicas(autoscaler *v1alpha1.Autoscaler) int32 {
	return ptr.Deref(autoscaler.MinReplicas, 1)
}

// Prescales reports whether a revision grows before its weight rises.
func Prescales(autoscaler *v1alpha1.Autoscaler) bool {
	return autoscaler.Prescaling == nil || ptr.Deref(autoscaler.Prescaling.Enabled, true)
}

// PrescalingResetDelay is how long a raised minimum stays after the weight has arrived.
func PrescalingResetDelay(autoscaler *v1alpha1.Autoscaler) time.Duration {
	return Seconds(ptr.Deref(autoscaler.Prescaling, v1alpha1.Prescaling{}).ResetDelaySeconds, 600)
}

// AutoscalerFor fills in the variables by which a metric names one revision. Their values need no escaping.
func AutoscalerFor(autoscaler *v1alpha1.Autoscaler, revision names.Revision, weight traffic.Weight) *v1alpha1.Autoscaler {
	variables := strings.NewReplacer(
		"$(REVISION_NAME)", revision.Name,
		"$(REVISION_HASH)", revision.Hash,
		"$(REVISION_WEIGHT)", strconv.FormatFloat(weight.Percent(), 'f', -1, 64),
	)
	var settings v1alpha1.Autoscaler
	if err := json.Unmarshal([]byte(variables.Replace(k8s.JSON(autoscaler))), &settings); err != nil {
		panic(err)
	}
	return &settings
}
