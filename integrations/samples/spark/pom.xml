<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>sample</groupId>
    <artifactId>samples</artifactId>
    <version>1</version>
  </parent>

  <artifactId>spark-sample</artifactId>

  <dependencies>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-mllib_2.13</artifactId>
      <version>4.3.0</version>
    </dependency>
    <dependency>
      <!-- Maven would take an older one from Breeze than Spark's distribution has. -->
      <groupId>org.scala-lang</groupId>
      <artifactId>scala-library</artifactId>
      <version>2.13.18</version>
    </dependency>
    <dependency>
      <groupId>dev.himada</groupId>
      <artifactId>himada-netlib</artifactId>
    </dependency>
  </dependencies>
</project>
