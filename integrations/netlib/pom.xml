<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.himada</groupId>
    <artifactId>himada-integrations</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>himada-netlib</artifactId>
  <name>Himada for netlib</name>
  <description>An implementation of netlib's BLAS interface, for Spark MLlib and Breeze.</description>

  <properties>
    <module.name>dev.himada.netlib</module.name>
    <javadoc.sources>dev/himada/netlib/*.java</javadoc.sources>
    <routes.directory>${project.build.directory}/routes</routes.directory>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.ludovic.netlib</groupId>
      <artifactId>blas</artifactId>
      <version>3.2.0</version>
      <scope>provided</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>exec-maven-plugin</artifactId>
        <executions>
          <execution>
            <id>routes</id>
            <phase>generate-sources</phase>
            <goals>
              <goal>exec</goal>
            </goals>
            <configuration>
              <executable>java</executable>
              <classpathScope>compile</classpathScope>
              <arguments>
                <argument>-XX:TieredStopAtLevel=1</argument>
                <argument>-classpath</argument>
                <classpath/>
                <argument>${build.scripts}/BlasRoutes.java</argument>
                <argument>${routes.directory}</argument>
              </arguments>
              <sourceRoot>${routes.directory}</sourceRoot>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
