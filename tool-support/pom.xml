<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.himada</groupId>
    <artifactId>himada-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>himada-tool-support</artifactId>
  <name>Himada Tool Support</name>
  <description>What the himada command and the benchmarks share.</description>

  <dependencies>
    <dependency>
      <groupId>dev.himada</groupId>
      <artifactId>himada-adaptive</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
      <version>4.7.7</version>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-databind</artifactId>
    </dependency>
  </dependencies>
</project>
