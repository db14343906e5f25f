<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.himada</groupId>
    <artifactId>himada-integrations</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>himada-langchain4j</artifactId>
  <name>Himada for LangChain4j</name>
  <description>A faster replacement for LangChain4j's in-memory embedding store.</description>

  <properties>
    <module.name>dev.himada.langchain4j</module.name>
    <javadoc.sources>dev/himada/langchain4j/*.java</javadoc.sources>
    <langchain4j.version>1.24.0</langchain4j.version>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.langchain4j</groupId>
      <artifactId>langchain4j-core</artifactId>
      <version>${langchain4j.version}</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>dev.langchain4j</groupId>
      <artifactId>langchain4j</artifactId>
      <version>${langchain4j.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.langchain4j</groupId>
      <artifactId>langchain4j-core</artifactId>
      <version>${langchain4j.version}</version>
      <scope>test</scope>
      <classifier>tests</classifier>
    </dependency>
    <dependency>
      <groupId>org.awaitility</groupId>
      <artifactId>awaitility</artifactId>
      <version>4.3.0</version>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
