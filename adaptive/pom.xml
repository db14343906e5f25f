<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.himada</groupId>
    <artifactId>himada-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>himada-adaptive</artifactId>
  <name>Himada Engine</name>
  <description>The engine that verifies, races and routes to kernels. This is the artifact to depend on.</description>

  <properties>
    <test.jit>-XX:+TieredCompilation</test.jit>
    <javadoc.sources>dev/himada/*.java</javadoc.sources>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.himada</groupId>
      <artifactId>himada-operations</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.himada</groupId>
      <artifactId>himada-kernels-scalar</artifactId>
      <version>${project.version}</version>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>dev.himada</groupId>
      <artifactId>himada-kernels-vector</artifactId>
      <version>${project.version}</version>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>dev.himada</groupId>
      <artifactId>himada-kernels-native</artifactId>
      <version>${project.version}</version>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>dev.himada</groupId>
      <artifactId>himada-thermal</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-databind</artifactId>
    </dependency>
  </dependencies>
</project>
