apiVersion: v2
name: ballast
description: Releases applications by shifting request weights in Skipper
version: 0.1.0
kubeVersion: ">=1.30.0-0"
