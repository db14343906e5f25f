<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.himada</groupId>
    <artifactId>himada-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>himada-kernels-native</artifactId>
  <name>Himada Native Kernels</name>
  <description>C kernels for each instruction set.</description>

  <properties>
    <formulas.target>c</formulas.target>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.himada</groupId>
      <artifactId>himada-operations</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>exec-maven-plugin</artifactId>
        <executions>
          <execution>
            <id>formulas</id>
            <phase>initialize</phase>
          </execution>
          <execution>
            <id>signatures</id>
            <phase>initialize</phase>
            <goals>
              <goal>exec</goal>
            </goals>
            <configuration>
              <executable>java</executable>
              <arguments>
                <argument>-XX:TieredStopAtLevel=1</argument>
                <argument>-classpath</argument>
                <classpath/>
                <argument>${build.scripts}/signatures/Routes.java</argument>
                <argument>${project.basedir}/src/main/signatures.txt</argument>
                <argument>${formulas.directory}</argument>
              </arguments>
            </configuration>
          </execution>
          <execution>
            <id>c-kernels</id>
            <phase>generate-resources</phase>
            <goals>
              <goal>exec</goal>
            </goals>
            <configuration>
              <executable>java</executable>
              <arguments>
                <argument>-XX:TieredStopAtLevel=1</argument>
                <argument>${build.scripts}/NativeBuild.java</argument>
                <argument>${project.basedir}/src/main/c</argument>
                <argument>${formulas.directory}</argument>
                <argument>${project.build.directory}/objects</argument>
                <argument>${project.build.outputDirectory}</argument>
                <argument>${native.targets}</argument>
              </arguments>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
