<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.atlatl</groupId>
    <artifactId>atlatl</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>atlatl-bench</artifactId>
  <description>Benchmarks beside the peers.</description>

  <dependencies>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-sql_2.13</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.atlatl</groupId>
      <artifactId>atlatl-spark</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.atlatl</groupId>
      <artifactId>atlatl-core</artifactId>
      <type>test-jar</type>
      <scope>compile</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.lucene</groupId>
      <artifactId>lucene-core</artifactId>
      <version>${lucene.version}</version>
    </dependency>
  </dependencies>

  <properties>
    <maven.install.skip>true</maven.install.skip>
    <lucene.version>9.12.3</lucene.version>
  </properties>

  <profiles>
    <profile>
      <id>current-lucene</id>
      <activation>
        <jdk>[21,)</jdk>
      </activation>
      <properties>
        <lucene.version>10.6.0</lucene.version>
      </properties>
    </profile>
  </profiles>
</project>
