# Put POSTGRES_PASSWORD (letters and digits) and ROTA_SECRET_KEY in deploy/.env.
name: rota

x-rota: &rota
  build: {context: .., dockerfile: deploy/Dockerfile}
  restart: unless-stopped
  stop_grace_period: 60s
  depends_on:
    database: {condition: service_healthy}
  environment:
    ROTA_DATABASE_URL: postgresql://rota:${POSTGRES_PASSWORD:?}@database/rota
    ROTA_SECRET_KEY: ${ROTA_SECRET_KEY:?}
    ROTA_URL: ${ROTA_URL:-}
    ROTA_EMAIL_URL: ${ROTA_EMAIL_URL:-}
    ROTA_METRICS_TOKEN: ${ROTA_METRICS_TOKEN:-}
    ROTA_HEARTBEAT_URL: ${ROTA_HEARTBEAT_URL:-}
    FORWARDED_ALLOW_IPS: ${FORWARDED_ALLOW_IPS:-127.0.0.1}

services:
  database:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: rota
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, rota]
      interval: 5s
      retries: 12

  web:
    <<: *rota
    command: [web, --host, 0.0.0.0]
    ports: ["127.0.0.1:8000:8000"]
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - import urllib.request as r; r.urlopen("http://127.0.0.1:8000/health/web")
      interval: 15s

  scheduler:
    <<: *rota
    command: [scheduler]

  agent:
    <<: *rota
    command: [agent]
    hostname: agent
    # Its identity, and results that wait for delivery.
    volumes: ["agent:/var/lib/rota"]

volumes:
  database:
  agent:
