apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: skulk
spec:
  template:
    spec:
      runtimeClassName: nvidia
      tolerations:
        - {key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}
      containers:
        - name: skulkd
          env:
            - {name: SKULKD_BACKEND, value: gpu}
          resources:
            limits: {nvidia.com/gpu: 1}
