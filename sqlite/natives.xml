<?xml version="1.0" encoding="UTF-8"?>
<!-- sqlite-vec is not on Maven Central, so pip fetches its wheels, pinned by hash. Without pip the
     rest of the project still builds, and the sqlite-vec backend says what is missing. -->
<project name="natives" default="all" xmlns:unless="ant:unless">
  <macrodef name="native">
    <attribute name="folder"/>
    <attribute name="platform"/>
    <sequential>
      <local name="fetched"/>
      <fileset id="wheel" dir="${wheels}/@{folder}" includes="*.whl" erroronmissingdir="false"/>
      <condition property="fetched">
        <resourcecount refid="wheel" when="greater" count="0"/>
      </condition>
      <exec executable="python3" failifexecutionfails="false" unless:set="fetched">
        <arg line="-m pip download --quiet --no-deps --only-binary=:all: --platform @{platform}"/>
        <arg value="--requirement=${basedir}/requirements.txt"/>
        <arg value="--dest=${wheels}/@{folder}"/>
      </exec>
      <unzip dest="${classes}/dev/atlatl/sqlite/@{folder}">
        <fileset dir="${wheels}/@{folder}" includes="*.whl" erroronmissingdir="false"/>
        <patternset includes="sqlite_vec/vec0.*"/>
        <flattenmapper/>
      </unzip>
    </sequential>
  </macrodef>

  <target name="all">
    <checksum file="requirements.txt" algorithm="SHA-256" property="pins"/>
    <property name="wheels" value="${cache}/${pins}"/>
    <native folder="Linux/x86_64" platform="manylinux2014_x86_64"/>
    <native folder="Linux/aarch64" platform="manylinux2014_aarch64"/>
    <native folder="Mac/x86_64" platform="macosx_10_9_x86_64"/>
    <native folder="Mac/aarch64" platform="macosx_11_0_arm64"/>
  </target>
</project>
