# Gives the server an NVIDIA GPU: docker compose -f docker/compose.yaml -f docker/compose.gpu.yaml up
services:
  skulkd:
    environment:
      SKULKD_BACKEND: gpu
    deploy:
      resources:
        reservations:
          devices:
            - driver: nvidia
              count: 1
              capabilities: [gpu, compute, graphics, utility]
