FROM debian:12-slim AS tools
WORKDIR /src
# The packages come first, so that a change to the code does not install them again.
COPY scripts/packages.txt scripts/install-packages.sh scripts/
RUN scripts/install-packages.sh build image wasm web npm

FROM tools AS build
COPY . .
# For a network whose npm proxy has an authority of its own.
ARG NODE_EXTRA_CA_CERTS
RUN scripts/build-web.sh -DPITWALL_BUILD_TESTS=OFF
RUN cmake --preset release -DPITWALL_BUILD_TESTS=OFF \
 && cmake --build --preset release --target pitwall --parallel "$(nproc)" \
 && scripts/stage-image.sh build/release/pitwall /image

# The program and the libraries that it links: no shell and no package manager.
FROM scratch
COPY --from=build /image /

# A published port does not reach the container's loopback. Off loopback, /v1 on the admin port
# needs a bearer token: pass one in PITWALL_ADMIN_TOKEN.
ENV PATH=/usr/bin \
    XDG_STATE_HOME=/var/lib/pitwall/state \
    PITWALL_LISTEN=:7777 \
    PITWALL_WEB=:7780 \
    PITWALL_ADMIN=:9777
EXPOSE 7777/tcp 7777/udp 7780/tcp 9777/tcp

# By number, so that an orchestrator can tell that it is not root.
USER 10001:10001
# Replays go to replays/ here, and keys to state/pitwall/. Nothing else is written.
WORKDIR /var/lib/pitwall
VOLUME /var/lib/pitwall
HEALTHCHECK --interval=10s --timeout=5s --start-period=20s CMD ["pitwall", "health"]
ENTRYPOINT ["pitwall"]
CMD ["serve"]
