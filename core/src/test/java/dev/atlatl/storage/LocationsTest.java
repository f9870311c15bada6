package dev.atlatl.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.atlatl.ConfigValidationException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LocationsTest {
  @ParameterizedTest
  @CsvSource({
    "/data/pages/, /data/pages",
    "/data/./x/../a b=%41/索引, /data/a b=%41/索引",
    "/data/at:10:30, /data/at:10:30",
    "file:/data/pages, /data/pages",
    "file:///data/a%20b+c/, /data/a b+c",
    "file://localhost/data, /data",
    "file:///data/a b/100%, /data/a b/100%",
    "file:///data/what?#1, /data/what?#1",
    "s3://bucket, s3://bucket",
    "s3://bucket/, s3://bucket",
    "S3A://bucket//a b=%41//, s3://bucket/a b=%41",
  })
  void normalizes(String written, String normal) {
    assertThat(Locations.normalize(written)).isEqualTo(normal);
    assertThat(Locations.normalize(normal)).isEqualTo(normal);
  }

  @Test
  void aRelativePathBecomesAbsolute() {
    assertThat(Locations.normalize("pages/"))
        .isEqualTo(Path.of("pages").toAbsolutePath().toString());
  }

  @ParameterizedTest
  @CsvSource({
    "'', is empty",
    "s3://, s3://bucket/prefix",
    "s3:/bucket/pages, s3://bucket/prefix",
    "s3://key:hunter2@bucket/pages, storage options",
    "ftp://user:hunter2@host/pages, storage options",
    "file://data/pages, names a host",
    "gs://bucket/pages, Use a local folder or s3://"
  })
  void refuses(String location, String remedy) {
    assertThatThrownBy(() -> Storage.open(location, StorageOptions.NONE))
        .isInstanceOf(ConfigValidationException.class)
        .hasMessageContaining(remedy)
        .hasMessageNotContaining("hunter2");
  }
}
