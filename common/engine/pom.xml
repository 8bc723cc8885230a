<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.fanfold</groupId>
    <artifactId>fanfold-parent</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>fanfold-engine</artifactId>
  <description>Runs one task: read, map, combine, sort, shuffle, reduce, write.</description>

  <dependencies>
    <dependency>
      <groupId>dev.fanfold</groupId>
      <artifactId>fanfold-api</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.fanfold</groupId>
      <artifactId>fanfold-protocol</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.fanfold</groupId>
      <artifactId>fanfold-storage</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.fanfold</groupId>
      <artifactId>fanfold-table</artifactId>
    </dependency>
  </dependencies>
</project>
