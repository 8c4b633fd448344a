# drachtio-server, gateway and attendant on one Linux host. docs/deployment.md says what to put in .env.
# The profile "cluster" adds PostgreSQL, a second node and Kamailio: see docs/several-machines.md.
#
# All use the host's network, so the addresses in SIP and SDP are ones that other machines can reach.
# Only SIP and RTP listen on PUTTHROUGH_SIP_HOST; drachtio's admin port, the API and PostgreSQL stay on loopback.
name: putthrough

x-service: &service
  network_mode: host
  restart: unless-stopped
  init: true
  # Calls in hand have 30 s to finish.
  stop_grace_period: 40s
  security_opt: [no-new-privileges:true]
  logging:
    driver: local

x-settings: &settings
  PUTTHROUGH_SIP_HOST: ${PUTTHROUGH_SIP_HOST:?the IPv4 address of this host that the phone system calls}
  PUTTHROUGH_SIP_PORT: ${PUTTHROUGH_SIP_PORT:-5060}
  PUTTHROUGH_HTTP_PORT: ${PUTTHROUGH_HTTP_PORT:-8080}
  PUTTHROUGH_GATEWAY_TOKEN: ${PUTTHROUGH_GATEWAY_TOKEN:?a random secret, such as from openssl rand -hex 24}

x-gateway-settings: &gateway-settings
  PUTTHROUGH_SIP_PEERS: ${PUTTHROUGH_SIP_PEERS:?the addresses that may call, such as 192.0.2.10}
  PUTTHROUGH_PBX: ${PUTTHROUGH_PBX:-}
  PUTTHROUGH_OUTBOUND_PROXY: ${PUTTHROUGH_OUTBOUND_PROXY:-}
  PUTTHROUGH_KEEPALIVE_SECONDS: ${PUTTHROUGH_KEEPALIVE_SECONDS:-}
  PUTTHROUGH_SRTP: ${PUTTHROUGH_SRTP:-}
  PUTTHROUGH_TRANSFER: ${PUTTHROUGH_TRANSFER:-}
  PUTTHROUGH_RING_SECONDS: ${PUTTHROUGH_RING_SECONDS:-}
  PUTTHROUGH_MAX_CALLS: ${PUTTHROUGH_MAX_CALLS:-}

x-second-node: &second-node
  PUTTHROUGH_SIP_PORT: ${CLUSTER_SECOND_SIP_PORT:-5080}
  PUTTHROUGH_HTTP_PORT: ${CLUSTER_SECOND_HTTP_PORT:-8081}

services:
  drachtio:
    <<: *service
    image: drachtio/drachtio-server:0.9.10
    command:
      - drachtio
      - --contact
      - sip:${PUTTHROUGH_SIP_HOST}:${PUTTHROUGH_SIP_PORT:-5060};transport=udp,tcp
      - --address
      - 127.0.0.1
      - --port
      - ${PUTTHROUGH_DRACHTIO_PORT:-9022}
      - --loglevel
      - notice
      - --sofia-loglevel
      - '1'
    environment:
      # Left empty, this would fall back to the image's well-known secret.
      DRACHTIO_SECRET: ${PUTTHROUGH_DRACHTIO_SECRET:?a random secret, such as from openssl rand -hex 24}

  gateway:
    <<: *service
    build: .
    command: [serve, --role, gateway]
    depends_on: [drachtio, attendant]
    environment:
      <<: [*settings, *gateway-settings]
      PUTTHROUGH_SIGNALLING: drachtio
      PUTTHROUGH_DRACHTIO_PORT: ${PUTTHROUGH_DRACHTIO_PORT:-9022}
      PUTTHROUGH_DRACHTIO_SECRET: ${PUTTHROUGH_DRACHTIO_SECRET}
      PUTTHROUGH_RTP_PORTS: ${PUTTHROUGH_RTP_PORTS:-}
      PUTTHROUGH_SIP_USER: ${PUTTHROUGH_SIP_USER:-}
      PUTTHROUGH_SIP_AUTH_USER: ${PUTTHROUGH_SIP_AUTH_USER:-}
      PUTTHROUGH_SIP_PASSWORD: ${PUTTHROUGH_SIP_PASSWORD:-}
      PUTTHROUGH_REGISTER_SECONDS: ${PUTTHROUGH_REGISTER_SECONDS:-}

  attendant:
    <<: *service
    build: .
    command: [serve, --role, attendant]
    environment: &attendant-settings
      <<: *settings
      PUTTHROUGH_DATABASE_URL: ${PUTTHROUGH_DATABASE_URL:-${CLUSTER_DATABASE_PASSWORD:+postgres://putthrough:${CLUSTER_DATABASE_PASSWORD}@127.0.0.1:${CLUSTER_DATABASE_PORT:-5432}/putthrough}}
      PUTTHROUGH_ADMIN_TOKEN: ${PUTTHROUGH_ADMIN_TOKEN:-}
      PUTTHROUGH_OPERATOR: ${PUTTHROUGH_OPERATOR:-}
      PUTTHROUGH_SEED_FILE: ${PUTTHROUGH_SEED_FILE:-none}
      PUTTHROUGH_MODEL: ${PUTTHROUGH_MODEL:-}
      PUTTHROUGH_MODEL_DIR: ${PUTTHROUGH_MODEL_DIR:-}
      PUTTHROUGH_SEARCH: ${PUTTHROUGH_SEARCH:-}
      PUTTHROUGH_GRAMMAR_DIR: ${PUTTHROUGH_GRAMMAR_DIR:-}
      PUTTHROUGH_PROMPT_DIR: ${PUTTHROUGH_PROMPT_DIR:-}
      PUTTHROUGH_VOICE: ${PUTTHROUGH_VOICE:-}
      PUTTHROUGH_COUNTRY: ${PUTTHROUGH_COUNTRY:-}
      PUTTHROUGH_ALLOWED_PREFIXES: ${PUTTHROUGH_ALLOWED_PREFIXES:-}
      PUTTHROUGH_INTERNAL_LINES: ${PUTTHROUGH_INTERNAL_LINES:-}
      PUTTHROUGH_INTERNAL_TRUNKS: ${PUTTHROUGH_INTERNAL_TRUNKS:-}
      PUTTHROUGH_LDAP_URL: ${PUTTHROUGH_LDAP_URL:-}
      PUTTHROUGH_LDAP_BASE_DN: ${PUTTHROUGH_LDAP_BASE_DN:-}
      PUTTHROUGH_LDAP_BIND_DN: ${PUTTHROUGH_LDAP_BIND_DN:-}
      PUTTHROUGH_LDAP_PASSWORD: ${PUTTHROUGH_LDAP_PASSWORD:-}
      PUTTHROUGH_LDAP_FILTER: ${PUTTHROUGH_LDAP_FILTER:-}
      PUTTHROUGH_LDAP_SYNC_MINUTES: ${PUTTHROUGH_LDAP_SYNC_MINUTES:-}
      PUTTHROUGH_TWILIO_AUTH_TOKEN: ${PUTTHROUGH_TWILIO_AUTH_TOKEN:-}
      PUTTHROUGH_TWILIO_SIP_DOMAIN: ${PUTTHROUGH_TWILIO_SIP_DOMAIN:-}
      PUTTHROUGH_PUBLIC_URL: ${PUTTHROUGH_PUBLIC_URL:-}
    volumes:
      - data:/app/data
      - ./directory:/app/directory:ro
      - ./grammars:/app/grammars:ro

  postgres:
    <<: *service
    profiles: [cluster]
    image: postgres:15-bookworm
    command: [postgres, -c, listen_addresses=127.0.0.1]
    environment:
      PGPORT: ${CLUSTER_DATABASE_PORT:-5432}
      POSTGRES_USER: putthrough
      # The image refuses to start without one. Compose cannot demand it here, or it would outside the profile too.
      POSTGRES_PASSWORD: ${CLUSTER_DATABASE_PASSWORD:-}
      # Otherwise anyone on this host would get in with no password.
      POSTGRES_INITDB_ARGS: --auth-host=scram-sha-256
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1]
      interval: 5s
    volumes:
      - postgres:/var/lib/postgresql/data

  gateway-2:
    <<: *service
    profiles: [cluster]
    build: .
    command: [serve, --role, gateway]
    depends_on: [attendant-2]
    environment:
      <<: [*second-node, *settings, *gateway-settings]
      PUTTHROUGH_RTP_PORTS: ${CLUSTER_SECOND_RTP_PORTS:-21000-21999}

  attendant-2:
    <<: *service
    profiles: [cluster]
    build: .
    command: [serve, --role, attendant]
    depends_on: [postgres]
    environment:
      <<: [*second-node, *attendant-settings]
      # Never a SQLite file of its own, with which it would answer from an empty directory.
      PUTTHROUGH_DATABASE_URL: ${PUTTHROUGH_DATABASE_URL:-postgres://putthrough:${CLUSTER_DATABASE_PASSWORD:-}@127.0.0.1:${CLUSTER_DATABASE_PORT:-5432}/putthrough}
    volumes:
      - data-2:/app/data
      - ./directory:/app/directory:ro
      - ./grammars:/app/grammars:ro

  kamailio:
    <<: *service
    profiles: [cluster]
    build: kamailio
    command:
      - -l${PUTTHROUGH_SIP_HOST}:${CLUSTER_SIP_PORT:-5070}
      - -APEERS="${PUTTHROUGH_SIP_PEERS}"
      - -AGATEWAYS="/gateways.list"
    configs: [gateways.list]

configs:
  gateways.list:
    content: |
      1 sip:${PUTTHROUGH_SIP_HOST}:${PUTTHROUGH_SIP_PORT:-5060}
      1 sip:${PUTTHROUGH_SIP_HOST}:${CLUSTER_SECOND_SIP_PORT:-5080}

volumes:
  data:
  data-2:
  postgres:
