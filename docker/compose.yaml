# One server for this machine: docker compose -f docker/compose.yaml up --build
name: skulk

services:
  skulkd:
    image: skulk
    build:
      context: ..
      dockerfile: docker/Dockerfile
    environment:
      # No TLS and no tokens, which is why the ports are published on loopback alone.
      SKULKD_INSECURE: "true"
    ports:
      - 127.0.0.1:50515:50515
      - 127.0.0.1:50516:50516
    volumes:
      - data:/var/lib/skulk
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    restart: unless-stopped
    stop_grace_period: 60s  # Above --drain-seconds.

volumes:
  data:
