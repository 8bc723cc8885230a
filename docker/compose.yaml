# RabbitMQ, a coordinator on H2, and workers that share a volume. Run ./init once, then `docker compose up`.
name: fanfold

x-fanfold: &fanfold
  restart: unless-stopped
  user: ${FANFOLD_UID:-10001}:10001
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  healthcheck:
    test: [CMD, curl, --silent, --fail, --output, /dev/null, "http://127.0.0.1:7420/actuator/health/readiness"]
    interval: 5s
    timeout: 5s
    retries: 6
    start_period: 2m

x-broker: &broker
  SPRING_RABBITMQ_HOST: rabbitmq
  SPRING_RABBITMQ_PORT: "5672"
  SPRING_RABBITMQ_USERNAME: fanfold
  SPRING_RABBITMQ_PASSWORD: ${RABBITMQ_PASSWORD:?run ./init first}

# It has the same path inside as outside, so a path means the same to `fanfold run` on the host as to a worker.
x-data: &data
  type: bind
  source: ${FANFOLD_DATA:?run ./init first}
  target: ${FANFOLD_DATA:?run ./init first}

services:
  rabbitmq:
    image: rabbitmq:4.2
    # RabbitMQ finds its data by the host's name.
    hostname: rabbitmq
    restart: unless-stopped
    environment:
      RABBITMQ_DEFAULT_USER: fanfold
      RABBITMQ_DEFAULT_PASS: ${RABBITMQ_PASSWORD:?run ./init first}
    volumes:
      - rabbitmq:/var/lib/rabbitmq
    healthcheck:
      # rabbitmq-diagnostics runs as root here, and may create the Erlang cookie before the server does.
      test: [CMD, bash, -c, ": < /dev/tcp/127.0.0.1/5672"]
      interval: 5s
      timeout: 5s
      retries: 6
      start_period: 1m

  coordinator:
    <<: *fanfold
    image: fanfold-coordinator
    build: { context: .., dockerfile: docker/Dockerfile, target: coordinator }
    pull_policy: build
    environment:
      <<: *broker
      FANFOLD_TOKEN: ${FANFOLD_TOKEN:?run ./init first}
      FANFOLD_STORAGE: /srv/fanfold
    ports:
      - 127.0.0.1:${FANFOLD_PORT:-7420}:7420
    volumes:
      - coordinator:/var/lib/fanfold
      - storage:/srv/fanfold
      - *data
    stop_grace_period: 30s
    depends_on:
      rabbitmq: { condition: service_healthy }

  worker:
    <<: *fanfold
    image: fanfold-worker
    build: { context: .., dockerfile: docker/Dockerfile, target: worker }
    pull_policy: build
    deploy:
      replicas: ${FANFOLD_WORKERS:-2}
    environment:
      <<: *broker
      FANFOLD_WORKER_SLOTS: ${FANFOLD_SLOTS:-2}
      FANFOLD_WORKER_MEMORY: ${FANFOLD_MEMORY:-512MB}
      FANFOLD_WORKER_DRAINTIMEOUT: 60s
    volumes:
      - storage:/srv/fanfold
      - *data
    # Longer than the drain, so that a worker can hand back what it could not finish.
    stop_grace_period: 90s
    depends_on:
      coordinator: { condition: service_healthy }

volumes:
  rabbitmq:
  coordinator:
  storage:
