package sandbox

import (
	"context"
	"net"
	"path/filepath"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
)

// InClusterIP is the cluster IP of the Service "kubernetes" with Options.RealNode.
const InClusterIP = "10.96.0.1"

func (s *Sandbox) startEtcd(ctx context.Context) (url string, err error) {
	clients, err := s.FreeAddress()
	if err != nil {
		return "", err
	}
	peers, err := s.FreeAddress()
	if err != nil {
		return "", err
	}
	url = "http://" + clients
	etcd, err := s.runProgram("etcd",
		"--data-dir="+filepath.Join(s.Dir, "etcd"),
		"--listen-client-urls="+url,
		"--advertise-client-urls="+url,
		"--listen-peer-urls=http://"+peers,
		"--initial-advertise-peer-urls=http://"+peers,
		"--initial-cluster=default=http://"+peers,
		"--unsafe-no-fsync",
		"--logger=zap",
		"--log-level=error",
	)
	if err != nil {
		return "", err
	}
	return url, etcd.WaitHTTP(ctx, url+"/version")
}

func (s *Sandbox) startAPIServer(ctx context.Context, options Options) (err error) {
	if s.identity, err = createIdentity(s.Dir); err != nil {
		return err
	}
	etcdURL, err := s.startEtcd(ctx)
	if err != nil {
		return err
	}
	address, err := s.FreeAddress()
	if err != nil {
		return err
	}
	// No controller makes the default ServiceAccounts that this plugin would demand.
	services, disabledPlugin := "127.1.0.0/16", "ServiceAccount"
	if options.RealNode {
		// No controller lifts the taint that this plugin would put on a new node.
		address, services, disabledPlugin = InClusterIP+":443", InClusterIP+"/16", "TaintNodesByCondition"
	}
	if err := s.connect(address); err != nil {
		return err
	}
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		return err
	}
	// Streaming lists need progress notifications, which this etcd cannot send on request.
	features := append([]string{"--feature-gates=WatchList=false"}, options.APIServerFlags...)
	if options.ManyServices {
		features = append(features, "--emulated-version=1.33", "--feature-gates=MultiCIDRServiceAllocator=false")
	}
	s.apiServer, err = s.runProgram("kube-apiserver", append(features,
		"--etcd-servers="+etcdURL,
		"--bind-address="+host,
		"--secure-port="+port,
		"--advertise-address=127.0.0.1",
		"--endpoint-reconciler-type=none",
		"--service-cluster-ip-range="+services,
		"--tls-cert-file="+filepath.Join(s.Dir, certFile),
		"--tls-private-key-file="+filepath.Join(s.Dir, keyFile),
		"--token-auth-file="+filepath.Join(s.Dir, tokenFile),
		"--authorization-mode=RBAC",
		"--service-account-issuer=https://"+address,
		"--service-account-key-file="+filepath.Join(s.Dir, signingKeyFile),
		"--service-account-signing-key-file="+filepath.Join(s.Dir, signingKeyFile),
		// Some clusters enable it, and it asks for more rights.
		"--enable-admission-plugins=OwnerReferencesPermissionEnforcement",
		"--disable-admission-plugins="+disabledPlugin,
		"--enable-priority-and-fairness=false",
	)...)
	if err != nil {
		return err
	}
	return s.waitForAPIServer(ctx)
}

// connect sets up the administrator's kubeconfig and clients.
func (s *Sandbox) connect(address string) (err error) {
	if s.Kubeconfig, err = s.writeKubeconfig("https://"+address, s.identity.adminToken); err != nil {
		return err
	}
	if s.Config, err = clientcmd.BuildConfigFromFlags("", s.Kubeconfig); err != nil {
		return err
	}
	s.Config.QPS = -1
	s.Config.DisableCompression = true
	if s.Dynamic, err = dynamic.NewForConfig(s.Config); err != nil {
		return err
	}
	protobuf := rest.CopyConfig(s.Config)
	protobuf.ContentType = runtime.ContentTypeProtobuf
	s.Client, err = kubernetes.NewForConfig(protobuf)
	return err
}

func (s *Sandbox) waitForAPIServer(ctx context.Context) error {
	return s.apiServer.waitUntil(ctx, func(ctx context.Context) error {
		for _, path := range []string{"/readyz", "/api/v1/namespaces/default"} {
			if _, err := s.get(ctx, path); err != nil {
				return err
			}
		}
		return nil
	})
}

// get reads a path of the API server, as JSON where there is a choice.
func (s *Sandbox) get(ctx context.Context, path string) ([]byte, error) {
	return s.Client.Discovery().RESTClient().Get().AbsPath(path).
		SetHeader("Accept", "application/json, */*").MaxRetries(0).DoRaw(ctx)
}

// RestartAPIServer kills the API server and returns once it serves again, at the same address.
func (s *Sandbox) RestartAPIServer(ctx context.Context) error {
	if err := s.apiServer.Restart(); err != nil {
		return err
	}
	return s.waitForAPIServer(ctx)
}

func (s *Sandbox) startControllerManager(options Options) (err error) {
	controllers := "replicaset,deployment,endpointslice,garbagecollector,namespace,resourcequota," +
		"disruption,job,horizontalpodautoscaling,clusterrole-aggregation"
	if options.RealNode {
		controllers += ",serviceaccount,root-ca-cert-publisher"
	}
	if options.Endpoints {
		controllers += ",endpoint"
	}
	s.controllerManager, err = s.runProgram("kube-controller-manager",
		"--kubeconfig="+s.Kubeconfig,
		"--leader-elect=false",
		"--secure-port=0",
		"--kube-api-qps=5000",
		"--kube-api-burst=5000",
		"--controllers="+controllers,
		"--endpointslice-updates-batch-period="+options.EndpointDelay.String(),
		"--horizontal-pod-autoscaler-sync-period=1s",
		"--horizontal-pod-autoscaler-downscale-stabilization=3s",
		"--horizontal-pod-autoscaler-cpu-initialization-period=0s",
	)
	return err
}

// RestartControllerManager makes the garbage collector and the autoscaler see new CRDs at once.
func (s *Sandbox) RestartControllerManager() error { return s.controllerManager.Restart() }
