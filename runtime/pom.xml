<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.atlatl</groupId>
    <artifactId>atlatl</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>atlatl-runtime</artifactId>
  <description>The one jar for spark-submit --jars, and the JVM side of the Python package.</description>

  <dependencies>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-sql_2.13</artifactId>
      <scope>provided</scope>
    </dependency>
    <!-- Optional, because the jar holds it. -->
    <dependency>
      <groupId>dev.atlatl</groupId>
      <artifactId>atlatl-spark</artifactId>
      <optional>true</optional>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <!-- Or a second build would shade the first one's result. -->
          <forceCreation>true</forceCreation>
        </configuration>
      </plugin>
      <!-- The licences of what the jar holds. It leaves out what the shade plugin does. -->
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>license-maven-plugin</artifactId>
        <executions>
          <execution>
            <goals>
              <goal>add-third-party</goal>
            </goals>
            <configuration>
              <thirdPartyFilename>META-INF/THIRD-PARTY.txt</thirdPartyFilename>
              <excludedScopes>test,provided</excludedScopes>
              <failOnMissing>true</failOnMissing>
              <fileTemplate>${project.basedir}/src/build/third-party.ftl</fileTemplate>
              <excludedGroups>^(dev.atlatl|com.fasterxml|com.google|commons-codec|io.netty|org.apache.commons|org.slf4j|jakarta|javax|org.checkerframework|org.jspecify|org.openapitools)</excludedGroups>
              <excludedArtifacts>arrow-(format|memory|vector)</excludedArtifacts>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <executions>
          <execution>
            <goals>
              <goal>shade</goal>
            </goals>
            <configuration>
              <createDependencyReducedPom>false</createDependencyReducedPom>
              <artifactSet>
                <excludes>
                  <!-- Added below. -->
                  <exclude>org.lance:lance-core</exclude>
                  <!-- Spark has these, and Lance's native code names Arrow and Jackson. -->
                  <exclude>org.apache.arrow:arrow-format</exclude>
                  <exclude>org.apache.arrow:arrow-memory-*</exclude>
                  <exclude>org.apache.arrow:arrow-vector</exclude>
                  <exclude>com.fasterxml.jackson.*</exclude>
                  <exclude>com.google.*</exclude>
                  <exclude>commons-codec</exclude>
                  <exclude>io.netty</exclude>
                  <exclude>org.apache.commons</exclude>
                  <exclude>org.slf4j</exclude>
                  <!-- Annotations, and parts of Lance's REST client. -->
                  <exclude>jakarta.*</exclude>
                  <exclude>javax.*</exclude>
                  <exclude>org.checkerframework</exclude>
                  <exclude>org.jspecify</exclude>
                  <exclude>org.openapitools</exclude>
                </excludes>
              </artifactSet>
              <filters>
                <filter>
                  <artifact>*:*</artifact>
                  <excludes>
                    <exclude>**/module-info.class</exclude>
                    <exclude>META-INF/DEPENDENCIES</exclude>
                    <exclude>META-INF/MANIFEST.MF</exclude>
                    <exclude>META-INF/maven/**</exclude>
                    <exclude>META-INF/native-image/**</exclude>
                    <exclude>META-INF/services/java.time.*</exclude>
                    <exclude>META-INF/versions/**</exclude>
                    <exclude>VersionInfo.java</exclude>
                  </excludes>
                </filter>
                <!-- Lance uses an interface of it, and none of its 76 MB of native code. -->
                <filter>
                  <artifact>org.apache.arrow:arrow-dataset</artifact>
                  <includes>
                    <include>org/**</include>
                  </includes>
                </filter>
                <filter>
                  <artifact>org.xerial:sqlite-jdbc</artifact>
                  <excludes>
                    <exclude>%regex[org/sqlite/native/(?!(Linux|Mac)/(x86_64|aarch64)/).*]</exclude>
                  </excludes>
                </filter>
              </filters>
              <relocations>
                <relocation>
                  <pattern>software.amazon</pattern>
                  <shadedPattern>dev.atlatl.shaded.amazon</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>org.apache.hc</pattern>
                  <shadedPattern>dev.atlatl.shaded.hc</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>org.publicsuffix</pattern>
                  <shadedPattern>dev.atlatl.shaded.publicsuffix</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>org.reactivestreams</pattern>
                  <shadedPattern>dev.atlatl.shaded.reactivestreams</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>com.github.benmanes.caffeine</pattern>
                  <shadedPattern>dev.atlatl.shaded.caffeine</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>gg.jte</pattern>
                  <shadedPattern>dev.atlatl.shaded.jte</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>dev.cel</pattern>
                  <shadedPattern>dev.atlatl.shaded.cel</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>org.threeten</pattern>
                  <shadedPattern>dev.atlatl.shaded.threeten</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>org.yaml</pattern>
                  <shadedPattern>dev.atlatl.shaded.yaml</shadedPattern>
                </relocation>
              </relocations>
              <transformers>
                <transformer implementation="org.apache.maven.plugins.shade.resource.ServicesResourceTransformer"/>
                <transformer implementation="org.apache.maven.plugins.shade.resource.AppendingTransformer">
                  <resource>META-INF/THIRD-PARTY.txt</resource>
                </transformer>
                <transformer implementation="org.apache.maven.plugins.shade.resource.ApacheNoticeResourceTransformer">
                  <addHeader>false</addHeader>
                  <projectName>Atlatl</projectName>
                  <organizationName/>
                </transformer>
              </transformers>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-antrun-plugin</artifactId>
        <executions>
          <execution>
            <id>add-lance</id>
            <phase>package</phase>
            <goals>
              <goal>run</goal>
            </goals>
            <configuration>
              <target>
                <exec executable="${java.home}/bin/java" failonerror="true">
                  <arg value="-XX:TieredStopAtLevel=1"/>
                  <arg file="src/build/MergeJars.java"/>
                  <arg file="${org.lance:lance-core:jar}"/>
                  <arg file="${project.build.directory}/${project.build.finalName}.jar"/>
                </exec>
              </target>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
