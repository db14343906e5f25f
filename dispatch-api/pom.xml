<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.himada</groupId>
    <artifactId>himada-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>himada-dispatch-api</artifactId>
  <name>Himada Dispatch API</name>
  <description>Operand views, kernel contracts, family descriptors and the conformance runner.</description>

  <properties>
    <javadoc.sources>dev/himada/api/*.java</javadoc.sources>
  </properties>
</project>
