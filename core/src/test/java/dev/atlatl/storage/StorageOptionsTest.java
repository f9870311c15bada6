package dev.atlatl.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.atlatl.ConfigValidationException;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StorageOptionsTest {
  private final StorageOptions options =
      StorageOptions.of(
          Map.of(
              "AWS_ENDPOINT_URL", "http://127.0.0.1:9000/",
              "aws_region", "eu-west-1",
              "access-key-id", "dummy-key",
              "secret_access_key", "dummy-secret",
              "session_token", "dummy-token",
              "cache_size", "1.5g"));

  @Test
  void oneSetOfKeysServesLanceAndHadoop() {
    assertThat(options.forLance("s3://bucket/table"))
        .isEqualTo(
            Map.of(
                "aws_endpoint", "http://127.0.0.1:9000",
                "aws_region", "eu-west-1",
                "aws_access_key_id", "dummy-key",
                "aws_secret_access_key", "dummy-secret",
                "aws_session_token", "dummy-token",
                "allow_http", "true"));
    assertThat(options.forLance("/data/table")).isEmpty();
    assertThat(options.forHadoop())
        .isEqualTo(
            Map.of(
                "fs.s3a.endpoint", "http://127.0.0.1:9000",
                "fs.s3a.endpoint.region", "eu-west-1",
                "fs.s3a.path.style.access", "true",
                "fs.s3a.access.key", "dummy-key",
                "fs.s3a.secret.key", "dummy-secret",
                "fs.s3a.session.token", "dummy-token"));
    assertThat(options.cacheBytes()).contains(3L << 29);
    assertThat(StorageOptions.of(options.toMap())).isEqualTo(options);
  }

  @Test
  void lanceGetsTheBucketInAVirtualHost() {
    StorageOptions hosted =
        StorageOptions.of(
            Map.of("endpoint", "https://localhost", "virtual_hosted_style_request", "TRUE"));
    assertThat(hosted.forLance("s3a://bucket/table"))
        .containsEntry("aws_endpoint", "https://bucket.localhost")
        .containsEntry("aws_virtual_hosted_style_request", "true");
    assertThat(hosted.forHadoop()).containsEntry("fs.s3a.path.style.access", "false");
  }

  @Test
  void printsNoSecrets() {
    assertThat(options.toString()).contains("eu-west-1").doesNotContain("dummy");
  }

  @ParameterizedTest
  @CsvSource({
    "secret_acess_key, hunter2, Unknown storage option 'secret_acess_key'",
    "secret_access_key, hunter2, goes with",
    "session_token, hunter2, needs access_key_id",
    "endpoint, localhost:9000, must be like https://host:port",
    "endpoint, http://user:hunter2@localhost, no user or password",
    "allow_http, yes, true or false",
    "cache_size, lots, such as 500m",
    "region, '', has no value",
  })
  void refuses(String key, String value, String message) {
    assertThatThrownBy(() -> StorageOptions.of(Map.of(key, value)))
        .isInstanceOf(ConfigValidationException.class)
        .hasMessageContaining(message)
        .hasMessageNotContaining("hunter2");
  }

  @Test
  void refusesOptionsThatContradictEachOther() {
    assertThatThrownBy(() -> StorageOptions.of(Map.of("region", "a", "aws_region", "b")))
        .hasMessageContaining("two values");
    assertThatThrownBy(
            () -> StorageOptions.of(Map.of("endpoint", "http://localhost", "allow_http", "false")))
        .hasMessageContaining("not https");
  }
}
