# A coordinator and its workers, on a RabbitMQ, a PostgreSQL and a bucket that you provide. docs/deployment.md says
# what the two .env files hold. A changed setting or secret restarts the pods that use it.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - coordinator.yaml
  - worker.yaml
images:
  - name: fanfold-coordinator
    newName: registry.example.com/fanfold-coordinator
    newTag: 0.1.0
  - name: fanfold-worker
    newName: registry.example.com/fanfold-worker
    newTag: 0.1.0
secretGenerator:
  - name: fanfold-cluster
    envs: [cluster.env]
  - name: fanfold-coordinator
    envs: [coordinator.env]
