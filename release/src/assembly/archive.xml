<?xml version="1.0" encoding="UTF-8"?>
<!-- The layout that bin/atlatl runs from. The wheel holds the same without lib/spark. -->
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
  <id>archive</id>
  <formats>
    <format>zip</format>
  </formats>
  <files>
    <file>
      <source>../bin/atlatl</source>
      <outputDirectory>bin</outputDirectory>
      <fileMode>0755</fileMode>
    </file>
    <file>
      <source>../bin/jvm.options</source>
      <outputDirectory>bin</outputDirectory>
    </file>
    <file>
      <source>../LICENSE</source>
    </file>
  </files>
  <dependencySets>
    <dependencySet>
      <outputDirectory>lib</outputDirectory>
      <scope>runtime</scope>
      <useProjectArtifact>false</useProjectArtifact>
      <!-- The runtime jar holds these. -->
      <excludes>
        <exclude>dev.atlatl:atlatl-cel</exclude>
        <exclude>dev.atlatl:atlatl-core</exclude>
        <exclude>dev.atlatl:atlatl-lance</exclude>
        <exclude>dev.atlatl:atlatl-spark</exclude>
        <exclude>dev.atlatl:atlatl-sqlite</exclude>
        <exclude>gg.jte:jte-runtime</exclude>
        <exclude>org.apache.arrow:arrow-c-data</exclude>
        <exclude>org.apache.arrow:arrow-dataset</exclude>
        <exclude>org.lance:*</exclude>
        <exclude>org.questdb:jar-jni</exclude>
        <exclude>org.xerial:sqlite-jdbc</exclude>
      </excludes>
    </dependencySet>
    <dependencySet>
      <outputDirectory>lib/spark</outputDirectory>
      <scope>provided</scope>
      <useProjectArtifact>false</useProjectArtifact>
    </dependencySet>
  </dependencySets>
</assembly>
