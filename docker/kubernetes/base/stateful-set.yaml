apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: skulk
spec:
  serviceName: skulk
  # More would each have environments of their own. Replicas need PostgreSQL and a proxy that
  # routes by environment.
  replicas: 1
  template:
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      terminationGracePeriodSeconds: 60  # Above --drain-seconds.
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: skulkd
          image: skulk
          env:
            - {name: SKULKD_TLS_CERT, value: /etc/skulk/tls/tls.crt}
            - {name: SKULKD_TLS_KEY, value: /etc/skulk/tls/tls.key}
            - {name: SKULKD_TOKEN_FILE, value: /etc/skulk/tokens/tokens}
            - {name: SKULKD_LOG_FORMAT, value: json}
          ports:
            - {name: grpc, containerPort: 50515}
            - {name: monitoring, containerPort: 50516}
          startupProbe:
            httpGet: {path: /healthz, port: monitoring}
            periodSeconds: 2
            failureThreshold: 30
          livenessProbe:
            httpGet: {path: /healthz, port: monitoring}
            periodSeconds: 10
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /readyz, port: monitoring}
            periodSeconds: 2
            timeoutSeconds: 2
          resources:
            requests: {cpu: "2", memory: 4Gi}
            limits: {memory: 4Gi}  # skulkd takes 80% of it as its --max-memory.
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: data, mountPath: /var/lib/skulk}
            - {name: tmp, mountPath: /tmp}
            - {name: tls, mountPath: /etc/skulk/tls, readOnly: true}
            - {name: tokens, mountPath: /etc/skulk/tokens, readOnly: true}
      volumes:
        - name: tmp
          emptyDir: {}
        - name: tls
          secret: {secretName: skulk-tls, defaultMode: 0440}
        - name: tokens
          secret: {secretName: skulk-tokens, defaultMode: 0440}
  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 4Gi}
