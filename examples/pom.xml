<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.himada</groupId>
    <artifactId>himada-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>himada-examples</artifactId>
  <name>Himada Examples</name>
  <description>Small programs that use the public API.</description>

  <properties>
    <maven.install.skip>true</maven.install.skip>
    <maven.javadoc.skip>true</maven.javadoc.skip>
    <maven.source.skip>true</maven.source.skip>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.himada</groupId>
      <artifactId>himada-adaptive</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
