package owned

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/zalando/skipper/eskip"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/ballast-rollouts/ballast/traffic"
	"github.com/ballast-rollouts/ballast/traffic/internal/layout"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

// IsTrial reports whether a route object only asks the Skippers a question.
func IsTrial(object k8s.Object) bool {
	return object.GetLabels()[traffic.TrialLabel] != ""
}

// TrialMeta returns the metadata of a trial object. Its name depends on the settings and on the very Services, so that a
// Skipper which has stopped polling cannot answer with an earlier trial. No load balancer or DNS record is made for it.
func TrialMeta(rollout, purpose string, metadata traffic.Metadata, synced map[string]string, settings string, services ...k8s.Object) metav1.ObjectMeta {
	parts := []string{purpose, settings, k8s.JSON(synced)}
	for _, service := range services {
		parts = append(parts, service.GetName(), string(service.GetUID()))
	}
	meta := metav1.ObjectMeta{Name: ExtraName(rollout, layout.RoleTrial, parts...), Labels: maps.Clone(metadata.Labels), Annotations: Annotations(metadata, synced)}
	maps.DeleteFunc(meta.Annotations, func(key, _ string) bool {
		return strings.HasPrefix(key, loadBalancerPrefix) || strings.HasPrefix(key, "external-dns.")
	})
	meta.Annotations["external-dns.alpha.kubernetes.io/controller"], meta.Annotations["external-dns.kubernetes.io/controller"] = "none", "none"
	metav1.SetMetaDataLabel(&meta, traffic.TrialLabel, purpose)
	return meta
}

const loadBalancerPrefix = "zalando.org/aws-"

// MetadataChanges lists the labels and annotations that Skipper reads, and that differ. A revision has its own backend protocol.
func MetadataChanges(path *field.Path, live, wanted traffic.Metadata, liveSynced, synced map[string]string) (changes []*field.Path) {
	if !maps.Equal(live.Labels, wanted.Labels) {
		changes = append(changes, path.Child("labels"))
	}
	was, is := Annotations(live, liveSynced), Annotations(wanted, synced)
	keys := slices.AppendSeq(slices.Collect(maps.Keys(was)), maps.Keys(is))
	slices.Sort(keys)
	for _, key := range slices.Compact(keys) {
		read := strings.HasPrefix(key, "zalando.org/") || key == traffic.IngressClassAnnotation
		if read && was[key] != is[key] && key != traffic.ProtocolAnnotation && !strings.HasPrefix(key, loadBalancerPrefix) {
			changes = append(changes, AnnotationField(path, wanted, synced, key))
		}
	}
	return changes
}

// AnnotationField says where the user has written an annotation: in the router's metadata at path, or on the Rollout.
func AnnotationField(path *field.Path, metadata traffic.Metadata, synced map[string]string, key string) *field.Path {
	_, own := metadata.Annotations[key]
	if _, copied := synced[key]; copied && !own {
		path = field.NewPath("metadata")
	}
	return path.Child("annotations").Key(key)
}

// Unreachable returns predicates that no request meets.
func Unreachable(predicates ...*eskip.Predicate) []*eskip.Predicate {
	return append(slices.Clip(predicates), layout.Predicate("False"))
}

// Harmless returns filters for a trial. A queue's settings belong to its group's name, so a trial gets a group of its own.
func Harmless(filters []*eskip.Filter, trial string) []*eskip.Filter {
	filters = eskip.CopyFilters(filters)
	for _, filter := range filters {
		if filter.Name != "lifoGroup" || len(filter.Args) == 0 {
			continue
		}
		if _, named := filter.Args[0].(string); named {
			filter.Args[0] = trial
		}
	}
	return filters
}

// WriteTrials makes some objects the Rollout's only trials of a kind. It stops at a failure, since their order counts.
func WriteTrials(ctx context.Context, store k8s.Store, kind *k8s.Kind, wanted []k8s.Object, put func(context.Context, k8s.Store, ...k8s.Object) error) error {
	for _, object := range wanted {
		if err := put(ctx, store, object); err != nil {
			return err
		}
	}
	objects, err := ListWithTrials(store, kind)
	if err != nil || !slices.ContainsFunc(objects.All, IsTrial) {
		return err
	}
	return objects.Delete(ctx, slices.DeleteFunc(objects.Except(wanted...), func(object k8s.Object) bool { return !IsTrial(object) })...)
}
