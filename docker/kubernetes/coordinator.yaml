apiVersion: v1
kind: Service
metadata:
  name: fanfold-coordinator
spec:
  selector: { app.kubernetes.io/name: fanfold, app.kubernetes.io/component: coordinator }
  ports:
    - { name: http, port: 7420, targetPort: http }
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: fanfold-coordinator
spec:
  replicas: 1
  # A standby is never ready, so a rolling update would wait for the new pod for ever.
  strategy: { type: Recreate }
  selector:
    matchLabels: { app.kubernetes.io/name: fanfold, app.kubernetes.io/component: coordinator }
  template:
    metadata:
      labels: { app.kubernetes.io/name: fanfold, app.kubernetes.io/component: coordinator }
    spec:
      terminationGracePeriodSeconds: 30
      automountServiceAccountToken: false
      # Otherwise the service's name would turn into FANFOLD_COORDINATOR_* variables, which read as settings.
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        fsGroup: 10001
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: coordinator
          image: fanfold-coordinator
          envFrom:
            - secretRef: { name: fanfold-cluster }
            - secretRef: { name: fanfold-coordinator }
          env:
            - { name: FANFOLD_JAVA_OPTS, value: "-XX:MaxRAMPercentage=65" }
          resources:
            requests: { cpu: "1", memory: 2Gi }
            limits: { memory: 2Gi }
          ports:
            - { name: http, containerPort: 7420 }
          startupProbe:
            httpGet: { path: /actuator/health/liveness, port: http }
            periodSeconds: 2
            failureThreshold: 90
          livenessProbe:
            httpGet: { path: /actuator/health/liveness, port: http }
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: { path: /actuator/health/readiness, port: http }
            periodSeconds: 5
            timeoutSeconds: 5
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: home, mountPath: /var/lib/fanfold }
            - { name: tmp, mountPath: /tmp }
      volumes:
        - { name: home, emptyDir: {} }
        - { name: tmp, emptyDir: {} }
