<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.himada</groupId>
    <artifactId>himada-parent</artifactId>
    <version>0.1.0</version>
    <relativePath>../..</relativePath>
  </parent>

  <artifactId>himada-hardening</artifactId>
  <name>Himada Hardening</name>
  <description>Stress, soak, fuzzing and hostile environments. Run it with .ci/harden.</description>

  <properties>
    <test.jit>-XX:+TieredCompilation</test.jit>
    <hardening>quick</hardening>
    <maven.install.skip>true</maven.install.skip>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.himada</groupId>
      <artifactId>himada-cli</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.code-intelligence</groupId>
      <artifactId>jazzer</artifactId>
      <version>0.30.0</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <systemPropertyVariables>
            <hardening>${hardening}</hardening>
          </systemPropertyVariables>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
