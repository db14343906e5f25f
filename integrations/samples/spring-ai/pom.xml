<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>sample</groupId>
    <artifactId>samples</artifactId>
    <version>1</version>
  </parent>

  <artifactId>spring-ai-sample</artifactId>

  <dependencies>
    <dependency>
      <groupId>org.springframework.ai</groupId>
      <artifactId>spring-ai-vector-store</artifactId>
      <version>2.0.2</version>
    </dependency>
    <dependency>
      <groupId>org.springframework.boot</groupId>
      <artifactId>spring-boot-autoconfigure</artifactId>
      <version>4.1.2</version>
    </dependency>
    <dependency>
      <groupId>dev.himada</groupId>
      <artifactId>himada-spring-ai</artifactId>
    </dependency>
  </dependencies>
</project>
