# Three replicas on PostgreSQL, behind HAProxy:
#   export SKULK_POSTGRES_PASSWORD=...
#   docker compose -f docker/compose.cluster.yaml up --build
name: skulk-cluster

x-replica: &replica
  image: skulk
  pull_policy: never
  environment:
    SKULKD_STORE: postgresql://skulk@postgres/skulk
    PGPASSWORD: &password ${SKULK_POSTGRES_PASSWORD:?choose a password for the database}
    # No TLS and no tokens, which is why the replicas are on an internal network, and the proxy's
    # port is published on loopback alone.
    SKULKD_INSECURE: "true"
  depends_on:
    postgres: {condition: service_healthy}
  networks: [inside]
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  restart: unless-stopped
  stop_grace_period: 60s  # Above --drain-seconds.

services:
  postgres:
    image: postgres:15
    environment:
      POSTGRES_USER: skulk
      POSTGRES_PASSWORD: *password
    volumes:
      - database:/var/lib/postgresql/data
    networks: [inside]
    healthcheck:
      # Over TCP, since the server that makes the database answers on the socket alone.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=skulk]
      interval: 2s
      retries: 30
    restart: unless-stopped

  replica-1:
    <<: *replica
    build:
      context: ..
      dockerfile: docker/Dockerfile
  replica-2: *replica
  replica-3: *replica

  proxy:
    image: haproxy:2.6
    environment:
      SKULK_PROXY_LISTEN: 0.0.0.0:50515
      SKULK_REPLICA_1: replica-1:50515
      SKULK_REPLICA_2: replica-2:50515
      SKULK_REPLICA_3: replica-3:50515
      SKULK_READY_PORT_1: 50516
      SKULK_READY_PORT_2: 50516
      SKULK_READY_PORT_3: 50516
    volumes:
      - ./haproxy.cfg:/usr/local/etc/haproxy/haproxy.cfg:ro
    ports:
      - 127.0.0.1:50515:50515
    networks: [inside, outside]
    depends_on: [replica-1, replica-2, replica-3]
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    restart: unless-stopped

networks:
  inside:
    internal: true
  outside:

volumes:
  database:
