<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <groupId>example</groupId>
  <artifactId>embedded</artifactId>
  <version>1.0.0</version>
  <description>An application with a broker inside it.</description>

  <properties>
    <maven.compiler.release>17</maven.compiler.release>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
  </properties>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>io.dragoman</groupId>
        <artifactId>bom</artifactId>
        <version>0.1.0</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <dependencies>
    <dependency>
      <groupId>io.dragoman</groupId>
      <artifactId>server</artifactId>
    </dependency>
    <!-- Leave out the protocols that you do not need. -->
    <dependency>
      <groupId>io.dragoman</groupId>
      <artifactId>protocol-mqtt</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>io.dragoman</groupId>
      <artifactId>protocol-amqp</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>io.dragoman</groupId>
      <artifactId>protocol-stomp</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>io.dragoman</groupId>
      <artifactId>protocol-openwire</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>io.dragoman</groupId>
      <artifactId>protocol-xmpp</artifactId>
      <scope>runtime</scope>
    </dependency>
    <!-- Or any other log that SLF4J can write to. -->
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-simple</artifactId>
      <version>2.0.20</version>
      <scope>runtime</scope>
    </dependency>
  </dependencies>

  <build>
    <finalName>embedded</finalName>
    <plugins>
      <plugin>
        <artifactId>maven-resources-plugin</artifactId>
        <version>3.5.0</version>
      </plugin>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>3.16.0</version>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <version>3.6.1</version>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <version>3.5.1</version>
        <configuration>
          <archive>
            <manifest>
              <mainClass>example.Alarms</mainClass>
              <addClasspath>true</addClasspath>
              <classpathPrefix>lib/</classpathPrefix>
            </manifest>
            <manifestEntries>
              <!-- For Netty's epoll, of which Java 24 and later would warn. -->
              <Enable-Native-Access>ALL-UNNAMED</Enable-Native-Access>
            </manifestEntries>
          </archive>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <version>3.11.0</version>
        <executions>
          <execution>
            <phase>package</phase>
            <goals>
              <goal>copy-dependencies</goal>
            </goals>
            <configuration>
              <outputDirectory>${project.build.directory}/lib</outputDirectory>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
