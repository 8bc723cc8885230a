<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.fanfold</groupId>
    <artifactId>fanfold-parent</artifactId>
    <version>0.1.0</version>
    <relativePath>../pom.xml</relativePath>
  </parent>

  <artifactId>fanfold-cli</artifactId>
  <description>The fanfold command.</description>

  <dependencies>
    <!-- The JVM opens jars in this order until it finds a class, so those with many libraries come last. -->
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
      <artifactId>fanfold-scheduler</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.fanfold</groupId>
      <artifactId>fanfold-engine</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.fanfold</groupId>
      <artifactId>fanfold-runtime</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.fanfold</groupId>
      <artifactId>fanfold-jobs</artifactId>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
    </dependency>
    <dependency>
      <groupId>me.tongfei</groupId>
      <artifactId>progressbar</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.fanfold</groupId>
      <artifactId>fanfold-table</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.fanfold</groupId>
      <artifactId>fanfold-storage</artifactId>
    </dependency>
    <dependency>
      <groupId>tools.jackson.core</groupId>
      <artifactId>jackson-databind</artifactId>
    </dependency>
    <!-- The S3 client logs through SLF4J, which complains on standard error if it has no provider. -->
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-nop</artifactId>
      <scope>runtime</scope>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>org.awaitility</groupId>
      <artifactId>awaitility</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <finalName>fanfold-cli</finalName>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <phase>prepare-package</phase>
            <goals>
              <goal>copy-dependencies</goal>
            </goals>
            <configuration>
              <includeScope>runtime</includeScope>
              <outputDirectory>${project.build.directory}/lib</outputDirectory>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <!-- bin/fanfold compares the sources with the time of this jar. -->
          <forceCreation>true</forceCreation>
          <archive>
            <manifest>
              <mainClass>dev.fanfold.cli.Main</mainClass>
              <addDefaultImplementationEntries>true</addDefaultImplementationEntries>
              <addClasspath>true</addClasspath>
              <classpathPrefix>lib/</classpathPrefix>
            </manifest>
            <manifestEntries>
              <!-- zstd is native code, of which Java 24 and later would otherwise warn. -->
              <Enable-Native-Access>ALL-UNNAMED</Enable-Native-Access>
              <!-- The watchdog holds up a job that calls Runtime.halt. -->
              <Add-Opens>java.base/java.lang</Add-Opens>
            </manifestEntries>
          </archive>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
