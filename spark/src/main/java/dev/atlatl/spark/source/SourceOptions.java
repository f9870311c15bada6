package dev.atlatl.spark.source;

import dev.atlatl.ConfigValidationException;
import dev.atlatl.lance.TableLocation;
import dev.atlatl.lance.TableVersion;
import dev.atlatl.storage.StorageOptions;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/** The options of a load or a save. A misspelt one is refused, since it could mean other rows. */
final class SourceOptions {
  static final String SAVE_MODE = "atlatl.saveMode";

  private static final List<String> KEYS =
      List.of(
          "path",
          "version",
          "tag",
          "stableRowIds",
          "maxRowsPerFile",
          "compress",
          "vectorColumns",
          "blobColumns");
  private static final int DEFAULT_ROWS_PER_FILE = 1 << 20;

  private final CaseInsensitiveStringMap options;
  private final Map<String, String> storage = new HashMap<>();

  SourceOptions(Map<String, String> map) {
    options = new CaseInsensitiveStringMap(map);
    for (String key : map.keySet()) {
      if (StorageOptions.isKey(key)) {
        storage.put(key, map.get(key));
      } else if (key.equals("paths")) {
        throw new ConfigValidationException(
            "Load one Lance table at a time, and combine them with union.");
      } else if (KEYS.stream().noneMatch(key::equalsIgnoreCase)
          && !key.equalsIgnoreCase(SAVE_MODE)) {
        throw new ConfigValidationException(
            "Unknown Lance option '%s'. Use %s, or a storage option such as endpoint."
                .formatted(key, String.join(", ", KEYS)));
      }
    }
  }

  TableLocation location() {
    if (!options.containsKey("path")) {
      throw new ConfigValidationException("Give the Lance table's path to load or save.");
    }
    return TableLocation.of(options.get("path"), StorageOptions.of(storage));
  }

  boolean namesVersion() {
    return options.containsKey("version") || options.containsKey("tag");
  }

  /** Finds the version to read. The answer can change from call to call. */
  TableVersion findVersion() {
    if (options.containsKey("tag")) {
      if (options.containsKey("version")) {
        throw new ConfigValidationException("Give a version or a tag, not both.");
      }
      return location().tag(options.get("tag"));
    }
    return namesVersion()
        ? location().version(positive("version", options.getOrDefault("version", "")))
        : location().latest();
  }

  Optional<SaveMode> saveMode() {
    return Optional.ofNullable(options.get(SAVE_MODE)).map(SaveMode::valueOf);
  }

  Optional<Boolean> stableRowIds() {
    return flag("stableRowIds");
  }

  /**
   * Off by default: Lance reads compressed text at down to half the speed, and writes it at a
   * fifth.
   */
  boolean compress() {
    return flag("compress").orElse(false);
  }

  private Optional<Boolean> flag(String key) {
    String value = options.get(key);
    if (value != null && !value.matches("(?i)true|false")) {
      throw new ConfigValidationException(key + " must be true or false, not " + value + ".");
    }
    return Optional.ofNullable(value).map(Boolean::valueOf);
  }

  int rowsPerFile() {
    String value = options.get("maxRowsPerFile");
    return value == null ? DEFAULT_ROWS_PER_FILE : positive("maxRowsPerFile", value);
  }

  /** The dimensions, from text such as {@code embedding:384,thumb:64}. */
  Map<String, Integer> vectorColumns() {
    Map<String, Integer> dimensions = new HashMap<>();
    for (String column : list("vectorColumns")) {
      int colon = column.lastIndexOf(':');
      if (colon < 0) {
        throw new ConfigValidationException(
            "vectorColumns needs a dimension for %s, as in %1$s:384.".formatted(column));
      }
      dimensions.put(
          column.substring(0, colon), positive("A dimension", column.substring(colon + 1)));
    }
    return dimensions;
  }

  List<String> blobColumns() {
    return list("blobColumns");
  }

  private List<String> list(String key) {
    return Arrays.stream(options.getOrDefault(key, "").split(","))
        .map(String::strip)
        .filter(item -> !item.isEmpty())
        .toList();
  }

  private static int positive(String name, String value) {
    if (!value.strip().matches("[1-9]\\d{0,8}")) {
      throw new ConfigValidationException(
          "%s must be a whole number above 0, not '%s'.".formatted(name, value));
    }
    return Integer.parseInt(value.strip());
  }
}
