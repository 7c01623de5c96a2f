apiVersion: apps/v1
kind: Deployment
metadata:
  name: shop-primary
  ownerReferences: [{kind: Canary, name: shop, controller: true}]
---
apiVersion: apps/v1
kind: deployment
metadata: {name: shop}
