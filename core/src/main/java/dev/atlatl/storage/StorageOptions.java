package dev.atlatl.storage;

import dev.atlatl.ConfigValidationException;
import java.io.Serializable;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How to reach S3, for the AWS SDK, Lance and Hadoop alike. The keys are Lance's, in any case and
 * with or without {@code aws_}. What is not given comes from the environment. Prints no secrets.
 */
public final class StorageOptions implements Serializable {
  private static final long serialVersionUID = 1;

  static final String ACCESS_KEY = "access_key_id";
  static final String SECRET_KEY = "secret_access_key";
  static final String SESSION_TOKEN = "session_token";
  static final String REGION = "region";
  private static final String ENDPOINT = "endpoint";
  private static final String VIRTUAL_HOSTED = "virtual_hosted_style_request";
  private static final String ALLOW_HTTP = "allow_http";
  private static final String ANONYMOUS = "skip_signature";
  private static final String CACHE_DIR = "cache_dir";
  private static final String CACHE_SIZE = "cache_size";

  private static final List<String> SECRETS = List.of(ACCESS_KEY, SECRET_KEY, SESSION_TOKEN);
  private static final List<String> FLAGS = List.of(VIRTUAL_HOSTED, ALLOW_HTTP, ANONYMOUS);
  private static final List<String> KEYS =
      Stream.of(List.of(ENDPOINT, REGION), SECRETS, FLAGS, List.of(CACHE_DIR, CACHE_SIZE))
          .flatMap(List::stream)
          .toList();
  private static final Map<String, String> ALIASES =
      Map.of(
          "endpoint_url", ENDPOINT,
          "default_region", REGION,
          "region_name", REGION,
          "access_key", ACCESS_KEY,
          "secret_key", SECRET_KEY,
          "virtual_hosted_style", VIRTUAL_HOSTED,
          "anonymous", ANONYMOUS);

  public static final StorageOptions NONE = new StorageOptions(new TreeMap<>());

  private final Map<String, String> values;

  private StorageOptions(Map<String, String> values) {
    this.values = values;
  }

  /** Refuses unknown keys and values that cannot work. */
  public static StorageOptions of(Map<String, String> options) {
    Map<String, String> values = new TreeMap<>();
    options.forEach(
        (key, value) -> {
          if (!isKey(key)) {
            throw new ConfigValidationException(
                "Unknown storage option '%s'. Use %s.".formatted(key, String.join(", ", KEYS)));
          }
          require(value != null && !value.isBlank(), key, "has no value");
          String earlier = values.put(canonical(key), value.strip());
          require(earlier == null || earlier.equals(value.strip()), key, "has two values");
        });
    StorageOptions result = new StorageOptions(values);
    result.validate();
    return result;
  }

  /** Whether {@link #of} knows this key: for picking storage options out of a larger map. */
  public static boolean isKey(String key) {
    return KEYS.contains(canonical(key));
  }

  /** The options as {@link #of} takes them, secrets included. */
  public Map<String, String> toMap() {
    return Map.copyOf(values);
  }

  /** Lance's storage options for a table at this location, secrets included. */
  public Map<String, String> forLance(String location) {
    Map<String, String> lance = new TreeMap<>();
    if (!Locations.isS3(location)) {
      return lance;
    }
    for (String key : List.of(ACCESS_KEY, SECRET_KEY, SESSION_TOKEN, REGION)) {
      get(key).ifPresent(value -> lance.put("aws_" + key, value));
    }
    for (String key : List.of(VIRTUAL_HOSTED, ANONYMOUS)) {
      get(key).ifPresent(value -> lance.put("aws_" + key, String.valueOf(flag(key))));
    }
    endpoint()
        .ifPresent(
            endpoint -> {
              // Unlike the SDK, Lance does not put the bucket into the host name itself.
              String bucket = virtualHosted() ? Locations.bucket(location) + "." : "";
              lance.put("aws_endpoint", endpoint.toString().replaceFirst("://", "://" + bucket));
              lance.put("aws_region", region());
              lance.put(ALLOW_HTTP, String.valueOf(endpoint.getScheme().equals("http")));
            });
    return lance;
  }

  /** Hadoop's {@code fs.s3a} settings, secrets included. */
  public Map<String, String> forHadoop() {
    Map<String, String> hadoop = new TreeMap<>();
    get(ACCESS_KEY).ifPresent(value -> hadoop.put("fs.s3a.access.key", value));
    get(SECRET_KEY).ifPresent(value -> hadoop.put("fs.s3a.secret.key", value));
    get(SESSION_TOKEN).ifPresent(value -> hadoop.put("fs.s3a.session.token", value));
    get(REGION).ifPresent(value -> hadoop.put("fs.s3a.endpoint.region", value));
    if (endpoint().isPresent() || values.containsKey(VIRTUAL_HOSTED)) {
      hadoop.put("fs.s3a.path.style.access", String.valueOf(!virtualHosted()));
    }
    endpoint()
        .ifPresent(
            endpoint -> {
              hadoop.put("fs.s3a.endpoint", endpoint.toString());
              hadoop.put("fs.s3a.endpoint.region", region());
            });
    if (anonymous()) {
      hadoop.put(
          "fs.s3a.aws.credentials.provider",
          "org.apache.hadoop.fs.s3a.AnonymousAWSCredentialsProvider");
    }
    return hadoop;
  }

  /** Where local copies of remote shards go. */
  public Path cacheDir() {
    return Path.of(get(CACHE_DIR).orElseGet(() -> System.getProperty("java.io.tmpdir")));
  }

  /** How many bytes of remote shards a reader may keep, if that was set. */
  public Optional<Long> cacheBytes() {
    return get(CACHE_SIZE).map(text -> Sizes.parse("The storage option " + CACHE_SIZE, text));
  }

  Optional<String> get(String key) {
    return Optional.ofNullable(values.get(key));
  }

  Optional<URI> endpoint() {
    return get(ENDPOINT)
        .or(() -> environment("AWS_ENDPOINT_URL_S3", "AWS_ENDPOINT_URL", "AWS_ENDPOINT"))
        .map(StorageOptions::parseEndpoint);
  }

  /** Other stores than Amazon's mostly ignore the region, but a signature needs one. */
  String region() {
    return get(REGION)
        .or(() -> environment("AWS_REGION", "AWS_DEFAULT_REGION"))
        .orElse("us-east-1");
  }

  boolean virtualHosted() {
    return values.containsKey(VIRTUAL_HOSTED) ? flag(VIRTUAL_HOSTED) : endpoint().isEmpty();
  }

  boolean anonymous() {
    return flag(ANONYMOUS);
  }

  private boolean flag(String key) {
    return Boolean.parseBoolean(values.get(key));
  }

  private void validate() {
    for (String key : FLAGS) {
      require(get(key).orElse("true").matches("(?i)true|false"), key, "must be true or false");
    }
    boolean hasKey = values.containsKey(ACCESS_KEY);
    require(hasKey == values.containsKey(SECRET_KEY), ACCESS_KEY, "goes with " + SECRET_KEY);
    require(hasKey || !values.containsKey(SESSION_TOKEN), SESSION_TOKEN, "needs " + ACCESS_KEY);
    var unused = cacheBytes();
    String scheme = get(ENDPOINT).map(text -> parseEndpoint(text).getScheme()).orElse("https");
    require(
        scheme.equals("https") || !values.containsKey(ALLOW_HTTP) || flag(ALLOW_HTTP),
        ALLOW_HTTP,
        "is false, but the endpoint is not https");
  }

  private static URI parseEndpoint(String text) {
    String problem = "must be like https://host:port, with no user or password in it";
    require(text.matches("https?://[^@?#/][^@?#]*"), ENDPOINT, problem);
    try {
      return new URI(text.replaceFirst("/+$", ""));
    } catch (URISyntaxException e) {
      throw invalid(ENDPOINT, problem);
    }
  }

  private static Optional<String> environment(String... names) {
    return Stream.of(names)
        .map(System::getenv)
        .filter(value -> value != null && !value.isBlank())
        .findFirst();
  }

  private static String canonical(String key) {
    String plain = key.strip().toLowerCase(Locale.ROOT).replace('-', '_').replaceFirst("^aws_", "");
    return ALIASES.getOrDefault(plain, plain);
  }

  private static void require(boolean condition, String key, String problem) {
    if (!condition) {
      throw invalid(key, problem);
    }
  }

  private static ConfigValidationException invalid(String key, String problem) {
    return new ConfigValidationException("The storage option " + key + " " + problem + ".");
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof StorageOptions options && values.equals(options.values);
  }

  @Override
  public int hashCode() {
    return values.hashCode();
  }

  @Override
  public String toString() {
    Map<String, String> shown = new TreeMap<>(values);
    shown.replaceAll((key, value) -> SECRETS.contains(key) ? "***" : value);
    return shown.toString();
  }
}
