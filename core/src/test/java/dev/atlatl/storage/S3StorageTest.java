package dev.atlatl.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.atlatl.StorageException;
import dev.atlatl.testing.Minio;
import dev.atlatl.testing.S3Proxy;
import dev.atlatl.testing.S3Proxy.Reply;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.Test;

class S3StorageTest extends StorageContract {
  @Override
  String newLocation() {
    return Minio.shared().newLocation();
  }

  @Override
  StorageOptions options() {
    return Minio.shared().options();
  }

  @Test
  void s3aNamesTheSamePlace() {
    storage.write("file", bytes("x"));
    try (Storage same = Storage.open(location.replace("s3://", "s3a://"), options())) {
      assertThat(text(same, "file")).isEqualTo("x");
    }
  }

  @Test
  void aWholeBucketCanBeAnIndex() {
    Minio.shared().client().createBucket(create -> create.bucket("whole"));
    try (Storage bucket = Storage.open("s3://whole/", options())) {
      bucket.write("a/b", bytes("x"));
      assertThat(bucket.list("a")).extracting(Storage.Listed::path).containsExactly("a/b");
    }
  }

  @Test
  void aMissingBucketIsNotAnEmptyIndex() {
    try (Storage missing = Storage.open("s3://no-such-bucket/pages", options())) {
      assertThatThrownBy(() -> missing.read("_CURRENT"))
          .isInstanceOf(StorageException.class)
          .hasMessageContainingAll("s3://no-such-bucket/pages/_CURRENT", "Create the bucket");
    }
  }

  @Test
  void wrongKeysAreNamedButNotShown() {
    Map<String, String> wrong = new HashMap<>(options().toMap());
    wrong.put("secret_access_key", "wrong-dummy-secret");
    try (Storage refused = Storage.open(location, StorageOptions.of(wrong))) {
      assertThatThrownBy(() -> refused.read("file"))
          .hasMessageContaining("Check the keys")
          .hasMessageNotContainingAny("wrong-dummy-secret", Minio.ACCESS_KEY);
    }
  }

  @Test
  void withoutKeysTheCredentialChainIsAsked() {
    storage.write("file", bytes("x"));
    System.setProperty("aws.accessKeyId", Minio.ACCESS_KEY);
    System.setProperty("aws.secretAccessKey", Minio.SECRET_KEY);
    StorageOptions keyless = StorageOptions.of(Map.of("endpoint", Minio.shared().endpoint()));
    try (Storage chained = Storage.open(location, keyless)) {
      assertThat(text(chained, "file")).isEqualTo("x");
    } finally {
      System.clearProperty("aws.accessKeyId");
      System.clearProperty("aws.secretAccessKey");
    }
  }

  @Test
  void eachPartAndEachDownloadIsRetried() throws IOException {
    byte[] content = new byte[(int) MultipartUpload.PART_BYTES + 1000];
    new Random(2).nextBytes(content);
    Path file = Files.write(temp.resolve("large"), content);
    Set<String> seen = ConcurrentHashMap.newKeySet();
    try (S3Proxy proxy =
            new S3Proxy(
                request -> {
                  if (!seen.add(request) || request.startsWith("POST")) {
                    return Reply.INTACT;
                  }
                  return request.startsWith("GET") ? Reply.CUT_OFF : Reply.SERVER_ERROR;
                });
        Storage flaky = Storage.open(location, proxy.options())) {
      flaky.upload(file, "large");
      flaky.download("large", temp.resolve("copy"));
      flaky.write("small", bytes("x"));
      assertThat(text(flaky, "small")).isEqualTo("x");
    }
    assertThat(seen).filteredOn(request -> request.contains("partNumber")).hasSize(2);
    assertThat(Files.mismatch(file, temp.resolve("copy"))).isEqualTo(-1);
  }

  @Test
  void aFailedUploadLeavesNoParts() throws IOException {
    Path file = Files.write(temp.resolve("large"), new byte[(int) MultipartUpload.PART_BYTES + 1]);
    try (S3Proxy proxy =
            new S3Proxy(request -> request.contains("partNumber=2") ? Reply.LOST : Reply.INTACT);
        Storage broken = Storage.open(location, proxy.options())) {
      assertThatThrownBy(() -> broken.upload(file, "large")).isInstanceOf(StorageException.class);
    }
    String key = location.substring(("s3://" + Minio.BUCKET + "/").length()) + "/large";
    assertThat(
            Minio.shared()
                .client()
                .listMultipartUploads(list -> list.bucket(Minio.BUCKET).prefix(key))
                .uploads())
        .isEmpty();
  }

  @Test
  void aFaultOfTheLocalDiskIsNotBlamedOnTheNetwork() {
    storage.write("file", bytes("x"));
    Path copy = temp.resolve("no folder/copy");
    assertThatThrownBy(() -> storage.download("file", copy))
        .isInstanceOf(StorageException.class)
        .hasMessageContainingAll(copy.toString(), "cache_dir")
        .hasMessageNotContaining("network");
  }
}
