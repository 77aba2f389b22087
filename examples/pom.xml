<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.headroom</groupId>
    <artifactId>headroom-parent</artifactId>
    <version>0.3.0</version>
  </parent>

  <artifactId>headroom-examples</artifactId>
  <packaging>pom</packaging>
  <name>Headroom examples</name>
  <description>
    An example inherits nothing from this repository, so that it can be copied out. This module
    holds them all to the formatter, and each module in checks/ compiles one of them again, with
    Error Prone and NullAway.
  </description>

  <modules>
    <module>quickstart</module>
    <module>merchant-limits</module>
    <module>flash-sale</module>
    <module>checks/quickstart.xml</module>
    <module>checks/merchant-limits.xml</module>
    <module>checks/flash-sale.xml</module>
  </modules>

  <properties>
    <example>all</example>
    <module.name>dev.headroom.examples</module.name>
    <skipTests>true</skipTests>
    <maven.install.skip>true</maven.install.skip>
    <maven.deploy.skip>true</maven.deploy.skip>
    <maven.javadoc.skip>true</maven.javadoc.skip>
  </properties>

  <build>
    <directory>${project.basedir}/target/${example}</directory>
    <outputDirectory>${project.build.directory}/classes</outputDirectory>
    <testOutputDirectory>${project.build.directory}/test-classes</testOutputDirectory>
    <sourceDirectory>../${example}/src/main/java</sourceDirectory>
    <testSourceDirectory>../${example}/src/test/java</testSourceDirectory>
    <pluginManagement>
      <plugins>
        <plugin>
          <groupId>com.diffplug.spotless</groupId>
          <artifactId>spotless-maven-plugin</artifactId>
          <configuration>
            <java>
              <includes>
                <include>*/src/**/*.java</include>
              </includes>
            </java>
          </configuration>
        </plugin>
      </plugins>
    </pluginManagement>
  </build>

  <dependencies>
    <dependency>
      <groupId>dev.headroom</groupId>
      <artifactId>headroom-test-servers</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.assertj</groupId>
      <artifactId>assertj-core</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
