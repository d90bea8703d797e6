apiVersion: v1
kind: Service
metadata:
  name: skulk
spec:
  ports:
    - {name: grpc, port: 50515, targetPort: grpc}
    - {name: monitoring, port: 50516, targetPort: monitoring}
