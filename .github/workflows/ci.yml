name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  checks:
    runs-on: ubuntu-latest
    container:
      image: debian:12
      options: --init --shm-size=1g
    timeout-minutes: 45
    steps:
      - name: Install the build tools
        run: |
          apt-get update
          apt-get install --yes --no-install-recommends \
            bzip2 ca-certificates curl git maven openjdk-17-jdk-headless procps python3 xz-utils zstd
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - uses: actions/cache@v4
        with:
          path: /root/.m2/repository
          key: maven-${{ hashFiles('**/pom.xml') }}
          restore-keys: maven-
      - run: .ci/run
      - if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: logs
          path: |
            **/target/*-reports/
            system-tests/target/runs/**/logs/*.out
            system-tests/target/runs/**/logs/*.err
            system-tests/target/runs/**/logs/*.log
