<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.himada</groupId>
    <artifactId>himada-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>himada-analysis</artifactId>
  <name>Himada Trace Analysis</name>
  <description>Answers questions about a recorded trace, for the himada command.</description>

  <dependencies>
    <dependency>
      <groupId>dev.himada</groupId>
      <artifactId>himada-operations</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <!-- The tests plant their recordings with the engine's own events. -->
      <groupId>dev.himada</groupId>
      <artifactId>himada-adaptive</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
