package main

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/alecthomas/kingpin/v2"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/dynamic"
	"sigs.k8s.io/yaml"

	"github.com/ballast-rollouts/ballast/controller/manifests"
)

const crdTimeout = time.Minute

// optionalKinds are the configurationResources that need rights of their own, by the word in their flag.
var optionalKinds = []struct{ flag, plural string }{{"configmap", "ConfigMaps"}, {"secret", "Secrets"}, {"pcs", "PlatformCredentialsSets"}}

type installation struct {
	*globals
	options          manifests.Options
	dashboard        dashboardInstallation
	crdsOnly, dryRun bool
	client           dynamic.Interface
}

func registerInstall(app *kingpin.Application, g *globals) {
	in := &installation{globals: g}
	verb := app.Command("install", "Install or upgrade Ballast. With -n, the controller runs in that namespace and has rights only there.")
	verb.Flag("crds-only", "Install only the API, for a controller that you run yourself.").BoolVar(&in.crdsOnly)
	verb.Flag("dry-run", "Print the manifests instead; needs no cluster.").BoolVar(&in.dryRun)
	verb.Flag("image", "The controller's image, built from the Dockerfile.").PlaceHolder("IMAGE").StringVar(&in.options.Image)
	enabled := make([]bool, len(optionalKinds))
	for i, kind := range optionalKinds {
		verb.Flag("enable-"+kind.flag+"-support", "Let revisions own "+kind.plural+", and grant the rights for it.").BoolVar(&enabled[i])
	}
	in.dashboard.register(verb)
	verb.Arg("controller-flags", "Further flags for the controller, after --.").StringsVar(&in.options.Flags)
	verb.Action(func(*kingpin.ParseContext) error {
		if problems := validation.IsDNS1123Label(g.namespace); g.namespace != "" && problems != nil {
			return fmt.Errorf("--namespace: %s", problems[0])
		}
		// A wrong flag would otherwise show only as a pod that crashes.
		if err := checkControllerFlags(in.options.Flags); err != nil {
			return fmt.Errorf("%w; after --, install takes the flags that ballast controller --help lists", err)
		}
		in.options.Namespace = g.namespace
		for i, kind := range optionalKinds {
			if enabled[i] {
				in.options.Support = append(in.options.Support, kind.flag)
			}
		}
		return in.run()
	})
}

func (in *installation) run() error {
	crds, err := manifests.CRDs()
	if err != nil {
		return err
	}
	dashboard, err := in.dashboard.objects(in.options)
	if err != nil {
		return err
	} else if dashboard != nil && in.crdsOnly {
		return errors.New("--crds-only installs no dashboard: leave it out, or the --dashboard-… flags")
	}
	var rest []*unstructured.Unstructured
	if !in.crdsOnly {
		if rest, err = manifests.Controller(in.options); err != nil {
			return err
		}
		if rest = append(rest, dashboard...); dashboard != nil {
			_, _ = fmt.Fprintln(in.stderr, "note: the dashboard's pods start once their namespace has the Secret ballast-dashboard, with the keys session-key and client-secret")
		}
		if in.options.Image == "" {
			_, _ = fmt.Fprintln(in.stderr, "note: no image of Ballast is published, so the Deployment names a placeholder; build the Dockerfile and give --image")
		}
	}
	if in.dryRun {
		return in.print(slices.Concat(crds, rest))
	}

	config, err := in.restConfig()
	if err != nil {
		return err
	}
	config.QPS = -1
	if in.client, err = dynamic.NewForConfig(config); err != nil {
		return err
	}
	if err := in.checkImageKept(rest); err != nil {
		return err
	}
	if err := in.apply(slices.DeleteFunc(slices.Clone(crds), in.isCurrent)); err != nil {
		return err
	}
	if err := in.awaitEstablished(crds); err != nil || in.crdsOnly {
		return err
	}
	if err := in.apply(rest); err != nil {
		return err
	}
	return in.revokeAllBut(rest)
}

// checkImageKept refuses a bare "ballast install" over one that runs, whose image, flags and rights it would take away.
func (in *installation) checkImageKept(objects []*unstructured.Unstructured) error {
	i := slices.IndexFunc(objects, func(object *unstructured.Unstructured) bool { return object.GetKind() == "Deployment" })
	if i < 0 || in.options.Image != "" {
		return nil
	}
	live, err := in.resource(objects[i]).Get(in.ctx, objects[i].GetName(), metav1.GetOptions{})
	if apierrors.IsNotFound(err) {
		return nil
	} else if err != nil {
		return err
	}
	if image := imageOf(live); image != imageOf(objects[i]) {
		return fmt.Errorf("nothing was done: Ballast runs here from the image %s; give --image, and again every other flag that it was installed with", image)
	}
	return nil
}

func (in *installation) print(objects []*unstructured.Unstructured) error {
	for _, object := range objects {
		text, err := yaml.Marshal(object)
		if err != nil {
			return err
		}
		if _, err := fmt.Fprintf(in.stdout, "---\n%s", text); err != nil {
			return err
		}
	}
	return nil
}

func (in *installation) apply(objects []*unstructured.Unstructured) error {
	for _, object := range objects {
		if _, err := in.resource(object).Apply(in.ctx, object.GetName(), object, metav1.ApplyOptions{FieldManager: "ballast-install", Force: true}); err != nil {
			return fmt.Errorf("applying %s: %w", objectName(object), err)
		}
		if err := in.say(objectName(object) + " applied"); err != nil {
			return err
		}
	}
	return nil
}

// isCurrent spares the API server the seconds that it takes to check a CRD anew.
func (in *installation) isCurrent(crd *unstructured.Unstructured) bool {
	live, err := in.resource(crd).Get(in.ctx, crd.GetName(), metav1.GetOptions{})
	if err != nil {
		return false // applying it tells of any real error
	}
	unstructured.RemoveNestedField(live.Object, "spec", "conversion") // a default
	return reflect.DeepEqual(live.Object["spec"], crd.Object["spec"]) && in.say(objectName(crd)+" unchanged") == nil
}

func (in *installation) awaitEstablished(crds []*unstructured.Unstructured) error {
	for _, crd := range crds {
		err := wait.PollUntilContextTimeout(in.ctx, 50*time.Millisecond, crdTimeout, true, func(ctx context.Context) (bool, error) {
			live, err := in.resource(crd).Get(ctx, crd.GetName(), metav1.GetOptions{})
			if err != nil {
				return false, err
			}
			conditions, _, _ := unstructured.NestedSlice(live.Object, "status", "conditions")
			return slices.ContainsFunc(conditions, func(entry any) bool {
				condition, _ := entry.(map[string]any)
				return condition["type"] == "Established" && condition["status"] == "True"
			}), nil
		})
		if err != nil {
			return fmt.Errorf("waiting for %s: %w; kubectl describe shows its conditions", objectName(crd), err)
		}
	}
	return nil
}

// revokeAllBut removes the rights that an earlier install granted for a kind that is now off, and a dashboard that is no longer asked for.
func (in *installation) revokeAllBut(wanted []*unstructured.Unstructured) error {
	everything := manifests.Options{Namespace: in.options.Namespace}
	for _, kind := range optionalKinds {
		everything.Support = append(everything.Support, kind.flag)
	}
	objects, err := manifests.Controller(everything)
	if err != nil {
		return err
	}
	dashboard, err := manifests.Dashboard(manifests.DashboardOptions{Namespace: in.options.Namespace})
	if err != nil {
		return err
	}
	for _, object := range slices.Concat(objects, dashboard) {
		if slices.ContainsFunc(wanted, func(other *unstructured.Unstructured) bool { return objectName(other) == objectName(object) }) {
			continue
		}
		err := in.resource(object).Delete(in.ctx, object.GetName(), metav1.DeleteOptions{})
		if err == nil {
			err = in.say(objectName(object) + " deleted")
		}
		if err != nil && !apierrors.IsNotFound(err) {
			return fmt.Errorf("deleting %s: %w", objectName(object), err)
		}
	}
	return nil
}

// resource needs no discovery, as every kind in the manifests has a regular plural.
func (in *installation) resource(object *unstructured.Unstructured) dynamic.ResourceInterface {
	plural, _ := meta.UnsafeGuessKindToResource(object.GroupVersionKind())
	return in.client.Resource(plural).Namespace(object.GetNamespace())
}

// imageOf is for a valid Deployment, which has a container.
func imageOf(deployment *unstructured.Unstructured) string {
	containers, _, _ := unstructured.NestedSlice(deployment.Object, "spec", "template", "spec", "containers")
	image, _ := containers[0].(map[string]any)["image"].(string)
	return image
}

func objectName(object *unstructured.Unstructured) string {
	return strings.ToLower(object.GetKind()) + "/" + object.GetName()
}
