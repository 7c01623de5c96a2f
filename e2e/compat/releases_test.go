package compat

import (
	"strings"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

// release is a way to go from v1 to v2, and the point in it at which Ballast is upgraded.
type release struct {
	// name is also that of the namespace, and the start of the host's.
	name string
	// spec is merged into that of baseRollout. In it and in objects, HOST stands for the release's host.
	spec    string
	objects []string
	// throughGateway sends the requests through Traefik instead of Skipper.
	throughGateway bool
	// slowPods keeps v2's pods from starting until after the upgrade.
	slowPods bool
	// leadUp follows the start of the release, and ends where the released controller leaves it.
	leadUp []move
	// newPhase is what the present version calls that state, where CHANGELOG.md says that it has changed.
	newPhase v1alpha1.Phase
	// finish takes it from there to the end.
	finish move
}

// move is a command or a change of the spec, or neither, and the state that comes of it.
type move struct {
	command []string
	spec    string
	until   func(v1alpha1.RolloutStatus) bool
}

const baseRollout = `
apiVersion: ballast.dev/v1alpha1
kind: Rollout
metadata: {name: shop}
spec:
  replicas: 4
  selector: {matchLabels: {app: shop}}
  template:
    metadata: {labels: {app: shop, app.kubernetes.io/version: v1}}
    spec:
      containers: [{name: app, image: "shop:v1", ports: [{containerPort: 18080}], resources: {requests: {cpu: 100m}}}]
  ingress: {hosts: [HOST], backendPort: 18080}
  strategy:
    canary:
      scaleDownDelaySeconds: 1
      steps: [{setWeight: 50}, {pause: {}}, {setWeight: 75}]
`

const (
	ownIngress = `{apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: own}, spec: {rules: [
  {host: HOST, http: {paths: [{path: /, pathType: Prefix, backend: {service: {name: own, port: {number: 80}}}}]}}]}}`
	httpRoute = `{apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, metadata: {name: shop}, spec: {
  parentRefs: [{name: traefik}], hostnames: [HOST],
  rules: [{backendRefs: [{name: stable, port: 80, weight: 100}, {name: canary, port: 80, weight: 0}]}]}}`
	deployment = `{apiVersion: apps/v1, kind: Deployment, metadata: {name: shop}, spec: {
  replicas: 4, selector: {matchLabels: {app: shop}},
  template: {metadata: {labels: {app: shop, app.kubernetes.io/version: v1}},
    spec: {containers: [{name: app, image: "shop:v1", ports: [{containerPort: 18080}]}]}}}}`
)

func service(name string) string {
	return "{apiVersion: v1, kind: Service, metadata: {name: " + name + "}, spec: {selector: {app: shop}, ports: [{name: http, port: 80, targetPort: 18080}]}}"
}

var (
	toPause = []move{{until: isPaused}}
	promote = move{command: []string{"promote", "shop"}}
)

var releases = []release{
	{
		// It is left at its second pause, so that it shows if the steps start again.
		name: "ingress",
		spec: `strategy: {canary: {steps: [{setWeight: 25}, {pause: {}}, {setWeight: 50}, {pause: {}}, {setWeight: 75}]}}`,
		leadUp: []move{{until: isPaused}, {command: promote.command, until: func(s v1alpha1.RolloutStatus) bool {
			return isPaused(s) && revision(s, "v2").Weight == 50
		}}},
		finish: promote,
	},
	{
		name:   "routegroup",
		spec:   `{ingress: null, routegroup: {hosts: [HOST], backendPort: 18080}}`,
		leadUp: toPause, finish: promote,
	},
	{
		// Its route is the narrower. A request that went to the other Rollout, which has no pods, would fail.
		name:    "shared-host",
		spec:    `{stickiness: {enabled: true}, ingress: {metadata: {annotations: {zalando.org/skipper-predicate: 'Method("GET")'}}}}`,
		objects: []string{strings.NewReplacer("name: shop", "name: wider", "app: shop", "app: wider", "replicas: 4", "replicas: 0").Replace(baseRollout)},
		leadUp:  toPause, finish: promote,
	},
	{
		name:    "moving-in",
		spec:    `ingress: {metadata: {annotations: {zalando.org/skipper-predicate: Weight(200)}}}`,
		objects: []string{service("own"), strings.Replace(ownIngress, "Prefix", "ImplementationSpecific", 1)},
		leadUp:  toPause, finish: promote,
	},
	{
		name:    "no-router",
		spec:    `{ingress: null, strategy: {canary: {scaleDownDelaySeconds: null, maxSurge: 1, maxUnavailable: 0}}}`,
		objects: []string{service("own"), ownIngress},
		leadUp:  toPause, finish: promote,
	},
	{
		// Traefik reports on a route a little before it serves it, so the delay must cover a busy machine.
		name: "gateway-api",
		spec: `{ingress: null, strategy: {canary: {
  scaleDownDelaySeconds: 4, stableService: stable, canaryService: canary, trafficRouting: {gatewayAPI: {httpRoute: shop}}}}}`,
		objects:        []string{service("stable"), service("canary"), httpRoute},
		throughGateway: true,
		leadUp:         toPause, finish: promote,
	},
	{
		name:   "blue-green",
		spec:   `strategy: {canary: null, blueGreen: {autoPromotionEnabled: false, scaleDownDelaySeconds: 1}}`,
		leadUp: toPause, finish: promote,
	},
	{
		name: "active-service",
		spec: `{ingress: null, strategy: {canary: null, blueGreen: {autoPromotionEnabled: false, scaleDownDelaySeconds: 1,
  activeService: own, previewService: preview, previewReplicaCount: 1, activeMetadata: {labels: {role: active}}}}}`,
		objects: []string{service("own"), service("preview"), ownIngress},
		leadUp:  toPause, finish: promote,
	},
	{
		name:   "batches",
		spec:   `strategy: {canary: null, batches: {numBatches: 2, batchPartition: 0, scaleDownDelaySeconds: 1}}`,
		leadUp: toPause, finish: move{spec: `strategy: {batches: {batchPartition: 1}}`},
	},
	{
		name: "autoscaler",
		spec: `autoscaler: {minReplicas: 1, maxReplicas: 8,
  metrics: [{type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 50}}}]}`,
		leadUp: toPause, finish: promote,
	},
	{
		name:    "workload-ref",
		spec:    `{template: null, workloadRef: {apiVersion: apps/v1, kind: Deployment, name: shop, scaleDown: progressively}}`,
		objects: []string{deployment},
		leadUp:  toPause, finish: promote,
	},
	{
		name:     "starting",
		spec:     `strategy: {canary: {steps: [{setWeight: 50}]}}`,
		slowPods: true,
		leadUp:   []move{{until: func(s v1alpha1.RolloutStatus) bool { return revision(s, "v2").Replicas == 2 }}},
	},
	{
		name: "aborted",
		spec: `strategy: {canary: {abortScaleDownDelaySeconds: 600}}`,
		leadUp: []move{{until: isPaused}, {command: []string{"abort", "shop"}, until: func(s v1alpha1.RolloutStatus) bool {
			return s.Phase == v1alpha1.Degraded && revision(s, "v1").Weight == 100
		}}},
		finish: move{spec: `strategy: {canary: {steps: [{setWeight: 50}]}}`, command: []string{"retry", "shop"}},
	},
	{
		name: "traffic",
		leadUp: []move{{until: isPaused}, {command: []string{"traffic", "shop", "v2", "70"}, until: func(s v1alpha1.RolloutStatus) bool {
			return isHealthy(s) && revision(s, "v2").Weight == 70
		}}},
		newPhase: v1alpha1.Paused,
		finish:   move{spec: `lifecycle: {scaledownTTLSeconds: 1}`, command: []string{"traffic", "shop", "v2", "100"}},
	},
	{
		// The delay is long so that the upgrade falls into it on any machine.
		name:   "draining",
		spec:   `strategy: {canary: {steps: null, scaleDownDelaySeconds: 600}}`,
		leadUp: []move{{until: isReleased}},
		finish: move{spec: `strategy: {canary: {scaleDownDelaySeconds: 1}}`},
	},
}

func revision(s v1alpha1.RolloutStatus, version string) v1alpha1.RevisionTraffic {
	for _, revision := range s.Traffic {
		if revision.Version == version {
			return revision
		}
	}
	return v1alpha1.RevisionTraffic{}
}

func isReleased(s v1alpha1.RolloutStatus) bool {
	return isHealthy(s) && s.StableRS == revision(s, "v2").PodTemplateHash
}
