<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.fanfold</groupId>
    <artifactId>fanfold-parent</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>fanfold-scheduler</artifactId>
  <description>Task messages and reports, and the decisions on them. No I/O, clock or threads.</description>

  <dependencies>
    <dependency>
      <groupId>dev.fanfold</groupId>
      <artifactId>fanfold-protocol</artifactId>
    </dependency>
  </dependencies>
</project>
