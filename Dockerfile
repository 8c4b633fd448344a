FROM node:20.20-bookworm-slim
WORKDIR /app

COPY package.json package-lock.json tsconfig.json ./
COPY server server
RUN --mount=type=cache,target=/root/.npm \
    npm ci --ignore-scripts && npm run build && npm prune --omit=dev --ignore-scripts

COPY bin bin
COPY directory directory
COPY grammars grammars
COPY prompts prompts
COPY models/fillers models/fillers
COPY models/garbage models/garbage
COPY models/phones.onnx models/confidence.json models/README.md models/LICENSE-moonshine models/
RUN mkdir -m 700 data && chown 1000:1000 data

# The settings that `serve` gives the processes it supervises, for a container that runs one role.
ENV NODE_OPTIONS="--max-semi-space-size=2 --expose-gc" \
    MALLOC_MMAP_THRESHOLD_=131072 MALLOC_TRIM_THRESHOLD_=2097152 MALLOC_ARENA_MAX=2
USER 1000:1000
VOLUME /app/data
HEALTHCHECK --interval=15s --start-period=30s CMD ["node", "bin/putthrough.js", "ready"]
ENTRYPOINT ["node", "bin/putthrough.js"]
CMD ["serve"]
