<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.himada</groupId>
    <artifactId>himada-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>himada-kernels-gpu</artifactId>
  <name>Himada GPU Kernels</name>
  <description>CUDA and OpenCL kernels. Add this beside himada-adaptive to let a GPU compete.</description>

  <properties>
    <formulas.target>c</formulas.target>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.himada</groupId>
      <artifactId>himada-operations</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.himada</groupId>
      <artifactId>himada-adaptive</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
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
            <id>device-kernels</id>
            <phase>generate-resources</phase>
            <goals>
              <goal>exec</goal>
            </goals>
            <configuration>
              <executable>java</executable>
              <arguments>
                <argument>-XX:TieredStopAtLevel=1</argument>
                <argument>${build.scripts}/DeviceBuild.java</argument>
                <argument>${project.basedir}/src/main/device</argument>
                <argument>${formulas.directory}</argument>
                <argument>${project.build.outputDirectory}/dev/himada/kernels/gpu</argument>
                <argument>${ptx}</argument>
              </arguments>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
