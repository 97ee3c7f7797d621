# The bot and its Postgres. Put the settings in .env beside this file: POSTGRES_PASSWORD,
# SLACK_BOT_TOKEN, SLACK_APP_TOKEN or SLACK_SIGNING_SECRET, SAYSO_API_KEY, and SAYSO_PROJECT,
# the folder of your sayso.toml and graphs.
services:
  bot:
    build: .
    # Compose reads these as you, so they may have mode 600. The container's user cannot open them.
    env_file:
      - path: ${SAYSO_PROJECT}/.env
        required: false
      - .env
    environment:
      DATABASE_URL: postgresql://sayso@postgres/sayso
      # Kept out of the URL, where some characters would need escaping.
      PGPASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes:
      - type: bind
        source: ${SAYSO_PROJECT:?set it in .env to the folder of your sayso.toml}
        target: /project
        read_only: true
      - home:/home/sayso # finished lessons
    ports:
      - 127.0.0.1:8000:8000
    depends_on:
      postgres:
        condition: service_healthy
    init: true
    restart: unless-stopped
    stop_grace_period: 1m # running graphs drain first

  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: sayso
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, because the first start runs a temporary server on the socket alone.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=sayso]
      interval: 2s
      retries: 30
    restart: unless-stopped

volumes:
  home:
  postgres:
