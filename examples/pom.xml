<?xml version="1.0" encoding="UTF-8"?>
<!-- Stands apart from Fanfold's own build, as your project would. Copy it to start one. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <groupId>example</groupId>
  <artifactId>examples</artifactId>
  <version>1</version>

  <properties>
    <maven.compiler.release>17</maven.compiler.release>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <fanfold.version>0.1.0</fanfold.version>
  </properties>

  <dependencies>
    <!-- Fanfold supplies the API when the job runs. -->
    <dependency>
      <groupId>dev.fanfold</groupId>
      <artifactId>fanfold-api</artifactId>
      <version>${fanfold.version}</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>dev.fanfold</groupId>
      <artifactId>fanfold-runtime</artifactId>
      <version>${fanfold.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <version>6.1.3</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <finalName>examples</finalName>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>3.16.0</version>
      </plugin>
      <plugin>
        <artifactId>maven-resources-plugin</artifactId>
        <version>3.5.0</version>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <version>3.6.1</version>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <version>3.5.1</version>
      </plugin>
    </plugins>
  </build>
</project>
