<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" child.project.url.inherit.append.path="false">
  <modelVersion>4.0.0</modelVersion>

  <groupId>dev.himada</groupId>
  <artifactId>himada-parent</artifactId>
  <version>0.1.0</version>
  <packaging>pom</packaging>

  <name>Himada</name>
  <description>The fastest correct numeric kernel for this machine, this size and this moment.</description>
  <licenses>
    <license>
      <name>Apache-2.0</name>
      <url>https://www.apache.org/licenses/LICENSE-2.0</url>
    </license>
  </licenses>
  <!-- Whoever publishes a release supplies these. See docs/production.md. -->
  <url>${release.url}</url>
  <scm child.scm.url.inherit.append.path="false" child.scm.connection.inherit.append.path="false">
    <url>${release.url}</url>
    <connection>scm:git:${release.repository}</connection>
  </scm>
  <developers>
    <developer>
      <name>${release.publisher}</name>
    </developer>
  </developers>

  <modules>
    <module>bom</module>
    <module>dispatch-api</module>
    <module>operations</module>
    <module>kernels-scalar</module>
    <module>kernels-vector</module>
    <module>kernels-native</module>
    <module>thermal</module>
    <module>adaptive</module>
    <module>kernels-gpu</module>
    <module>integrations</module>
    <module>analysis</module>
    <module>tool-support</module>
    <module>cli</module>
    <module>bench</module>
    <module>examples</module>
  </modules>

  <properties>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <project.build.outputTimestamp>2026-12-25T00:00:00Z</project.build.outputTimestamp>
    <maven.compiler.release>25</maven.compiler.release>
    <build.scripts>${maven.multiModuleProjectDirectory}/build</build.scripts>
    <twins.directory>${project.build.directory}/twins</twins.directory>
    <formulas.directory>${project.build.directory}/formulas</formulas.directory>
    <errorprone>-Xplugin:ErrorProne -XepExcludedPaths:.*/target/.*</errorprone>
    <!-- The compiler stops at the first file with a warning. -Dlint.warnings=-g lists them all. -->
    <lint.warnings>-Werror</lint.warnings>
    <!-- The platforms of the C kernels. See build/NativeBuild.java. -->
    <native.targets>host</native.targets>
    <ptx>optional</ptx>
    <javadoc.sources>dev/**/*.java</javadoc.sources>
    <jna.version>5.19.1</jna.version>
    <!-- Most tests end before the optimising compiler has paid for itself. Modules that test its output turn it on. -->
    <test.jit>-XX:TieredStopAtLevel=1</test.jit>
    <test.jvm>--add-modules jdk.incubator.vector --enable-native-access=ALL-UNNAMED -Xmx2g ${test.jit}</test.jvm>
  </properties>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>org.junit</groupId>
        <artifactId>junit-bom</artifactId>
        <version>5.14.5</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
      <dependency>
        <groupId>net.java.dev.jna</groupId>
        <artifactId>jna-jpms</artifactId>
        <version>${jna.version}</version>
      </dependency>
      <dependency>
        <groupId>com.fasterxml.jackson.core</groupId>
        <artifactId>jackson-databind</artifactId>
        <!-- Spark 4 supplies 2.21, so nothing newer may be used. -->
        <version>2.21.9</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <dependencies>
    <dependency>
      <groupId>org.jspecify</groupId>
      <artifactId>jspecify</artifactId>
      <!-- Not merely provided: a user's module cannot be compiled against ours without it. -->
      <version>1.0.1</version>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.assertj</groupId>
      <artifactId>assertj-core</artifactId>
      <version>3.27.7</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>net.jqwik</groupId>
      <artifactId>jqwik</artifactId>
      <version>1.9.3</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <pluginManagement>
      <plugins>
        <plugin>
          <artifactId>maven-clean-plugin</artifactId>
          <version>3.5.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-resources-plugin</artifactId>
          <version>3.5.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-jar-plugin</artifactId>
          <!-- Later versions pass a modular jar to the jar tool of Maven's own JDK, which may be too old to read it. -->
          <version>3.1.1</version>
        </plugin>
        <plugin>
          <artifactId>maven-install-plugin</artifactId>
          <version>3.1.4</version>
        </plugin>
        <plugin>
          <artifactId>maven-assembly-plugin</artifactId>
          <version>3.7.1</version>
        </plugin>
        <plugin>
          <artifactId>maven-dependency-plugin</artifactId>
          <version>3.8.1</version>
        </plugin>
        <plugin>
          <artifactId>maven-failsafe-plugin</artifactId>
          <version>3.5.4</version>
        </plugin>
        <plugin>
          <groupId>org.codehaus.mojo</groupId>
          <artifactId>exec-maven-plugin</artifactId>
          <version>3.6.4</version>
          <executions>
            <execution>
              <!-- A module that sets formulas.target and gives this a phase gets code generated from the formulas. -->
              <id>formulas</id>
              <phase>none</phase>
              <goals>
                <goal>exec</goal>
              </goals>
              <configuration>
                <executable>java</executable>
                <arguments>
                  <argument>-XX:TieredStopAtLevel=1</argument>
                  <argument>${build.scripts}/formulas/Generate.java</argument>
                  <argument>${formulas.target}</argument>
                  <argument>${maven.multiModuleProjectDirectory}</argument>
                  <argument>${formulas.directory}</argument>
                </arguments>
                <sourceRoot>${formulas.directory}</sourceRoot>
              </configuration>
            </execution>
          </executions>
        </plugin>
        <plugin>
          <groupId>com.diffplug.spotless</groupId>
          <artifactId>spotless-maven-plugin</artifactId>
          <version>3.11.0</version>
          <configuration>
            <java>
              <includes>
                <include>src/*/java/**/*.java</include>
                <include>build/**/*.java</include>
                <include>samples/**/*.java</include>
              </includes>
              <palantirJavaFormat>
                <version>2.103.0</version>
              </palantirJavaFormat>
            </java>
          </configuration>
        </plugin>
      </plugins>
    </pluginManagement>

    <plugins>
      <plugin>
        <!-- Modules are built in parallel. This goal is not marked as safe for that, and .mvn/jvm.config hides Maven's warning:
             its only shared state is a cache file, which the parent writes before any module starts. -->
        <artifactId>maven-toolchains-plugin</artifactId>
        <version>3.2.0</version>
        <executions>
          <execution>
            <!-- Maven prints this id when no JDK matches, so it says what to do. -->
            <id>Himada-needs-JDK-25--install-one-or-point-JAVA_HOME-at-it</id>
            <goals>
              <goal>select-jdk-toolchain</goal>
            </goals>
            <configuration>
              <version>[25,)</version>
              <!-- Without a toolchain the build scripts would run on the path's java, which may be older. -->
              <useJdk>Never</useJdk>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>3.14.1</version>
        <configuration>
          <fork>true</fork>
          <showWarnings>true</showWarnings>
          <compilerArgs>
            <arg>-J-XX:TieredStopAtLevel=1</arg>
            <arg>-J-XX:+UseSerialGC</arg>
            <!-- Bootstrapping indy concatenation would cost a short program more than the engine's start does. -->
            <arg>-XDstringConcat=inline</arg>
          </compilerArgs>
        </configuration>
        <executions>
          <execution>
            <id>default-testCompile</id>
            <configuration>
              <useModulePath>false</useModulePath>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <version>3.5.4</version>
        <configuration>
          <useModulePath>false</useModulePath>
          <argLine>${test.jvm}</argLine>
          <systemPropertyVariables>
            <himada.home>${project.build.directory}/test-home</himada.home>
          </systemPropertyVariables>
          <environmentVariables>
            <POCL_CACHE_DIR>${maven.multiModuleProjectDirectory}/target/pocl</POCL_CACHE_DIR>
          </environmentVariables>
          <properties>
            <configurationParameters>
              jqwik.database =
              jqwik.reporting.onlyfailures = true
            </configurationParameters>
          </properties>
        </configuration>
      </plugin>
      <!-- These three run in this order, and only for install, so that verify does not wait for Javadoc. -->
      <plugin>
        <artifactId>maven-source-plugin</artifactId>
        <version>3.4.0</version>
        <executions>
          <execution>
            <phase>install</phase>
            <goals>
              <goal>jar-no-fork</goal>
            </goals>
            <configuration>
              <!-- Built libraries are among the resources. -->
              <excludeResources>true</excludeResources>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-javadoc-plugin</artifactId>
        <version>3.12.0</version>
        <configuration>
          <!-- In module mode the plugin reads descriptors with Maven's own JDK, which may be too old for them. -->
          <legacyMode>true</legacyMode>
          <doclint>all,-missing</doclint>
          <detectOfflineLinks>false</detectOfflineLinks>
          <quiet>true</quiet>
          <additionalOptions>--no-fonts --add-modules jdk.incubator.vector</additionalOptions>
          <additionalJOption>-J-XX:TieredStopAtLevel=1</additionalJOption>
        </configuration>
        <executions>
          <execution>
            <phase>install</phase>
            <goals>
              <goal>jar</goal>
            </goals>
            <configuration>
              <sourceFileIncludes>
                <include>${javadoc.sources}</include>
              </sourceFileIncludes>
              <!-- The module's own jar supplies the internal packages that are not documented. -->
              <additionalDependencies>
                <additionalDependency>
                  <groupId>${project.groupId}</groupId>
                  <artifactId>${project.artifactId}</artifactId>
                  <version>${project.version}</version>
                </additionalDependency>
              </additionalDependencies>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-install-plugin</artifactId>
        <executions>
          <execution>
            <id>default-install</id>
            <phase>none</phase>
          </execution>
          <execution>
            <id>install-with-sources-and-javadoc</id>
            <goals>
              <goal>install</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <!-- Every platform's native library and the PTX, or a failure. See docs/production.md. -->
      <id>release</id>
      <properties>
        <native.targets>linux-x86-64,linux-aarch64,darwin-aarch64,win32-x86-64</native.targets>
        <ptx>required</ptx>
      </properties>
      <modules>
        <module>spark</module>
      </modules>
    </profile>

    <profile>
      <!-- Writes the publisher's details into the POMs, and signs every artifact. -->
      <id>central</id>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-enforcer-plugin</artifactId>
            <version>3.7.0</version>
            <executions>
              <execution>
                <goals>
                  <goal>enforce</goal>
                </goals>
                <configuration>
                  <rules>
                    <requireProperty>
                      <property>release.url</property>
                    </requireProperty>
                    <requireProperty>
                      <property>release.repository</property>
                    </requireProperty>
                    <requireProperty>
                      <property>release.publisher</property>
                    </requireProperty>
                  </rules>
                </configuration>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <groupId>org.codehaus.mojo</groupId>
            <artifactId>flatten-maven-plugin</artifactId>
            <version>1.8.0</version>
            <executions>
              <execution>
                <phase>process-resources</phase>
                <goals>
                  <goal>flatten</goal>
                </goals>
                <configuration>
                  <flattenMode>ossrh</flattenMode>
                  <updatePomFile>true</updatePomFile>
                  <outputDirectory>${project.build.directory}</outputDirectory>
                </configuration>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <artifactId>maven-gpg-plugin</artifactId>
            <version>3.2.8</version>
            <executions>
              <execution>
                <phase>install</phase>
                <goals>
                  <goal>sign</goal>
                </goals>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>

    <profile>
      <id>spark</id>
      <modules>
        <module>spark</module>
      </modules>
    </profile>

    <profile>
      <id>workloads</id>
      <modules>
        <module>examples/workloads</module>
      </modules>
    </profile>

    <profile>
      <id>hardening</id>
      <modules>
        <module>hardening</module>
      </modules>
    </profile>

    <profile>
      <!-- Every module with Java source gets the twins of its masters. See build/Twins.java. -->
      <id>twins</id>
      <activation>
        <file>
          <exists>src/main/java</exists>
        </file>
      </activation>
      <build>
        <plugins>
          <plugin>
            <groupId>org.codehaus.mojo</groupId>
            <artifactId>exec-maven-plugin</artifactId>
            <executions>
              <execution>
                <id>twins</id>
                <phase>generate-sources</phase>
                <goals>
                  <goal>exec</goal>
                </goals>
                <configuration>
                  <executable>java</executable>
                  <arguments>
                    <argument>-XX:TieredStopAtLevel=1</argument>
                    <argument>${build.scripts}/Twins.java</argument>
                    <argument>${twins.directory}</argument>
                    <argument>${project.build.sourceDirectory}</argument>
                    <argument>${formulas.directory}</argument>
                  </arguments>
                  <sourceRoot>${twins.directory}</sourceRoot>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>

    <profile>
      <!-- Error Prone on all Java; -Xlint, -Werror and NullAway on main source. -Dquick leaves them out. -->
      <id>lint</id>
      <activation>
        <property>
          <name>!quick</name>
        </property>
      </activation>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-compiler-plugin</artifactId>
            <configuration>
              <annotationProcessorPaths combine.children="append">
                <path>
                  <groupId>com.google.errorprone</groupId>
                  <artifactId>error_prone_core</artifactId>
                  <version>2.50.0</version>
                </path>
                <path>
                  <groupId>com.uber.nullaway</groupId>
                  <artifactId>nullaway</artifactId>
                  <version>0.14.4</version>
                </path>
              </annotationProcessorPaths>
              <compilerArgs combine.children="append">
                <arg>-XDcompilePolicy=simple</arg>
                <arg>--should-stop=ifError=FLOW</arg>
                <arg>-J--add-exports=jdk.compiler/com.sun.tools.javac.api=ALL-UNNAMED</arg>
                <arg>-J--add-exports=jdk.compiler/com.sun.tools.javac.file=ALL-UNNAMED</arg>
                <arg>-J--add-exports=jdk.compiler/com.sun.tools.javac.main=ALL-UNNAMED</arg>
                <arg>-J--add-exports=jdk.compiler/com.sun.tools.javac.model=ALL-UNNAMED</arg>
                <arg>-J--add-exports=jdk.compiler/com.sun.tools.javac.parser=ALL-UNNAMED</arg>
                <arg>-J--add-exports=jdk.compiler/com.sun.tools.javac.processing=ALL-UNNAMED</arg>
                <arg>-J--add-exports=jdk.compiler/com.sun.tools.javac.tree=ALL-UNNAMED</arg>
                <arg>-J--add-exports=jdk.compiler/com.sun.tools.javac.util=ALL-UNNAMED</arg>
                <arg>-J--add-opens=jdk.compiler/com.sun.tools.javac.code=ALL-UNNAMED</arg>
                <arg>-J--add-opens=jdk.compiler/com.sun.tools.javac.comp=ALL-UNNAMED</arg>
              </compilerArgs>
            </configuration>
            <executions>
              <execution>
                <id>default-compile</id>
                <configuration>
                  <compilerArgs combine.children="append">
                    <!-- Twins repeat their master's casts, some of which only the master needs. -->
                    <arg>-Xlint:all,-incubating,-processing,-cast</arg>
                    <arg>${lint.warnings}</arg>
                    <arg>${errorprone} -Xep:EnumOrdinal:OFF -Xep:ReferenceEquality:OFF -Xep:NullAway:ERROR -XepOpt:NullAway:AnnotatedPackages=dev.himada</arg>
                  </compilerArgs>
                </configuration>
              </execution>
              <execution>
                <id>default-testCompile</id>
                <configuration>
                  <compilerArgs combine.children="append">
                    <arg>${errorprone} -XepDisableAllWarnings -Xep:NullAway:OFF</arg>
                  </compilerArgs>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
