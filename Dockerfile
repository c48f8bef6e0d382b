FROM python:3.13-slim AS base
# Compiled kernels are keyed on the processor. Naming a common one lets the image's kernels serve on any host.
FROM base AS amd64
ARG CPU=x86-64-v3
ENV NUMBA_CPU_NAME=$CPU
FROM base AS arm64
ENV NUMBA_CPU_NAME=generic

FROM ${TARGETARCH} AS platform
ENV NUMBA_CPU_FEATURES="" PATH=/opt/prunery/bin:$PATH

FROM platform AS build
WORKDIR /source
COPY requirements.txt ./
RUN python -m venv /opt/prunery && pip install --no-cache-dir --no-deps --requirement requirements.txt
COPY . ./
RUN pip install --no-cache-dir --no-deps . && install scripts/entrypoint /opt/prunery/bin/
RUN PRUNERY_CACHE_DIR=/opt/prunery/kernels python -P -c "import engine; engine.warm_up(True); engine.warm_up(False)" \
    && chmod -R a+rX /opt/prunery/kernels

FROM platform
RUN useradd --uid 10001 prunery && install -d -o prunery /data
COPY --from=build /opt/prunery /opt/prunery
ENV PRUNERY_CACHE_DIR=/tmp/kernels
USER 10001
WORKDIR /data
EXPOSE 8000
HEALTHCHECK --interval=10s --timeout=5s --start-period=30s \
    CMD ["python", "-c", "import httpx; httpx.get('http://127.0.0.1:8000/healthz', trust_env=False).raise_for_status()"]
ENTRYPOINT ["entrypoint"]
CMD ["serve", "--host", "0.0.0.0"]
