FROM debian:12-slim AS build
WORKDIR /src

# The packages come first, so that a change to the code does not install them again.
COPY scripts/packages.txt scripts/install-packages.sh scripts/
RUN scripts/install-packages.sh build

COPY . .
RUN cmake --preset release -DPITWALL_BUILD_TESTS=OFF \
 && cmake --build --preset release --target pitwall --parallel "$(nproc)" \
 && cmake --install build/release --component runtime --strip --prefix /out \
 && scripts/runtime-packages.sh /out/bin/pitwall > /runtime-packages.txt

FROM debian:12-slim
COPY --from=build /runtime-packages.txt /tmp/
RUN apt-get update \
 && xargs apt-get install --yes --no-install-recommends < /tmp/runtime-packages.txt \
 && apt-get clean \
 && rm -rf /var/lib/apt/lists/* /tmp/runtime-packages.txt \
 && useradd --uid 10001 --user-group --home-dir /var/lib/pitwall --shell /usr/sbin/nologin pitwall \
 && install -d -o pitwall -g pitwall /var/lib/pitwall /var/lib/pitwall/replays
COPY --from=build /out /usr/local

# A published port does not reach the container's loopback. Off loopback, /v1 on the admin port
# needs a bearer token: pass one in PITWALL_ADMIN_TOKEN.
ENV PITWALL_LISTEN=0.0.0.0:7777 \
    PITWALL_WEB=0.0.0.0:7780 \
    PITWALL_ADMIN=0.0.0.0:9777 \
    PITWALL_REPLAYS=/var/lib/pitwall/replays
EXPOSE 7777/tcp 7777/udp 7780/tcp 9777/tcp

# By number, so that an orchestrator can tell that it is not root.
USER 10001:10001
WORKDIR /var/lib/pitwall
VOLUME /var/lib/pitwall
ENTRYPOINT ["pitwall"]
CMD ["serve"]
