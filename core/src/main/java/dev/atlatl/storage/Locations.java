package dev.atlatl.storage;

import dev.atlatl.ConfigValidationException;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The ways in which people write where an index or a table lies. */
public final class Locations {
  private static final Pattern REMOTE =
      Pattern.compile("([a-zA-Z][a-zA-Z0-9+.-]+)://([^/]*)(.*?)/*", Pattern.DOTALL);
  private static final String S3 = "s3://";

  private Locations() {}

  /**
   * Gives an absolute path or {@code scheme://bucket/prefix}, without a trailing slash, and with
   * {@code s3} for {@code s3a}. Percent signs are escapes only in a well-formed {@code file:} URI.
   */
  public static String normalize(String location) {
    if (location.isBlank()) {
      throw new ConfigValidationException(
          "The location is empty. Give a folder or s3://bucket/prefix.");
    }
    if (location.regionMatches(true, 0, "file:", 0, 5)) {
      return absolute(pathOfFileUri(location));
    }
    Matcher remote = REMOTE.matcher(location);
    boolean s3 = location.matches("(?is)s3[an]?:/.*");
    boolean wellFormed = remote.matches();
    if (!s3 && !wellFormed) {
      return absolute(location);
    }
    // Not echoed: what stands there may be key:secret@bucket.
    if (!wellFormed || !remote.group(2).matches(s3 ? "[\\w.-]+" : "[^:]*(:\\d+)?")) {
      throw new ConfigValidationException(
          "A remote location must be like s3://bucket/prefix. Give keys and endpoints as storage"
              + " options.");
    }
    if (!s3) {
      return remote.group(1).toLowerCase(Locale.ROOT) + "://" + remote.group(2) + remote.group(3);
    }
    return S3 + remote.group(2) + remote.group(3).replaceAll("/+", "/");
  }

  public static boolean isLocal(String location) {
    return !REMOTE.matcher(normalize(location)).matches();
  }

  public static boolean isS3(String location) {
    return normalize(location).startsWith(S3);
  }

  static String bucket(String s3Location) {
    return normalize(s3Location).substring(S3.length()).split("/", 2)[0];
  }

  private static String pathOfFileUri(String uri) {
    String path = uri.substring("file:".length()).replaceFirst("^//(localhost)?(?=/)", "");
    if (path.startsWith("//")) {
      throw new ConfigValidationException(
          uri + " names a host. Write a local folder as file:///path, or as a plain path.");
    }
    try {
      URI parsed = new URI(path);
      return path.equals(parsed.getRawPath()) ? parsed.getPath() : path;
    } catch (URISyntaxException unescaped) {
      return path;
    }
  }

  private static String absolute(String path) {
    try {
      return Path.of(path).toAbsolutePath().normalize().toString();
    } catch (InvalidPathException e) {
      throw new ConfigValidationException(
          "Cannot use the path %s: %s. Names beyond ASCII need a UTF-8 locale (LC_ALL=C.UTF-8)."
              .formatted(path, e.getReason()));
    }
  }
}
