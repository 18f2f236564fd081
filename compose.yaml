# A server, a worker and PostgreSQL. See docs/guides/deploy.md.
x-memorist: &memorist
  build: .
  restart: unless-stopped
  # Requests and then steps each get 20 seconds to finish.
  stop_grace_period: 45s
  depends_on:
    database: {condition: service_healthy}
  # This starts with the image's embedding model, and keeps any other that is downloaded.
  volumes: [models:/app/models]
  environment:
    MEMORIST_DB: postgresql://memorist@database/memorist
    PGPASSWORD: ${POSTGRES_PASSWORD:?Set it in .env}
    MEMORIST_ADMIN_KEY: ${MEMORIST_ADMIN_KEY:?Set it in .env}
    MEMORIST_KEEP_RUNS_DAYS: 30
    MEMORIST_MASK_SECRETS: ${MEMORIST_MASK_SECRETS:-memories}
    MEMORIST_LLM_URL: ${MEMORIST_LLM_URL:-}
    MEMORIST_LLM_MODEL: ${MEMORIST_LLM_MODEL:-}
    MEMORIST_LLM_API_KEY: ${MEMORIST_LLM_API_KEY:-}
    MEMORIST_LLM_TIMEOUT: ${MEMORIST_LLM_TIMEOUT:-}
    MEMORIST_LLM_CONCURRENCY: ${MEMORIST_LLM_CONCURRENCY:-}
    MEMORIST_EMBEDDER: ${MEMORIST_EMBEDDER:-}
    MEMORIST_EMBEDDER_QUERY_PREFIX: ${MEMORIST_EMBEDDER_QUERY_PREFIX:-}
    MEMORIST_EMBEDDER_PASSAGE_PREFIX: ${MEMORIST_EMBEDDER_PASSAGE_PREFIX:-}
    MEMORIST_EMBEDDER_URL: ${MEMORIST_EMBEDDER_URL:-}
    MEMORIST_EMBEDDER_MODEL: ${MEMORIST_EMBEDDER_MODEL:-}
    MEMORIST_EMBEDDER_API_KEY: ${MEMORIST_EMBEDDER_API_KEY:-}

services:
  server:
    <<: *memorist
    ports: ["127.0.0.1:8420:8420"]

  worker:
    <<: *memorist
    command: [worker, --host, 0.0.0.0, --port, "8420"]

  database:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: memorist
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set it in .env}
    volumes: [database:/var/lib/postgresql/data]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, memorist]
      interval: 2s
      retries: 30

volumes:
  database:
  models:
