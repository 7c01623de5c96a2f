package command

import (
	"context"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/util/retry"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

var patchOptions = metav1.PatchOptions{FieldManager: "ballast-cli"}

// edit is one operation of a JSON patch.
type edit struct {
	Op    string `json:"op"`
	Path  string `json:"path"`
	Value any    `json:"value,omitempty"`
}

// unset removes a field whether or not it is there, as the API server drops a null.
var unset = json.RawMessage("null")

// jsonPatch returns a patch that meets a conflict if the object has changed since it was read.
func jsonPatch(read metav1.Object, edits ...edit) []byte {
	return []byte(k8s.JSON(append([]edit{{"replace", "/metadata/resourceVersion", read.GetResourceVersion()}}, edits...)))
}

func (c *Cluster) patchStatus(ctx context.Context, r *v1alpha1.Rollout, change edit) (*v1alpha1.Rollout, error) {
	return c.ballast.Rollouts(r.Namespace).Patch(ctx, r.Name, types.JSONPatchType, jsonPatch(r, change), patchOptions, "status")
}

func (c *Cluster) rollouts(r *v1alpha1.Rollout) dynamic.ResourceInterface {
	return c.dynamic.Resource(v1alpha1.GroupVersion.WithResource("rollouts")).Namespace(r.Namespace)
}

// setSpec sets one field of the spec.
func (c *Cluster) setSpec(ctx context.Context, r *v1alpha1.Rollout, verb v1alpha1.Verb, field string, value any) error {
	return c.editSpec(ctx, c.rollouts(r), r, verb, edit{"add", "/spec/" + field, value})
}

var commandPath = "/metadata/annotations/" + strings.ReplaceAll(v1alpha1.CommandAnnotation, "/", "~1")

// editSpec edits a Rollout or its workload, and says in the same write who has, and why. That takes no right to write status.
func (c *Cluster) editSpec(ctx context.Context, resource dynamic.ResourceInterface, read metav1.Object, verb v1alpha1.Verb, edits ...edit) error {
	command, _, err := c.newCommand(ctx, verb)
	if err != nil {
		return err
	}
	if read.GetAnnotations() == nil {
		edits = append(edits, edit{"add", "/metadata/annotations", json.RawMessage("{}")})
	}
	note := v1alpha1.Edit{Command: command, UID: string(read.GetUID()), Generation: read.GetGeneration() + 1}
	edits = append(edits, edit{"add", commandPath, k8s.JSON(note)})
	edited, err := resource.Patch(ctx, read.GetName(), types.JSONPatchType, jsonPatch(read, edits...), patchOptions)
	if err == nil && edited.GetGeneration() < note.Generation { // nothing has changed, so that generation will be someone else's
		undo := k8s.JSON([]edit{{"test", commandPath, k8s.JSON(note)}, {Op: "remove", Path: commandPath}})
		_, err = resource.Patch(ctx, read.GetName(), types.JSONPatchType, []byte(undo), patchOptions)
	}
	return err
}

// disown gives up the fields that the verbs have written, so that the next server-side apply of a template meets no conflict.
// The edit stands either way, so a failure is not reported.
func disown(ctx context.Context, resource dynamic.ResourceInterface, name string) {
	_ = retry.RetryOnConflict(conflictRetries, func() error {
		object, err := resource.Get(ctx, name, metav1.GetOptions{})
		if err != nil {
			return err
		}
		i := slices.IndexFunc(object.GetManagedFields(), func(entry metav1.ManagedFieldsEntry) bool {
			return entry.Manager == patchOptions.FieldManager && entry.Subresource == ""
		})
		if i >= 0 {
			_, err = resource.Patch(ctx, name, types.JSONPatchType, jsonPatch(object, edit{Op: "remove", Path: "/metadata/managedFields/" + strconv.Itoa(i)}), patchOptions)
		}
		return err
	})
}
