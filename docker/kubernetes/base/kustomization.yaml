# One server with its own disk. It needs the secrets skulk-tls and skulk-tokens.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - service.yaml
  - stateful-set.yaml
labels:
  - pairs: {app.kubernetes.io/name: skulk}
    includeSelectors: true
images:
  - name: skulk
    newTag: 0.1.0
