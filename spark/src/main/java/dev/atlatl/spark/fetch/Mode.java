package dev.atlatl.spark.fetch;

import dev.atlatl.ConfigValidationException;
import java.util.Arrays;
import org.apache.spark.sql.internal.SQLConf;

/** The values of {@code spark.atlatl.lateFetch}. */
public enum Mode {
  AUTO,
  ALWAYS,
  OFF;

  public static final String KEY = "spark.atlatl.lateFetch";

  static Mode of(SQLConf conf) {
    String value = conf.getConfString(KEY, "auto");
    return Arrays.stream(values())
        .filter(mode -> mode.name().equalsIgnoreCase(value.strip()))
        .findFirst()
        .orElseThrow(
            () ->
                new ConfigValidationException(
                    "%s must be auto, always or off, not '%s'.".formatted(KEY, value)));
  }
}
