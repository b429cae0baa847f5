# Moves embedding, per-company work and tuning to Dask workers:
#   docker compose -f docker-compose.yml -f deployments/compose.dask.yml up -d --scale dask-worker=4
# Dask runs any code that it is sent and asks for no password, so none of its ports is published.

x-image: &image
  build: {context: ., dockerfile: deployments/Dockerfile}
  init: true
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

services:
  dask-scheduler:
    <<: *image
    command: [dask, scheduler, --no-dashboard]
    healthcheck:
      test: [CMD, python, -c, "import socket; socket.create_connection(('127.0.0.1', 8786), 5)"]
      interval: 10s
      start_period: 30s

  dask-worker:
    <<: *image
    command: [dask, worker, "tcp://dask-scheduler:8786", --nthreads, "1", --no-dashboard]
    depends_on:
      dask-scheduler: {condition: service_healthy}
    # Only so that the pretrained models are downloaded once. Workers never see the home.
    volumes: ["models:/home/techtrend/.cache"]
    deploy: {replicas: 2}

  techtrend:
    depends_on:
      dask-worker: {condition: service_started}
    environment:
      TECHTREND_DASK_SCHEDULER: tcp://dask-scheduler:8786
