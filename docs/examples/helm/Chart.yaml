apiVersion: v2
name: shop
description: An application's chart with a Rollout in place of its Deployment, Service and Ingress
version: 0.1.0
