package dev.atlatl.storage;

import dev.atlatl.ConfigValidationException;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Sizes as people write them in settings. As in Spark, 1k, 1kb and 1KiB are all 1,024 bytes. */
public final class Sizes {
  private static final Pattern SIZE = Pattern.compile("(?i)(\\d+(?:\\.\\d+)?) ?(?:([kmgtp])i?)?b?");

  private Sizes() {}

  /** The setting's name is for the message. */
  public static long parse(String setting, String text) {
    Matcher size = SIZE.matcher(text.strip());
    if (!size.matches()) {
      throw new ConfigValidationException(
          "%s is '%s', which is no size. Give one such as 500m or 20g.".formatted(setting, text));
    }
    String unit = Objects.requireNonNullElse(size.group(2), "b").toLowerCase(Locale.ROOT);
    return (long) (Double.parseDouble(size.group(1)) * Math.pow(1024, "bkmgtp".indexOf(unit)));
  }
}
