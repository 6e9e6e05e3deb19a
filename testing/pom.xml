<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.dragoman</groupId>
    <artifactId>dragoman</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>testing</artifactId>
  <description>What the tests of several modules share.</description>

  <dependencies>
    <!-- For the fake host. It is not passed on, so that the tests in interop still see no class of the broker's. -->
    <dependency>
      <groupId>io.dragoman</groupId>
      <artifactId>plugin-api</artifactId>
      <scope>provided</scope>
    </dependency>
  </dependencies>
</project>
