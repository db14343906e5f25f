<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.himada</groupId>
    <artifactId>himada-integrations</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>himada-lucene</artifactId>
  <name>Himada for Lucene</name>
  <description>Lucene's HNSW vector formats, scored by Himada. The files stay Lucene's own.</description>

  <properties>
    <module.name>dev.himada.lucene</module.name>
    <javadoc.sources>dev/himada/lucene/*.java</javadoc.sources>
    <lucene.version>10.6.0</lucene.version>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.apache.lucene</groupId>
      <artifactId>lucene-core</artifactId>
      <version>${lucene.version}</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.lucene</groupId>
      <artifactId>lucene-test-framework</artifactId>
      <version>${lucene.version}</version>
      <scope>test</scope>
    </dependency>
    <!-- Lucene's own tests are written for JUnit 4. -->
    <dependency>
      <groupId>org.junit.vintage</groupId>
      <artifactId>junit-vintage-engine</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <!-- Without C2, Lucene's Vector API code is far slower than its plain loops. -->
          <argLine>--enable-native-access=ALL-UNNAMED -Xmx1g ${test.jit}</argLine>
          <systemPropertyVariables>
            <tests.seed>5EED</tests.seed>
          </systemPropertyVariables>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
