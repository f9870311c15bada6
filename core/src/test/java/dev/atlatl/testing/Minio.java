package dev.atlatl.testing;

import dev.atlatl.storage.Folders;
import dev.atlatl.storage.StorageOptions;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.http.apache5.Apache5HttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;

/** A real MinIO server on loopback, with dummy keys: one for each JVM, started on first use. */
public final class Minio {
  public static final String BUCKET = "atlatl-test";
  public static final String ACCESS_KEY = "dummy-access-key";
  public static final String SECRET_KEY = "dummy-secret-key";

  private static Minio shared;

  private final String endpoint = "http://127.0.0.1:" + freePort();
  private final AtomicInteger locations = new AtomicInteger();
  private final S3Client client =
      S3Client.builder()
          .httpClientBuilder(Apache5HttpClient.builder())
          .endpointOverride(URI.create(endpoint))
          .region(Region.US_EAST_1)
          .forcePathStyle(true)
          .credentialsProvider(() -> AwsBasicCredentials.create(ACCESS_KEY, SECRET_KEY))
          .build();

  private Minio() {}

  /** Skips the calling test if {@code minio} is not installed. */
  public static synchronized Minio shared() {
    if (shared == null) {
      Path program = Programs.require("minio");
      Minio minio = new Minio();
      try {
        minio.start(program);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      shared = minio;
    }
    return shared;
  }

  /** An {@code s3://} prefix that no other test has. */
  public String newLocation() {
    return "s3://" + BUCKET + "/test-" + locations.incrementAndGet();
  }

  public String endpoint() {
    return endpoint;
  }

  public Map<String, String> optionMap() {
    return Map.of(
        "endpoint", endpoint,
        "region", "us-east-1",
        "access_key_id", ACCESS_KEY,
        "secret_access_key", SECRET_KEY);
  }

  public StorageOptions options() {
    return StorageOptions.of(optionMap());
  }

  /** Shared: do not close it. */
  public S3Client client() {
    return client;
  }

  private void start(Path program) throws IOException {
    Path home = Files.createTempDirectory("minio");
    Path log = home.resolve("log");
    ProcessBuilder builder =
        new ProcessBuilder(
                program.toString(),
                "server",
                "--quiet",
                "--address=" + URI.create(endpoint).getAuthority(),
                "--certs-dir=" + home.resolve("certs"),
                home.resolve("data").toString())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile());
    builder
        .environment()
        .putAll(
            Map.of(
                "MINIO_ROOT_USER",
                ACCESS_KEY,
                "MINIO_ROOT_PASSWORD",
                SECRET_KEY,
                "MINIO_BROWSER",
                "off",
                "MINIO_UPDATE",
                "off"));
    Process server = builder.start();
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(
                () -> {
                  server.destroyForcibly().onExit().join();
                  Folders.delete(home);
                }));
    Instant deadline = Instant.now().plusSeconds(90);
    while (!createBucket()) {
      if (!server.isAlive() || Instant.now().isAfter(deadline)) {
        throw new IOException("MinIO did not start: " + Files.readString(log));
      }
      LockSupport.parkNanos(Duration.ofMillis(100).toNanos());
    }
  }

  private boolean createBucket() {
    try {
      if (client.listBuckets().buckets().isEmpty()) {
        client.createBucket(create -> create.bucket(BUCKET));
      }
      return true;
    } catch (SdkException notYetUp) {
      return false;
    }
  }

  private static int freePort() {
    try (ServerSocket socket = new ServerSocket(0, 0, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
