# Prefect's server on PostgreSQL, and the service that runs the schedules. See docs/operations.md.
# There are no default passwords: put POSTGRES_PASSWORD and PREFECT_API_AUTH_STRING in a file .env beside this one.
name: techtrend

x-image: &image
  # The server runs from our image too, so that its Prefect is always the client's version.
  build: {context: ., dockerfile: deployments/Dockerfile}
  init: true
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

services:
  postgres:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: prefect
      POSTGRES_DB: prefect
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, prefect]
      interval: 5s
      retries: 20

  prefect:
    <<: *image
    command: [prefect, server, start]
    depends_on:
      postgres: {condition: service_healthy}
    environment:
      PREFECT_SERVER_API_HOST: 0.0.0.0
      PREFECT_SERVER_API_PORT: "4200"
      PREFECT_SERVER_API_AUTH_STRING: ${PREFECT_API_AUTH_STRING:?set it in .env, as name:password}
      PREFECT_SERVER_CORS_ALLOWED_ORIGINS: http://127.0.0.1:${TECHTREND_PORT:-4200}
      PREFECT_SERVER_CSRF_PROTECTION_ENABLED: "true"
      # The browser, not the container, calls this address. Relative, it is right wherever the page came from.
      PREFECT_SERVER_UI_API_URL: /api
      PREFECT_UI_STATIC_DIRECTORY: /home/techtrend/ui
      PREFECT_SERVER_ANALYTICS_ENABLED: "false"
      DO_NOT_TRACK: "1"
      # In parts, so that the password needs no URL escaping.
      PREFECT_SERVER_DATABASE_DRIVER: postgresql+asyncpg
      PREFECT_SERVER_DATABASE_HOST: postgres
      PREFECT_SERVER_DATABASE_PORT: "5432"
      PREFECT_SERVER_DATABASE_NAME: prefect
      PREFECT_SERVER_DATABASE_USER: prefect
      PREFECT_SERVER_DATABASE_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    ports: ["127.0.0.1:${TECHTREND_PORT:-4200}:4200"]
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:4200/api/ready', timeout=5)"]
      interval: 10s
      start_period: 120s

  techtrend:
    <<: *image
    command: [techtrend, serve]
    depends_on:
      prefect: {condition: service_healthy}
    environment:
      TECHTREND_HOME: /data
      PREFECT_API_URL: http://prefect:4200/api
      PREFECT_API_AUTH_STRING: ${PREFECT_API_AUTH_STRING:?set it in .env, as name:password}
      # Prefect's own check that the service is still asking for due runs. It listens inside the container only.
      PREFECT_RUNNER_SERVER_ENABLE: "true"
      PREFECT_RUNNER_SERVER_HOST: 127.0.0.1
      PREFECT_RUNNER_SERVER_PORT: "8080"
      # By name, since the whole .env would also bring the database's password. An empty one counts as not set.
      TECHTREND_APPRISE_URL: ${TECHTREND_APPRISE_URL:-}
      LENS_TOKEN: ${LENS_TOKEN:-}
      EPO_OPS_KEY: ${EPO_OPS_KEY:-}
      EPO_OPS_SECRET: ${EPO_OPS_SECRET:-}
      OPENALEX_KEY: ${OPENALEX_KEY:-}
      FRED_API_KEY: ${FRED_API_KEY:-}
      STACKEXCHANGE_KEY: ${STACKEXCHANGE_KEY:-}
      X_BEARER_TOKEN: ${X_BEARER_TOKEN:-}
    volumes: ["home:/data", "models:/home/techtrend/.cache"]
    stop_grace_period: 1m
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8080/health', timeout=5)"]
      interval: 30s
      start_period: 60s

volumes:
  postgres:
  home:
  models:
