ARG BASE=python:3.12-slim

FROM ${BASE} AS build
RUN python3 -m venv /opt/venv
ENV PATH=/opt/venv/bin:$PATH PIP_NO_CACHE_DIR=1
COPY requirements.txt /source/
RUN pip install --requirement /source/requirements.txt
COPY . /source
# Compiled for a generic processor, the kernels also fit machines other than the one that builds.
RUN pip install --no-deps /source \
    && NUMBA_CACHE_DIR=/opt/kernels NUMBA_CPU_NAME=generic \
       python -I -m core.kernels \
    && chmod -R a+rX /opt/kernels \
    && install --mode=755 /source/deploy/entrypoint.sh /source/deploy/healthcheck.py /opt/

FROM ${BASE}
RUN useradd --uid 10001 --no-create-home --home-dir /tmp --shell /usr/sbin/nologin lab \
    && mkdir /lessons
COPY --from=build /opt /opt
# A published port does not reach the container's loopback, so the server listens on all interfaces.
ENV PATH=/opt/venv/bin:$PATH \
    MARGIN_LAB_LESSONS=/lessons \
    NUMBA_CPU_NAME=generic \
    PYTHONUNBUFFERED=1 \
    STREAMLIT_SERVER_ADDRESS=0.0.0.0 \
    STREAMLIT_SERVER_HEADLESS=true
USER 10001:10001
EXPOSE 8501
HEALTHCHECK --interval=30s --timeout=10s --start-period=30s CMD ["python", "/opt/healthcheck.py"]
ENTRYPOINT ["/opt/entrypoint.sh"]
