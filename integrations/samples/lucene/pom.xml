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

  <build>
    <plugins>
      <plugin>
        <!-- Both jars have a services file for vector formats, and these executions keep only one. -->
        <artifactId>maven-shade-plugin</artifactId>
        <executions>
          <execution>
            <id>himada-first</id>
            <goals>
              <goal>shade</goal>
            </goals>
            <configuration>
              <outputFile>${project.build.directory}/himada-first.jar</outputFile>
            </configuration>
          </execution>
          <execution>
            <id>lucene-first</id>
            <goals>
              <goal>shade</goal>
            </goals>
            <configuration>
              <outputFile>${project.build.directory}/lucene-first.jar</outputFile>
              <filters>
                <filter>
                  <artifact>dev.himada:himada-lucene</artifact>
                  <excludes>
                    <exclude>META-INF/services/*</exclude>
                  </excludes>
                </filter>
              </filters>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
