<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.himada</groupId>
    <artifactId>himada-parent</artifactId>
    <version>0.1.0</version>
    <relativePath>../..</relativePath>
  </parent>

  <artifactId>himada-spark</artifactId>
  <name>Himada for Spark</name>
  <description>An engine on each Spark executor, a nearest-neighbour join and matrix products on DataFrames.</description>

  <properties>
    <test.jit>-XX:+TieredCompilation</test.jit>
    <!-- What spark-submit would open. -->
    <spark.jvm>--add-opens=java.base/java.nio=ALL-UNNAMED --add-opens=java.base/java.lang.invoke=ALL-UNNAMED --add-opens=java.base/java.util=ALL-UNNAMED --add-opens=java.base/sun.nio.ch=ALL-UNNAMED --add-opens=java.base/sun.util.calendar=ALL-UNNAMED -Dsun.misc.unsafe.memory.access=allow</spark.jvm>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.himada</groupId>
      <artifactId>himada-adaptive</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-sql_2.13</artifactId>
      <version>4.3.0</version>
      <scope>provided</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <archive>
            <manifestEntries>
              <!-- Spark's jars share packages, so no module descriptor can require them. -->
              <Automatic-Module-Name>dev.himada.spark</Automatic-Module-Name>
            </manifestEntries>
          </archive>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <!-- The tests end before C2 could pay for compiling Spark. -->
          <argLine>${test.jvm} ${spark.jvm} -XX:TieredStopAtLevel=1 -XX:+UseSerialGC</argLine>
          <environmentVariables>
            <SPARK_HOME>${project.build.directory}/spark-home</SPARK_HOME>
            <SPARK_LOCAL_IP>127.0.0.1</SPARK_LOCAL_IP>
          </environmentVariables>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <!-- Times the join against Spark's own cross join. See docs/performance.md. -->
      <id>spark-comparison</id>
      <build>
        <plugins>
          <plugin>
            <groupId>org.codehaus.mojo</groupId>
            <artifactId>exec-maven-plugin</artifactId>
            <executions>
              <execution>
                <id>comparison</id>
                <phase>package</phase>
                <goals>
                  <goal>exec</goal>
                </goals>
                <configuration>
                  <executable>java</executable>
                  <classpathScope>test</classpathScope>
                  <commandlineArgs>${test.jvm} ${spark.jvm} -classpath %classpath dev.himada.spark.JoinComparison</commandlineArgs>
                  <environmentVariables>
                    <SPARK_HOME>${project.build.directory}/spark-home</SPARK_HOME>
                    <SPARK_LOCAL_IP>127.0.0.1</SPARK_LOCAL_IP>
                  </environmentVariables>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
