# What `ballast install` applies by default. The components in optional/ match its --enable-... flags.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
- crds/ballast.dev_analysisruns.yaml
- crds/ballast.dev_analysistemplates.yaml
- crds/ballast.dev_clusteranalysistemplates.yaml
- crds/ballast.dev_freezes.yaml
- crds/ballast.dev_rollouts.yaml
- namespace.yaml
- users.yaml
- rbac.yaml
- controller.yaml
