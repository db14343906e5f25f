<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.himada</groupId>
    <artifactId>himada-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>himada-integrations</artifactId>
  <packaging>pom</packaging>
  <name>Himada Integrations</name>
  <description>What the modules that plug Himada into other libraries share.</description>

  <modules>
    <module>langchain4j</module>
    <module>spring-ai</module>
    <module>lucene</module>
    <module>netlib</module>
  </modules>

  <dependencies>
    <dependency>
      <groupId>dev.himada</groupId>
      <artifactId>himada-adaptive</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>

  <build>
    <pluginManagement>
      <plugins>
        <plugin>
          <artifactId>maven-jar-plugin</artifactId>
          <configuration>
            <archive>
              <manifestEntries>
                <Automatic-Module-Name>${module.name}</Automatic-Module-Name>
              </manifestEntries>
            </archive>
          </configuration>
        </plugin>
      </plugins>
    </pluginManagement>
  </build>
</project>
