# docs/install.md shows how to build and run this image.

FROM maven:3.9-eclipse-temurin-17 AS build
WORKDIR /source
COPY . .
RUN mvn -B --no-transfer-progress -Dmaven.test.skip=true '-P!publish,!archive-classes' -pl distribution -am package \
    && mkdir /opt/dragoman \
    && tar -xzf distribution/target/dragoman-*.tar.gz --strip-components=1 -C /opt/dragoman

FROM eclipse-temurin:25-jre
COPY --from=build /opt/dragoman /opt/dragoman
COPY distribution/src/container/dragoman.toml /etc/dragoman/dragoman.toml
RUN useradd --uid 10001 --user-group --no-create-home --home-dir /var/lib/dragoman dragoman \
    && install -d -o dragoman -g dragoman -m 700 /var/lib/dragoman \
    && chmod a+r /etc/dragoman/dragoman.toml \
    && /opt/dragoman/bin/archive-classes
ENV PATH=/opt/dragoman/bin:$PATH
USER 10001:10001
WORKDIR /var/lib/dragoman
VOLUME /var/lib/dragoman
EXPOSE 1883 5672 61613 61616 5222 8161
HEALTHCHECK --start-period=1m CMD ["bash", "-c", \
    "exec 3<>/dev/tcp/127.0.0.1/8161 && printf 'GET /healthz HTTP/1.1\\r\\nHost: localhost\\r\\n\\r\\n' >&3 && read -r _ status _ <&3 && [[ $status == 200 ]]"]
ENTRYPOINT ["dragoman"]
CMD ["run", "--config", "/etc/dragoman/dragoman.toml", "--data", "/var/lib/dragoman"]
