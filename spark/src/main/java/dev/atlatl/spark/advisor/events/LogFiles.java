package dev.atlatl.spark.advisor.events;

import dev.atlatl.AtlatlException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.apache.spark.SparkConf;
import org.apache.spark.io.CompressionCodec;

/** Finds and opens the files of one application's event log. */
final class LogFiles {
  static final Pattern PART = Pattern.compile("events_(\\d{1,18})_.*");
  private static final Pattern CODEC =
      Pattern.compile("\\.(zstd|zst|lz4|lzf|snappy|gz)(?:\\.inprogress|\\.compact)?$");

  private LogFiles() {}

  /** The files in order: of a plain log, a rolled one, or a folder that holds just one log. */
  static List<Path> find(Path path, List<String> notes) throws IOException {
    if (!Files.isDirectory(path)) {
      return List.of(path);
    }
    List<Path> entries;
    try (Stream<Path> listing = Files.list(path)) {
      entries = listing.filter(entry -> !name(entry).matches("[._].*")).sorted().toList();
    }
    List<Path> parts = entries.stream().filter(entry -> number(entry) >= 0).toList();
    if (!parts.isEmpty()) {
      return inOrder(parts, notes);
    }
    if (entries.size() == 1) {
      return find(entries.get(0), notes);
    }
    throw new AtlatlException(
        entries.isEmpty()
            ? path + " holds no event log. Run the job with spark.eventLog.enabled=true."
            : "%s holds %d entries, not one event log. Name one of them, such as %s."
                .formatted(path, entries.size(), entries.get(entries.size() - 1)));
  }

  private static List<Path> inOrder(List<Path> parts, List<String> notes) {
    long compacted =
        parts.stream().filter(LogFiles::isCompact).mapToLong(LogFiles::number).max().orElse(0);
    List<Path> current =
        parts.stream()
            .filter(
                part -> number(part) > compacted || (number(part) == compacted && isCompact(part)))
            .sorted(Comparator.comparingLong(LogFiles::number))
            .toList();
    if (compacted > 0) {
      notes.add("The history server compacted this log, which removed its earlier queries.");
    } else if (current.isEmpty() || number(current.get(current.size() - 1)) != current.size()) {
      notes.add("Some numbered files of this rolled log are missing, and with them their queries.");
    }
    return current;
  }

  static InputStream decompress(Path file, InputStream in) throws IOException {
    Matcher suffix = CODEC.matcher(name(file));
    if (!suffix.find()) {
      return in;
    }
    String codec = suffix.group(1).startsWith("zst") ? "zstd" : suffix.group(1);
    return codec.equals("gz")
        ? new GZIPInputStream(in, 64 << 10)
        : CompressionCodec.createCodec(new SparkConf(false), codec)
            .compressedContinuousInputStream(in);
  }

  private static boolean isCompact(Path part) {
    return name(part).endsWith(".compact");
  }

  private static long number(Path entry) {
    Matcher part = PART.matcher(name(entry));
    return part.matches() ? Long.parseLong(part.group(1)) : -1;
  }

  private static String name(Path path) {
    return String.valueOf(path.getFileName());
  }
}
