<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.dragoman</groupId>
    <artifactId>dragoman</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>fuzz</artifactId>
  <description>Jazzer's targets for every parser, and a quick pass over them. Only tests.</description>

  <properties>
    <maven.install.skip>true</maven.install.skip>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.dragoman</groupId>
      <artifactId>server</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.dragoman</groupId>
      <artifactId>protocol-mqtt</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.dragoman</groupId>
      <artifactId>protocol-amqp</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.dragoman</groupId>
      <artifactId>protocol-stomp</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.dragoman</groupId>
      <artifactId>protocol-openwire</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.dragoman</groupId>
      <artifactId>protocol-nats</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.dragoman</groupId>
      <artifactId>protocol-coap</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.dragoman</groupId>
      <artifactId>protocol-xmpp</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>ch.qos.logback</groupId>
      <artifactId>logback-classic</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.code-intelligence</groupId>
      <artifactId>jazzer</artifactId>
      <scope>test</scope>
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
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <skipIfEmpty>true</skipIfEmpty>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <id>class-path-for-the-run-script</id>
            <phase>package</phase>
            <goals>
              <goal>build-classpath</goal>
            </goals>
            <configuration>
              <outputFile>${project.build.directory}/class-path.txt</outputFile>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <!-- A host name in a fuzzed configuration must never reach a name server. -->
          <argLine>-Djdk.net.hosts.file=${project.basedir}/hosts -XX:TieredStopAtLevel=1</argLine>
          <systemPropertyVariables>
            <!-- The targets count their buffers themselves. -->
            <io.netty.leakDetection.level>disabled</io.netty.leakDetection.level>
          </systemPropertyVariables>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
