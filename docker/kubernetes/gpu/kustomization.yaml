# The same server on an NVIDIA GPU, for a cluster with NVIDIA's device plug-in and runtime class.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - ../base
patches:
  - path: gpu.yaml
