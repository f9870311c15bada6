package dev.atlatl.release;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;

class RuntimeJarTest {
  /** Ours, and the libraries that native code names. */
  private static final String UNRELOCATED =
      "(dev/atlatl|lance|cel/parser|org/lance|org/sqlite|io/questdb|org/apache/arrow/(c|dataset))/.*";

  @Test
  void holdsNoClassThatCouldClashWithAClustersOwn() throws IOException {
    try (ZipFile jar = new ZipFile(Release.JAR.toFile())) {
      assertThat(jar.stream().map(ZipEntry::getName).filter(name -> name.endsWith(".class")))
          .contains("dev/atlatl/spark/AtlatlExtensions.class", "org/lance/Dataset.class")
          .filteredOn(name -> !name.matches(UNRELOCATED))
          .isEmpty();
    }
  }

  @Test
  void holdsNativeCodeForEachPlatform() throws IOException {
    try (ZipFile jar = new ZipFile(Release.JAR.toFile())) {
      assertThat(
              jar.stream().map(ZipEntry::getName).filter(name -> name.matches(".*[.](so|dylib)")))
          .contains(
              "nativelib/linux-x86-64/liblance_jni.so",
              "nativelib/linux-aarch64/liblance_jni.so",
              "nativelib/darwin-aarch64/liblance_jni.dylib",
              "org/sqlite/native/Linux/x86_64/libsqlitejdbc.so",
              "org/sqlite/native/Linux/aarch64/libsqlitejdbc.so",
              "org/sqlite/native/Mac/aarch64/libsqlitejdbc.dylib");
    }
  }

  @Test
  void listsTheLicencesOfWhatItHolds() throws IOException {
    try (ZipFile jar = new ZipFile(Release.JAR.toFile())) {
      assertThat(jar.getInputStream(jar.getEntry("META-INF/THIRD-PARTY.txt")))
          .asString(UTF_8)
          .containsPattern("BSD-3-Clause.*com.google.protobuf:protobuf-java:")
          .contains(
              "org.lance:lance-core:",
              "software.amazon.awssdk:s3:",
              "org.xerial:sqlite-jdbc:",
              "sqlite-vec")
          .doesNotContain("org.apache.spark:", "org.slf4j:", "arrow-vector");
    }
  }
}
