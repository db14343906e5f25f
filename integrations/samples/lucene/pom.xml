<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>sample</groupId>
    <artifactId>samples</artifactId>
    <version>1</version>
  </parent>

  <artifactId>lucene-sample</artifactId>

  <dependencies>
    <!-- It must come before Lucene. -->
    <dependency>
      <groupId>dev.himada</groupId>
      <artifactId>himada-lucene</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.lucene</groupId>
      <artifactId>lucene-core</artifactId>
      <version>10.6.0</version>
    </dependency>
  </dependencies>
</project>
