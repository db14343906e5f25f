<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.himada</groupId>
    <artifactId>himada-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>himada-kernels-scalar</artifactId>
  <name>Himada Scalar Kernels</name>
  <description>Plain Java kernels.</description>

  <dependencies>
    <dependency>
      <groupId>dev.himada</groupId>
      <artifactId>himada-operations</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
