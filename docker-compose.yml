# PostgreSQL, the API and workers. Set POSTGRES_PASSWORD and PRUNERY_API_KEYS, in the shell or in .env, then:
#   docker compose up --build --scale worker=3
name: prunery

x-prunery: &prunery
  build: .
  environment:
    PRUNERY_DATABASE_URL: postgresql://prunery@database/prunery
    # Kept out of the URL, where some characters would need escaping.
    PGPASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD to a secret of your own}
    PRUNERY_API_KEYS: ${PRUNERY_API_KEYS:?Set PRUNERY_API_KEYS to a secret of your own}
    PRUNERY_READ_KEYS: ${PRUNERY_READ_KEYS:-}
  env_file:
    - path: .env
      required: false
  depends_on:
    database:
      condition: service_healthy
  init: true
  restart: unless-stopped
  stop_grace_period: 20s
  read_only: true
  volumes:
    - /tmp # Uploads are spooled here, so it is on disk.
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

services:
  database:
    image: postgres:17
    environment:
      POSTGRES_USER: prunery
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD to a secret of your own}
    command: [postgres, -c, max_connections=200, -c, max_wal_size=4GB]
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, since the temporary server of the first start listens only on a socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=prunery]
      interval: 2s
      retries: 30
    restart: unless-stopped

  api:
    <<: *prunery
    command: [serve, --host, 0.0.0.0, --no-worker, --processes, "${API_PROCESSES:-2}"]
    ports:
      - ${API_ADDRESS:-127.0.0.1:8000}:8000

  worker:
    <<: *prunery
    command: [worker]
    healthcheck:
      disable: true # A worker has no port. /readyz counts those that are alive.

volumes:
  database:
