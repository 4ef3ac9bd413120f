# `npm run docker:build` builds the CLI, then this image.
# There is no RUN, so any machine builds both architectures without an emulator.
ARG BASE_IMAGE=docker.io/library/node:24-slim
FROM ${BASE_IMAGE}

# `npm run release:sync` keeps the version, the source and the server's name in step.
LABEL org.opencontainers.image.title="mcp-assay"
LABEL org.opencontainers.image.description="Test any MCP server from the outside"
LABEL org.opencontainers.image.licenses="MIT"
LABEL org.opencontainers.image.version="0.1.0"
LABEL org.opencontainers.image.source="https://github.com/UNSET/UNSET"
LABEL io.modelcontextprotocol.server.name="io.github.UNSET/mcp-assay"

# The mode is given because the files must be readable by any user, whatever the builder's umask.
COPY --chmod=755 LICENSE packages/cli/package.json /opt/mcp-assay/
COPY --chmod=755 packages/cli/schemas /opt/mcp-assay/schemas
COPY --chmod=755 packages/cli/dist /opt/mcp-assay/dist
COPY --chmod=755 packages/docker/entrypoint.sh /usr/local/bin/mcp-assay

# `--user` may name someone who has no home, and npx needs one that it can write to.
ENV HOME=/tmp
# The Node image's `node`, by number so that Kubernetes can tell that it is not root.
USER 1000:1000
WORKDIR /work
ENTRYPOINT ["/usr/local/bin/mcp-assay"]
CMD ["--help"]
