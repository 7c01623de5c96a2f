package core_test

import (
	"fmt"
	"testing"
	"time"

	autoscalingv2 "k8s.io/api/autoscaling/v2"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ballast-rollouts/ballast/core/kinds"
	"github.com/ballast-rollouts/ballast/core/names"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

func template(image, ports string) string {
	return "template: {spec: {containers: [{name: app, image: " + image + ", ports: [" + ports + "]}]}}"
}

// setTemplate replaces the containers, where apply would merge them.
func (c cluster) setTemplate(image, ports string, more ...string) {
	c.edit(func(r *v1alpha1.Rollout) {
		r.Spec.Template.Spec.Containers = nil
		overlay(c.t, r, append(more, template(image, ports))...)
	})
}

func (c cluster) servicePorts(image string) []corev1.ServicePort {
	return c.Get(kinds.Service, c.replicaSet(image).Name).(*corev1.Service).Spec.Ports
}

// expectTarget follows the route's port as Skipper does: to the first port of the Service with that name or number.
func (c cluster) expectTarget(image string, want int32) {
	c.t.Helper()
	backend, ports := c.Rollout().Spec.Ingress.BackendPort, c.servicePorts(image)
	for _, port := range ports {
		if backend.String() == port.Name || backend.String() == fmt.Sprint(port.Port) {
			if port.TargetPort.IntVal == want {
				return
			}
			break
		}
	}
	c.t.Errorf("%s has the ports %v, want %s to lead to %d", image, ports, backend.String(), want)
}

const behind80 = "{ingress: {backendPort: 80}, service: {ports: [{port: 80, targetPort: 8080}]}}"

func TestEachRevisionIsReachedWhereItListens(t *testing.T) {
	const v1Ports, v2Ports = "{name: http, containerPort: 8080}", "{name: http, containerPort: 9090}"
	for name, test := range map[string]struct{ before, after, v1Ports, v2Ports string }{
		"with the backend port": {"{}", "ingress: {backendPort: 9090}", v1Ports, v2Ports},
		"with the port's name":  {"ingress: {backendPort: http}", "ingress: {backendPort: web}", v1Ports, "{name: web, containerPort: 9090}"},
		"behind a Service port": {behind80, "service: {ports: [{port: 80, targetPort: 9090}]}", v1Ports, v2Ports},
		"with the Service port": {behind80, "{ingress: {backendPort: 81}, service: {ports: [{port: 81, targetPort: 9090}]}}", v1Ports, v2Ports},
		"behind a name":         {"{ingress: {backendPort: 80}, service: {ports: [{port: 80, targetPort: http}]}}", "{}", v1Ports, v2Ports},
		"where only metrics are declared": {behind80, "service: {ports: [{port: 80, targetPort: 9090}]}",
			"{name: metrics, containerPort: 7070}", "{name: metrics, containerPort: 7070}"},
		"where nothing is declared": {behind80, "service: {ports: [{port: 80, targetPort: 9090}]}", "", ""},
	} {
		begin := func(t *testing.T) cluster {
			return running(t, withIngress, steps("{setWeight: 50}, {pause: {}}"), test.before, "template: null", "template: {metadata: {labels: {app: shop}}}", template("v1", test.v1Ports))
		}
		t.Run(name+", through an undo", func(t *testing.T) {
			c := begin(t)
			c.setTemplate("v2", test.v2Ports, test.after)
			c.expectTarget("v1", 8080)
			c.expectTarget("v2", 9090)
			c.setTemplate("v1", test.v1Ports)
			c.Run(time.Hour)
			c.expect("v1 4 at 100.0%")
			c.expectTarget("v1", 8080)
		})
		t.Run(name+", while paused", func(t *testing.T) {
			c := begin(t)
			c.apply("paused: true")
			c.setTemplate("v2", test.v2Ports, test.after)
			c.expectTarget("v1", 8080)
			c.apply("paused: false")
			c.expectTarget("v1", 8080)
			c.expectTarget("v2", 9090)
		})
		t.Run(name+", after it has drained", func(t *testing.T) {
			c := begin(t)
			c.setTemplate("v2", test.v2Ports, test.after)
			c.promote()
			c.Run(time.Hour)
			c.apply("traffic: [{revision: 1, weight: 1}, {revision: 2, weight: 1}]")
			c.expectTarget("v1", 8080)
			c.expectTarget("v2", 9090)
		})
	}
}

func TestARevisionWithoutARecordKeepsItsServicesTargets(t *testing.T) {
	c := running(t, withIngress, steps("{setWeight: 50}, {pause: {}}"), behind80)
	set := c.replicaSet("v1").DeepCopy()
	delete(set.Annotations, names.SettingsAnnotation)
	c.Put(kinds.ReplicaSet, set)
	c.setTemplate("v2", "{containerPort: 9090}", "service: {ports: [{port: 80, targetPort: 9090}]}")
	c.expectTarget("v1", 8080)
}

func TestATargetPortAloneOnlyMovesToWhereThePodsSayTheyListen(t *testing.T) {
	c := running(t, withIngress, steps(""), behind80)
	c.apply("service: {ports: [{port: 80, targetPort: 8008}]}")
	c.expectTarget("v1", 8080)
	c.expectPhase(v1alpha1.Healthy, "spec.service.ports[0].targetPort: "+c.replicaSet("v1").Name+" keeps 8080")

	c.release("v2")
	c.expectTarget("v2", 8008)
	c.apply(behind80)
	c.expectTarget("v2", 8080)
}

func TestTheRouteReachesTheTCPPort(t *testing.T) {
	c := running(t, withIngress, steps(""), "ingress: {backendPort: 80}",
		"service: {ports: [{name: quic, port: 80, targetPort: 8443, protocol: UDP}, {name: http, port: 80, targetPort: 8080}]}")
	c.expectTarget("v1", 8080)
}

func TestAPortIsFoundByEitherOfItsNames(t *testing.T) {
	c := running(t, withIngress, steps(""), "ingress: {backendPort: http}", template("v1", "{name: web, containerPort: 8080}, {name: http, containerPort: 8080}"))
	c.expectTarget("v1", 8080)
}

func TestAnUnnamedPortGetsANeutralNameAndKeepsAnEarlierOne(t *testing.T) {
	c := running(t, withIngress, steps("{setWeight: 50}, {pause: {}}"), behind80)
	service := c.Get(kinds.Service, c.replicaSet("v1").Name).(*corev1.Service).DeepCopy()
	service.Spec.Ports[0].Name = "tcp-80"
	c.Put(kinds.Service, service)
	c.release("v2")
	if old, added := c.servicePorts("v1"), c.servicePorts("v2"); len(old) != 1 || old[0].Name != "tcp-80" || added[0].Name != "port-80" {
		t.Errorf("the ports are %v and %v", old, added)
	}
}

func (c cluster) expectBounds(image, want string) {
	c.t.Helper()
	autoscaler := c.Get(kinds.Autoscaler, c.replicaSet(image).Name).(*autoscalingv2.HorizontalPodAutoscaler)
	if got := fmt.Sprint(*autoscaler.Spec.MinReplicas, "-", autoscaler.Spec.MaxReplicas); got != want {
		c.t.Errorf("%s has the bounds %s, want %s", image, got, want)
	}
}

func TestBoundsThatComeWithATemplateBelongToItsRevision(t *testing.T) {
	for _, hold := range []string{"paused: false", "paused: true", "ingress: {backendPort: 1}"} {
		t.Run(hold, func(t *testing.T) {
			c := running(t, withIngress, steps("{setWeight: 50}, {pause: {}}"), "autoscaler: {minReplicas: 6, maxReplicas: 12}")
			c.holdPods()
			c.apply(hold)
			c.setTemplate("v2", "{name: http, containerPort: 8080}", "autoscaler: {minReplicas: 1, maxReplicas: 2}")
			c.expectBounds("v1", "6-12")
			c.apply("paused: false", withIngress)
			c.expect("v1 6 at 100.0%, v2 2")
			c.abort()
			c.release("v1")
			c.Run(time.Hour)
			c.expect("v1 6 at 100.0%")
			c.expectBounds("v1", "6-12")
			c.expectPhase(v1alpha1.Healthy, "keeps the 6 to 12 replicas")

			c.apply("autoscaler: {minReplicas: 3, maxReplicas: 5}")
			c.expectBounds("v1", "3-5")
		})
	}
}

func TestBoundsThatAreEditedAloneReachEveryRevision(t *testing.T) {
	c := running(t, withIngress, steps("{setWeight: 50}, {pause: {}}"), "autoscaler: {minReplicas: 2, maxReplicas: 6}")
	c.release("v2")
	c.Run(time.Hour)
	c.apply("autoscaler: {minReplicas: 5, maxReplicas: 20}")
	c.expectBounds("v1", "5-20")
	c.expectBounds("v2", "5-20")
}

func TestARollbackBringsARevisionsBoundsBack(t *testing.T) {
	c := running(t, withIngress, steps(""), "autoscaler: {minReplicas: 6, maxReplicas: 12}")
	c.setTemplate("v2", "{name: http, containerPort: 8080}", "autoscaler: {minReplicas: 1, maxReplicas: 2}")
	c.Run(time.Hour)
	c.expect("v2 2 at 100.0%")
	c.release("v1")
	c.Run(time.Hour)
	c.expectBounds("v1", "6-12")
}

func TestBoundsThatAreEditedAloneReachARevisionThatComesBack(t *testing.T) {
	c := running(t, withIngress, steps(""), "autoscaler: {minReplicas: 2, maxReplicas: 4}")
	c.release("v2")
	c.Run(time.Hour)
	c.apply("autoscaler: {minReplicas: 20, maxReplicas: 40}")
	c.Run(time.Hour)
	c.expect("v2 20 at 100.0%")
	c.release("v1")
	c.Run(time.Hour)
	c.expect("v1 20 at 100.0%")
}

func TestStableKeepsItsBoundsWhenItsReplicaSetIsDeleted(t *testing.T) {
	c := running(t, withIngress, steps("{setWeight: 10}, {pause: {}}"), "autoscaler: {minReplicas: 6, maxReplicas: 12}")
	c.setTemplate("v2", "{name: http, containerPort: 8080}", "autoscaler: {minReplicas: 1, maxReplicas: 2}")
	c.abort()
	c.Run(time.Hour)
	c.Delete(kinds.ReplicaSet, c.replicaSet("v1").Name)
	c.Run(time.Hour)
	c.expectBounds("v1", "6-12")
}

func TestABackendPortThatStableUsesForMetricsStillReachesItsApplication(t *testing.T) {
	c := running(t, withIngress, steps("{setWeight: 10}, {pause: {}}"), template("v1", "{name: http, containerPort: 8080}, {name: metrics, containerPort: 9090}"))
	c.setTemplate("v2", "{name: http, containerPort: 9090}, {name: metrics, containerPort: 9091}", "ingress: {backendPort: 9090}")
	c.expectTarget("v1", 8080)
	c.setTemplate("v1", "{name: http, containerPort: 8080}, {name: metrics, containerPort: 9090}")
	c.Run(time.Hour)
	c.expectTarget("v1", 8080)
	c.expectPhase(v1alpha1.Healthy, "spec.ingress.backendPort")
}

func TestAnExperimentsBaselineIsReachedLikeStable(t *testing.T) {
	for name, ports := range map[string]string{"nothing declared": "", "metrics declared": "{name: metrics, containerPort: 7070}"} {
		t.Run(name, func(t *testing.T) {
			c := running(t, withIngress, behind80, steps("{experiment: {duration: 1h, templates: [{name: base, specRef: stable, weight: 20}]}}"),
				"template: null", "template: {metadata: {labels: {app: shop}}}", template("v1", ports))
			c.setTemplate("v2", ports, "service: {ports: [{port: 80, targetPort: 9090}]}")
			if len(c.ReplicaSets()) != 3 {
				t.Fatalf("there are %d revisions", len(c.ReplicaSets()))
			}
			for _, set := range c.ReplicaSets() {
				if set.Labels[v1alpha1.ExperimentLabel] != "" {
					if got := c.Get(kinds.Service, set.Name).(*corev1.Service).Spec.Ports[0].TargetPort.IntVal; got != 8080 {
						t.Errorf("the baseline runs %s at %s and is reached at %d", set.Spec.Template.Spec.Containers[0].Image, c.Weights()[set.Labels[v1alpha1.HashLabel]], got)
					}
				}
			}
		})
	}
}

func TestABackendPortAloneMovesOnlyToAPortThatThePodsDeclare(t *testing.T) {
	c := running(t, withIngress, steps(""), template("v1", "{name: http, containerPort: 8080}, {name: next, containerPort: 9090}"))
	c.apply("ingress: {backendPort: 9090}")
	c.expectTarget("v1", 9090)

	c.setTemplate("v2", "")
	c.apply("ingress: {backendPort: 3000}")
	c.Run(time.Hour)
	c.expectTarget("v2", 9090)
	c.expectPhase(v1alpha1.Healthy, "spec.ingress.backendPort: "+c.replicaSet("v2").Name+" keeps 9090")
	c.release("v3")
	c.expectTarget("v3", 3000)
}

func TestAnExperimentsRevisionNeverGetsAnAutoscaler(t *testing.T) {
	c := running(t, withIngress, "autoscaler: {maxReplicas: 8}", steps("{experiment: {templates: [{name: a, specRef: stable, weight: 10}]}}"))
	c.release("v2")
	c.apply("traffic: [{revision: latest, weight: 1}]", "paused: true")
	for _, set := range c.ReplicaSets() {
		if set.Labels[v1alpha1.ExperimentLabel] != "" && c.Get(kinds.Autoscaler, set.Name) != nil {
			t.Errorf("%s has one", set.Name)
		}
	}
}

func TestARevisionThatIsMadeDuringATrialGetsItsOwnBounds(t *testing.T) {
	c := asking(t, withIngress, "autoscaler: {maxReplicas: 12}", steps(toHalf))
	c.Refuses = func(kind *k8s.Kind, creates bool) bool { return kind == kinds.ReplicaSet && creates }
	c.release("v2")
	c.Refuses, c.HoldRouter = nil, true
	c.Edit(func(r *v1alpha1.Rollout) {
		overlay(t, r, "autoscaler: {maxReplicas: 4}", fmt.Sprintf(withFilter, "compress()"))
	})
	c.release("v3")
	c.HoldRouter = false
	c.Settle()
	if most := c.Get(kinds.Autoscaler, c.replicaSet("v3").Name).(*autoscalingv2.HorizontalPodAutoscaler).Spec.MaxReplicas; most != 4 {
		t.Errorf("v3 may have %d pods", most)
	}
}

func TestAnAutoscalerThatComesWithATemplateDoesNotShrinkStable(t *testing.T) {
	const small = "autoscaler: {minReplicas: 1, maxReplicas: 2}"
	c := running(t, withIngress, steps(toHalf))
	c.holdPods()
	c.Edit(func(r *v1alpha1.Rollout) { overlay(t, r, small) })
	c.release("v2")
	c.abort()
	c.Run(time.Hour)
	c.expect("v1 4 at 100.0%")

	alone := running(t, withIngress)
	alone.apply(small)
	alone.Run(time.Hour)
	alone.expect("v1 2 at 100.0%")
}

func TestAPortThatOnlyTheServiceHasRecordedStays(t *testing.T) {
	c := running(t, withIngress, "service: {ports: [{name: http, port: 8080}]}")
	before := c.replicaSet("v1").Annotations[names.SettingsAnnotation]
	c.apply("service: {ports: [{name: http, port: 8080}, {name: admin, port: 9000}]}")
	set := c.replicaSet("v1").DeepCopy()
	set.Annotations[names.SettingsAnnotation] = before
	c.Put(kinds.ReplicaSet, set)
	c.edit(func(r *v1alpha1.Rollout) { r.Spec.Service.Ports = r.Spec.Service.Ports[:1] })
	if ports := c.servicePorts("v1"); len(ports) != 2 {
		t.Errorf("the Service has the ports %v, want 9000 to stay", ports)
	}
}

func TestAutoscaledBatchesKeepTheirWeights(t *testing.T) {
	c := running(t, withIngress, "strategy: {batches: {numBatches: 4, batchPartition: 2}}", "autoscaler: {minReplicas: 12, maxReplicas: 12}")
	c.setTemplate("v2", "{name: http, containerPort: 8080}", "autoscaler: {minReplicas: 1, maxReplicas: 4}")
	c.Run(time.Hour)
	c.expect("v1 12 at 25.0%, v2 4 at 75.0%")
}

func TestARevisionThatIsMadeUnderAnEarlierSpecGetsItsOwnBounds(t *testing.T) {
	c := running(t, withIngress, steps("{setWeight: 50}, {pause: {}}"), "autoscaler: {minReplicas: 6, maxReplicas: 12}")
	c.Refuses = func(kind *k8s.Kind, _ bool) bool { return kind == kinds.ReplicaSet }
	c.setTemplate("v2", "{name: http, containerPort: 8080}", "autoscaler: {minReplicas: 1, maxReplicas: 2}")
	c.Refuses = nil
	c.apply("ingress: {backendPort: 1}")
	c.apply(withIngress)
	c.Run(time.Hour)
	c.expectBounds("v1", "6-12")
	c.expectBounds("v2", "1-2")
}

func TestTheSizeStaysWhenTheAutoscalerIsRemoved(t *testing.T) {
	for name, test := range map[string]struct{ image, replicas, want string }{
		"at rest":           {"v1", "replicas: 1", "v1 6 at 100.0%"},
		"in mid-release":    {"v2", "replicas: 1", "v1 6 at 50.0%, v2 3 at 50.0%"},
		"with a size given": {"v1", "replicas: 3", "v1 3 at 100.0%"},
	} {
		t.Run(name, func(t *testing.T) {
			c := running(t, withIngress, steps(toHalf), "replicas: 1", "autoscaler: {maxReplicas: 12}")
			c.SetLoad(6)
			c.Run(time.Hour)
			c.release(test.image)
			c.Run(time.Hour)
			c.apply("autoscaler: null", test.replicas)
			c.Run(time.Hour)
			c.expect(test.want)
		})
	}
}

func TestAKeptSizeLastsUntilReplicasIsSet(t *testing.T) {
	c := running(t, withIngress, steps(""), "replicas: 1", "autoscaler: {minReplicas: 6, maxReplicas: 12}")
	c.Edit(func(r *v1alpha1.Rollout) { r.Spec.Autoscaler = nil })
	c.release("v2")
	c.Run(time.Hour)
	c.Restore()
	c.Run(time.Hour)
	c.release("v1")
	c.Run(time.Hour)
	c.expect("v1 6 at 100.0%")
	c.expectPhase(v1alpha1.Healthy, "the 6 pods that the removed autoscaler had chosen stay")
	c.apply("replicas: 2")
	c.apply("replicas: 1")
	c.Run(time.Hour)
	c.expect("v1 1 at 100.0%")
}

func TestARestartAddsNoPodsWithoutEndWhileTheAutoscalerIsRefused(t *testing.T) {
	c := running(t, withIngress, steps(""), "autoscaler: {minReplicas: 4, maxReplicas: 4}")
	c.Refuses = func(kind *k8s.Kind, _ bool) bool { return kind == kinds.Autoscaler }
	c.Delete(kinds.Autoscaler, c.replicaSet("v1").Name)
	c.holdPods()
	c.Edit(func(r *v1alpha1.Rollout) { r.Spec.RestartAt = &metav1.Time{Time: c.Now} })
	c.Now = c.Now.Add(time.Minute)
	for range 10 {
		c.Turn()
	}
	c.expect("v1 5 at 100.0%")
}

func TestACostlierCanaryKeepsItsPodsWhenTheAutoscalerIsRemoved(t *testing.T) {
	c := running(t, withIngress, steps(toHalf), "replicas: 1", "autoscaler: {minReplicas: 2, maxReplicas: 20}")
	c.release("v2")
	set := c.replicaSet("v2").DeepCopy()
	set.Spec.Replicas = new(int32(9))
	c.Put(kinds.ReplicaSet, set)
	c.apply("autoscaler: null")
	c.Run(time.Hour)
	c.expect("v1 18 at 50.0%, v2 9 at 50.0%")
}
