# The bot alone: mount the folder of your sayso.toml at /project, and set DATABASE_URL.
# For the packages that your graphs need, build an image of your own on top of this one.
FROM python:3.12-slim

RUN --mount=type=bind,target=/source \
    pip install --no-cache-dir -c /source/constraints.txt '/source[langchain]'

RUN useradd --create-home --uid 10001 sayso
USER 10001
WORKDIR /project
ENV PYTHONUNBUFFERED=1 SAYSO_LESSON_DIR=/home/sayso/lessons

EXPOSE 8000
# Not /healthz: that fails while Slack or Postgres is down, which a restart would not mend.
HEALTHCHECK --start-period=30s \
    CMD ["python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/livez', timeout=5)"]
ENTRYPOINT ["sayso"]
CMD ["serve", "--host", "0.0.0.0", "--port", "8000"]
