<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.dragoman</groupId>
    <artifactId>dragoman</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>plugins</artifactId>
  <packaging>pom</packaging>
  <description>The folder that the broker loads plugins from. Its build puts the bundled protocols there.</description>

  <!-- All are provided, so that a module can be built after this one without getting them on its class path. -->
  <dependencies>
    <dependency>
      <groupId>io.dragoman</groupId>
      <artifactId>server</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>io.dragoman</groupId>
      <artifactId>protocol-mqtt</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>io.dragoman</groupId>
      <artifactId>protocol-amqp</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>io.dragoman</groupId>
      <artifactId>protocol-stomp</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>io.dragoman</groupId>
      <artifactId>protocol-xmpp</artifactId>
      <scope>provided</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-clean-plugin</artifactId>
        <configuration>
          <filesets>
            <fileset>
              <directory>${project.basedir}</directory>
              <includes>
                <include>protocol-amqp-*.jar</include>
                <include>protocol-mqtt-*.jar</include>
                <include>protocol-stomp-*.jar</include>
                <include>protocol-xmpp-*.jar</include>
              </includes>
            </fileset>
          </filesets>
        </configuration>
        <executions>
          <execution>
            <id>delete-old-jars</id>
            <phase>prepare-package</phase>
            <goals>
              <goal>clean</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <configuration>
          <excludeTransitive>true</excludeTransitive>
          <includeGroupIds>io.dragoman</includeGroupIds>
          <excludeArtifactIds>server</excludeArtifactIds>
        </configuration>
        <executions>
          <execution>
            <id>copy-protocols</id>
            <phase>package</phase>
            <goals>
              <goal>copy-dependencies</goal>
            </goals>
            <configuration>
              <outputDirectory>${project.basedir}</outputDirectory>
            </configuration>
          </execution>
          <execution>
            <!-- The last step in building a broker: bin/dragoman rebuilds when a source is newer than this file. -->
            <id>record-the-build</id>
            <phase>package</phase>
            <goals>
              <goal>list</goal>
            </goals>
            <configuration>
              <outputFile>${project.build.directory}/built.txt</outputFile>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
