<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>sample</groupId>
    <artifactId>samples</artifactId>
    <version>1</version>
  </parent>

  <artifactId>langchain4j-sample</artifactId>

  <dependencies>
    <dependency>
      <groupId>dev.himada</groupId>
      <artifactId>himada-langchain4j</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.langchain4j</groupId>
      <artifactId>langchain4j</artifactId>
      <version>1.24.0</version>
    </dependency>
  </dependencies>
</project>
