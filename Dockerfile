# docker build -t ambient .
# docker run -d --restart unless-stopped -v ambient:/data --env-file .env -p 127.0.0.1:8420:8420 ambient
FROM python:3.11-slim AS build
RUN python -m venv /opt/ambient
WORKDIR /src
COPY requirements.txt requirements-dev.txt ./
# With what Bedrock and Vertex AI need in order to sign in, at the versions that the tests ran with.
RUN /opt/ambient/bin/pip install --no-cache-dir -r requirements.txt -c requirements-dev.txt boto3 'google-auth[requests]'
COPY pyproject.toml README.md ./
COPY bot bot
RUN /opt/ambient/bin/pip install --no-cache-dir --no-deps .

FROM python:3.11-slim
RUN useradd --uid 10001 --home-dir /data --no-create-home ambient && install -d -o ambient -g ambient /data
COPY --from=build /opt/ambient /opt/ambient
# A new named volume starts with this file, so the first start has something to do.
COPY --chown=ambient:ambient triggers.yaml /data/
ENV PATH=/opt/ambient/bin:$PATH AMBIENT_HOST=0.0.0.0 PORT=8420 PYTHONUNBUFFERED=1
USER 10001
# triggers.yaml, HEARTBEAT.md, .env and the SQLite database live here.
WORKDIR /data
VOLUME /data
EXPOSE 8420
HEALTHCHECK --interval=30s --timeout=10s --start-period=30s \
    CMD ["python", "-c", "import http.client as h, os, sys; c = h.HTTPConnection('127.0.0.1', int(os.environ['PORT']), timeout=5); c.request('GET', '/healthz'); sys.exit(c.getresponse().status != 200)"]
ENTRYPOINT ["ambient"]
CMD ["run"]
