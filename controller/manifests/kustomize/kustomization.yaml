# Makes kustomize treat a Rollout as it does a Deployment. List this folder under `components` in an application's base.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
configurations: [transformers.yaml]
openapi: {path: openapi.json}
