package sandbox_test

import (
	"context"
	"fmt"
	"net/http"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/tools/cache"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/ballast-rollouts/ballast/e2e/sandbox"
)

func (f *fixture) faultyClient(kubeconfig, contentType string) (*sandbox.FaultProxy, kubernetes.Interface) {
	f.Helper()
	proxy, err := f.StartFaultProxy(kubeconfig)
	f.must(err)
	config, err := clientcmd.BuildConfigFromFlags("", proxy.Kubeconfig)
	f.must(err)
	config.ContentType = contentType
	return proxy, kubernetes.NewForConfigOrDie(config)
}

func (f *fixture) createConfigMap(client kubernetes.Interface, name string) error {
	configMap := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: name}}
	_, err := client.CoreV1().ConfigMaps(f.namespace).Create(f.ctx, configMap, metav1.CreateOptions{})
	return err
}

func writesFail(f *fixture) {
	proxy, client := f.faultyClient(f.Kubeconfig, runtime.ContentTypeProtobuf)
	for name, spoil := range map[string]func(float64, func(sandbox.APIRequest) bool) func(){
		"failed": proxy.FailWrites, "lost": proxy.LoseReplies,
	} {
		undo := spoil(1, func(r sandbox.APIRequest) bool { return r.Resource == "configmaps" && r.Namespace == f.namespace })
		if err := f.createConfigMap(client, name); !apierrors.IsInternalError(err) {
			f.Errorf("%s: want an internal error, got %v", name, err)
		}
		undo()
	}
	f.must(f.createConfigMap(client, "spared"))
	if got := f.kubectl("get", "configmaps", "--output=jsonpath={.items[*].metadata.name}"); got != "lost spared" {
		f.Errorf("want the ConfigMaps lost and spared, got %q", got)
	}
	if got := proxy.Counts()[sandbox.RequestKind{Verb: "create", Resource: "configmaps"}]; got != 3 {
		f.Errorf("counted %d creates, want 3", got)
	}

	f.must(f.CreateSkipperService(f.ctx, f.namespace, "skipper", f.skipper()))
	slices, err := client.DiscoveryV1().EndpointSlices(f.namespace).List(f.ctx, metav1.ListOptions{})
	f.must(err)
	slice := slices.Items[0]
	tally, err := sandbox.Load{
		URL: fmt.Sprintf("http://%s:%d/routes", slice.Endpoints[0].Addresses[0], *slice.Ports[0].Port), Method: http.MethodHead, Count: 1,
	}.Run(f.ctx)
	f.must(err) // Load refuses an address that has not been translated.
	if tally.Failed > 0 {
		f.Errorf("the Service does not lead to Skipper: %s", tally)
	}

	f.apply(`{apiVersion: v1, kind: ServiceAccount, metadata: {name: nobody}}`)
	kubeconfig, err := f.ServiceAccountKubeconfig(f.ctx, f.namespace, "nobody")
	f.must(err)
	_, nobody := f.faultyClient(kubeconfig, runtime.ContentTypeProtobuf)
	if err := f.createConfigMap(nobody, "forbidden"); !apierrors.IsForbidden(err) {
		f.Errorf("want a ServiceAccount without roles to be forbidden, got %v", err)
	}
}

func watchesFail(f *fixture) {
	for name, contentType := range map[string]string{"json": runtime.ContentTypeJSON, "protobuf": runtime.ContentTypeProtobuf} {
		proxy, client := f.faultyClient(f.Kubeconfig, contentType)
		store, informer := cache.NewInformerWithOptions(cache.InformerOptions{
			ListerWatcher: cache.NewListWatchFromClient(client.CoreV1().RESTClient(), "configmaps", f.namespace, fields.Everything()),
			ObjectType:    &corev1.ConfigMap{},
			Handler:       cache.ResourceEventHandlerFuncs{},
		})
		go informer.RunWithContext(f.ctx)
		cached := func(name string) func(context.Context) error {
			return func(context.Context) error {
				if _, ok, _ := store.GetByKey(f.namespace + "/" + name); !ok {
					return fmt.Errorf("%s is not in the cache", name)
				}
				return nil
			}
		}
		// The first may come with the list, so it takes the second to show that the watch is open.
		for _, suffix := range []string{"-listed", "-watched"} {
			f.must(f.createConfigMap(f.Client, name+suffix))
			f.eventually(cached(name + suffix))
		}

		release := proxy.Withhold("configmaps")
		f.kubectl("create", "configmap", name+"-withheld")
		if cached(name+"-withheld")(f.ctx) == nil {
			f.Errorf("%s: a withheld event arrived", name)
		}
		proxy.ExpireWatches()
		f.eventually(cached(name + "-withheld"))

		release()
		f.must(f.createConfigMap(f.Client, name+"-resumed"))
		f.eventually(cached(name + "-resumed"))
	}
}
