<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <!-- It has no parent, because importing it would then also impose the versions of our own dependencies. -->
  <groupId>dev.himada</groupId>
  <artifactId>himada-bom</artifactId>
  <version>0.1.0</version>
  <packaging>pom</packaging>

  <description>The versions of Himada's libraries that belong together.</description>
  <licenses>
    <license>
      <name>Apache-2.0</name>
      <url>https://www.apache.org/licenses/LICENSE-2.0</url>
    </license>
  </licenses>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>dev.himada</groupId>
        <artifactId>himada-adaptive</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.himada</groupId>
        <artifactId>himada-dispatch-api</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.himada</groupId>
        <artifactId>himada-operations</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.himada</groupId>
        <artifactId>himada-kernels-scalar</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.himada</groupId>
        <artifactId>himada-kernels-vector</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.himada</groupId>
        <artifactId>himada-kernels-native</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.himada</groupId>
        <artifactId>himada-kernels-gpu</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.himada</groupId>
        <artifactId>himada-thermal</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.himada</groupId>
        <artifactId>himada-spark</artifactId>
        <version>${project.version}</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <build>
    <pluginManagement>
      <plugins>
        <plugin>
          <artifactId>maven-clean-plugin</artifactId>
          <version>3.5.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-install-plugin</artifactId>
          <version>3.1.4</version>
        </plugin>
        <plugin>
          <!-- So that spotless:check, run from the root, passes through. -->
          <groupId>com.diffplug.spotless</groupId>
          <artifactId>spotless-maven-plugin</artifactId>
          <version>3.11.0</version>
        </plugin>
      </plugins>
    </pluginManagement>
  </build>
</project>
