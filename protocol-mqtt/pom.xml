<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.dragoman</groupId>
    <artifactId>dragoman</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>protocol-mqtt</artifactId>
  <description>The plugin for MQTT 3.1, 3.1.1 and 5.</description>

  <properties>
    <plugin.id>mqtt</plugin.id>
  </properties>

  <dependencies>
    <!-- The host has the API and, with it, Netty's core, PF4J and SLF4J. -->
    <dependency>
      <groupId>io.dragoman</groupId>
      <artifactId>plugin-api</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>io.netty</groupId>
      <artifactId>netty-codec-mqtt</artifactId>
      <exclusions>
        <exclusion>
          <groupId>io.netty</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>io.dragoman</groupId>
      <artifactId>testing</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <configuration>
          <filters>
            <filter>
              <artifact>io.netty:netty-codec-mqtt</artifact>
              <includes>
                <include>io/netty/**</include>
                <include>META-INF/maven/**</include>
              </includes>
            </filter>
          </filters>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
