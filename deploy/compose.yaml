# Replicas of Margin Lab behind nginx and its cache, at http://<this machine>:8080/lab/.
#     docker compose --file deploy/compose.yaml up --build --detach
name: margin-lab

services:
  lab:
    build: ..
    image: margin-lab
    command: ["--server.baseUrlPath=lab"]
    read_only: true
    tmpfs: [/tmp]
    # volumes: ["./lessons:/lessons:ro"]
    restart: unless-stopped
    deploy:
      replicas: ${REPLICAS:-2}
      resources:
        limits:
          cpus: "${CORES:-2}"

  nginx:
    image: nginx:stable-alpine
    # The name "lab" stands for every replica. nginx looks it up once, when it starts.
    command:
      - sh
      - -c
      - >-
        sed s/127.0.0.1:8501/lab:8501/ /margin-lab.conf >/etc/nginx/conf.d/default.conf
        && sed -i 's/worker_connections.*/worker_connections 8192;/' /etc/nginx/nginx.conf
        && exec nginx -g 'daemon off;'
    volumes: ["./nginx.conf:/margin-lab.conf:ro"]
    ports: ["${PORT:-8080}:80"]
    ulimits:
      nofile: 32768
    restart: unless-stopped
    depends_on:
      lab:
        condition: service_healthy
        restart: true
