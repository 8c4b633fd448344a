FROM debian:bookworm-slim
RUN apt-get update && apt-get install -y --no-install-recommends kamailio && rm -r /var/lib/apt/lists
COPY dispatcher.cfg /etc/kamailio/
USER kamailio
ENTRYPOINT ["kamailio", "-DD", "-E", "-Y", "/tmp", "-f", "/etc/kamailio/dispatcher.cfg"]
