package dev.atlatl.storage;

import java.time.Duration;
import software.amazon.awssdk.auth.credentials.AnonymousCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.checksums.ResponseChecksumValidation;
import software.amazon.awssdk.http.apache5.Apache5HttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.LegacyMd5Plugin;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3ClientBuilder;

/** Turns storage options into a client of the AWS SDK. */
final class S3Clients {
  private static final int ATTEMPTS = 5;

  /** Shards, their files and their parts are all fetched in parallel, and none should queue. */
  private static final int MAX_CONNECTIONS = 512;

  private S3Clients() {}

  static S3Client create(StorageOptions options) {
    S3ClientBuilder builder =
        S3Client.builder()
            .httpClientBuilder(
                Apache5HttpClient.builder()
                    .maxConnections(MAX_CONNECTIONS)
                    .connectionTimeout(Duration.ofSeconds(5)))
            .credentialsProvider(credentials(options))
            .region(Region.of(options.region()))
            .crossRegionAccessEnabled(options.endpoint().isEmpty())
            .forcePathStyle(!options.virtualHosted())
            // Many compatible stores know only MD5. The manifest's checksums cover all data.
            .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
            .responseChecksumValidation(ResponseChecksumValidation.WHEN_REQUIRED)
            .addPlugin(LegacyMd5Plugin.create())
            .overrideConfiguration(
                settings ->
                    settings.retryStrategy(
                        AwsRetryStrategy.standardRetryStrategy().toBuilder()
                            .maxAttempts(ATTEMPTS)
                            .build()));
    options.endpoint().ifPresent(builder::endpointOverride);
    return builder.build();
  }

  private static AwsCredentialsProvider credentials(StorageOptions options) {
    if (options.anonymous()) {
      return AnonymousCredentialsProvider.create();
    }
    if (options.get(StorageOptions.ACCESS_KEY).isEmpty()) {
      return DefaultCredentialsProvider.builder().build();
    }
    String key = options.get(StorageOptions.ACCESS_KEY).orElseThrow();
    String secret = options.get(StorageOptions.SECRET_KEY).orElseThrow();
    return StaticCredentialsProvider.create(
        options
            .get(StorageOptions.SESSION_TOKEN)
            .<AwsCredentials>map(token -> AwsSessionCredentials.create(key, secret, token))
            .orElseGet(() -> AwsBasicCredentials.create(key, secret)));
  }
}
