<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.dragoman</groupId>
    <artifactId>dragoman</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>protocol-stomp</artifactId>
  <description>The plugin for STOMP 1.0, 1.1 and 1.2.</description>

  <properties>
    <plugin.id>stomp</plugin.id>
  </properties>

  <dependencies>
    <!-- The host has the API and, with it, Netty's core, PF4J and SLF4J. -->
    <dependency>
      <groupId>io.dragoman</groupId>
      <artifactId>plugin-api</artifactId>
      <scope>provided</scope>
    </dependency>
    <!-- A second opinion on the plugin's frames. docs/stomp.md says why it cannot serve clients. -->
    <dependency>
      <groupId>io.netty</groupId>
      <artifactId>netty-codec-stomp</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.dragoman</groupId>
      <artifactId>testing</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
