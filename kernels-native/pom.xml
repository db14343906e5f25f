<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.himada</groupId>
    <artifactId>himada-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>himada-kernels-native</artifactId>
  <description>C kernels for each instruction set.</description>

  <dependencies>
    <dependency>
      <groupId>dev.himada</groupId>
      <artifactId>himada-dispatch-api</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>net.java.dev.jna</groupId>
      <artifactId>jna-jpms</artifactId>
    </dependency>
  </dependencies>
</project>
