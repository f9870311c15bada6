<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.atlatl</groupId>
    <artifactId>atlatl</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>atlatl-cli</artifactId>
  <description>The atlatl command and the HTTP server.</description>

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
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
      <version>4.7.7</version>
    </dependency>
    <dependency>
      <groupId>me.tongfei</groupId>
      <artifactId>progressbar</artifactId>
      <version>0.10.2</version>
    </dependency>
    <dependency>
      <groupId>dev.atlatl</groupId>
      <artifactId>atlatl-core</artifactId>
      <type>test-jar</type>
    </dependency>
    <dependency>
      <groupId>dev.atlatl</groupId>
      <artifactId>atlatl-spark</artifactId>
      <type>test-jar</type>
    </dependency>
  </dependencies>
</project>
