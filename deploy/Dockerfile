# From the repository's root: docker build -f deploy/Dockerfile -t rota .
FROM python:3.11-slim AS build
COPY . /source
RUN python -m venv /opt/rota && /opt/rota/bin/pip install --no-cache-dir "/source[celery,ldap]"

FROM python:3.11-slim
# Steps leave orphans, which the first process must reap.
RUN apt-get update && apt-get install -y --no-install-recommends tini \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --create-home rota \
    && install -d -o rota -g rota -m 0700 /var/lib/rota
COPY --from=build /opt/rota /opt/rota
ENV PATH=/opt/rota/bin:$PATH ROTA_HOME=/var/lib/rota
USER rota
VOLUME /var/lib/rota
EXPOSE 8000
ENTRYPOINT ["tini", "--", "rota"]
CMD ["serve", "--host", "0.0.0.0"]
