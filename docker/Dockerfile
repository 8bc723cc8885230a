# Two images, from the root of the repository:
#
#   docker build -f docker/Dockerfile --target coordinator -t fanfold-coordinator .
#   docker build -f docker/Dockerfile --target worker -t fanfold-worker .

FROM maven:3.9-eclipse-temurin-17 AS build
WORKDIR /source
COPY . .
RUN --mount=type=cache,target=/root/.m2 mvn -B -q -Dquick -Dmaven.test.skip=true -pl distribution -am package
RUN docker/split-layers distribution/target/fanfold-*.tar.gz /layers

FROM eclipse-temurin:17-jre AS runtime
# stream and each need bash, ps and setsid. curl is for health checks, openssl for Compose's object store, and tini reaps
# what users' commands leave behind.
RUN apt-get update \
    && apt-get install -y --no-install-recommends bash python3 procps util-linux curl openssl tini \
    && rm -rf /var/lib/apt/lists/*
# The group may write too, so that Compose can run the image under the id of whoever owns the data directory.
RUN groupadd --gid 10001 fanfold \
    && useradd --uid 10001 --gid 10001 --home-dir /var/lib/fanfold --no-create-home fanfold \
    && install -d -o 10001 -g 10001 -m 0770 /var/lib/fanfold /srv/fanfold \
    && ln -s /opt/fanfold/bin/fanfold /usr/local/bin/fanfold
COPY --from=build /layers/libraries/ /opt/fanfold/
COPY --from=build /layers/fanfold/ /opt/fanfold/
# The base image's locale would change what sort and join do in users' commands.
ENV LANG=C.UTF-8 LC_ALL=C.UTF-8 LANGUAGE= HOME=/var/lib/fanfold FANFOLD_DIRECTORY=/var/lib/fanfold/private SERVER_ADDRESS=0.0.0.0 SERVER_PORT=7420
USER 10001:10001
WORKDIR /var/lib/fanfold
VOLUME /var/lib/fanfold
EXPOSE 7420
ENTRYPOINT ["tini", "--", "fanfold"]

FROM runtime AS coordinator
CMD ["coordinator"]

FROM runtime AS worker
CMD ["worker"]
