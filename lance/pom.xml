<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.atlatl</groupId>
    <artifactId>atlatl</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>atlatl-lance</artifactId>
  <description>Lance tables and the Lance shard backend, without Spark.</description>

  <dependencies>
    <dependency>
      <groupId>dev.atlatl</groupId>
      <artifactId>atlatl-core</artifactId>
    </dependency>
    <dependency>
      <groupId>org.lance</groupId>
      <artifactId>lance-core</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.atlatl</groupId>
      <artifactId>atlatl-core</artifactId>
      <type>test-jar</type>
    </dependency>
  </dependencies>
</project>
