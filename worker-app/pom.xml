<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.fanfold</groupId>
    <artifactId>fanfold-parent</artifactId>
    <version>0.1.0</version>
    <relativePath>../pom.xml</relativePath>
  </parent>

  <artifactId>fanfold-worker-app</artifactId>
  <description>The cluster's worker.</description>

  <dependencies>
    <dependency>
      <groupId>dev.fanfold</groupId>
      <artifactId>fanfold-runtime</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.fanfold</groupId>
      <artifactId>fanfold-jobs</artifactId>
    </dependency>
  </dependencies>
</project>
