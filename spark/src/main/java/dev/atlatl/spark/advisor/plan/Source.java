package dev.atlatl.spark.advisor.plan;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What a scan reads.
 *
 * @param format such as "parquet", "lance", "range" or "cache"
 * @param location its first path, without credentials, or "" if it has none
 * @param identity equal for scans of the same data, whichever columns they read
 * @param types the SQL types of its columns, where the plan gives them
 * @param columnBytes the bytes of an average value, where the plan gives them
 */
public record Source(
    String format,
    String location,
    String identity,
    Map<String, String> types,
    Map<String, Long> columnBytes) {
  public static final String CACHE = "cache";
  public static final String LANCE = "lance";

  private static final Pattern FILES = Pattern.compile("\\(\\d+ paths\\)\\[(.*?)(?:, |]|$)");
  private static final Pattern LANCE_TABLE = Pattern.compile("Lance (.*?) version=\\d+");
  private static final Pattern FORMAT =
      Pattern.compile("^Scan (\\w+)|\\b(Parquet|Orc|CSV|Json|Avro|Text|JDBC)Scan\\b");
  private static final Pattern COLUMN_BYTES = Pattern.compile("(.+)=(\\d{1,18})");
  private static final Pattern FIXED_WIDTH =
      Pattern.compile(
          "boolean|(tiny|small|big)?int|float|double|date|time.*|void|decimal\\((\\d|1[0-8]),.*");

  static Source cache(long key) {
    return new Source(CACHE, "", CACHE + key, Map.of(), Map.of());
  }

  static Source of(PlanNode scan, long fileBytes) {
    String text = scan.simpleString();
    Map<String, String> types = types(scan.metadata().getOrDefault("ReadSchema", text));
    Matcher lance = LANCE_TABLE.matcher(text);
    if (lance.find()) {
      String identity =
          lance.group() + text.substring(Math.max(0, text.indexOf("PushedFilters: ")));
      return new Source(LANCE, Secrets.hide(lance.group(1)), identity, types, columnBytes(text));
    }
    String index = scan.metadata().getOrDefault("Location", text);
    Matcher files = FILES.matcher(index);
    if (files.find()) {
      // The size tells the files apart from those that later took their place.
      String partitions = PlanText.withoutIds(PlanText.after(text, "PartitionFilters: "));
      String identity = files.group() + partitions + fileBytes;
      return new Source(format(scan), Secrets.hide(files.group(1)), identity, types, Map.of());
    }
    return new Source(format(scan), "", text, types, Map.of());
  }

  boolean hasFixedWidth(String column) {
    return FIXED_WIDTH.matcher(types.getOrDefault(column, "")).matches();
  }

  /** A short name, such as "parquet pages". */
  public String label() {
    String path = location.replaceAll("/+$", "");
    return (format + " " + path.substring(path.lastIndexOf('/') + 1)).strip();
  }

  private static String format(PlanNode scan) {
    Matcher format = FORMAT.matcher(scan.nodeName() + " " + scan.simpleString());
    String name = scan.nodeName().split(" ", 2)[0];
    if (format.find()) {
      name = format.group(1) != null ? format.group(1) : format.group(2);
    }
    return name.replace("ExistingRDD", "rdd").toLowerCase(Locale.ROOT);
  }

  private static Map<String, String> types(String text) {
    Map<String, String> types = new HashMap<>();
    int start = text.indexOf("struct<");
    if (start >= 0) {
      String struct = text.substring(start + "struct".length()).replace('<', '(').replace('>', ')');
      for (String field : PlanText.split(struct.substring(1, PlanText.closing(struct, 0)), ",")) {
        List<String> parts = PlanText.split(field, ":");
        if (parts.size() == 2) {
          types.put(parts.get(0), parts.get(1));
        }
      }
    }
    return types;
  }

  private static Map<String, Long> columnBytes(String text) {
    Map<String, Long> bytes = new HashMap<>();
    PlanText.lists(PlanText.after(text, "ColumnBytes: ")).stream()
        .flatMap(List::stream)
        .map(COLUMN_BYTES::matcher)
        .filter(Matcher::matches)
        .forEach(entry -> bytes.put(entry.group(1), Long.valueOf(entry.group(2))));
    return bytes;
  }
}
