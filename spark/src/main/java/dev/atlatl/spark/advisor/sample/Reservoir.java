package dev.atlatl.spark.advisor.sample;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.util.Utils;

/**
 * Draws a uniform sample from some partitions and counts their rows. Each row gets a random ticket,
 * and those with the lowest tickets stay, in their order.
 */
final class Reservoir {
  private static final int MAX_ROWS = 10_000;
  private static final int MIN_ROWS = 4;
  private static final long MAX_BYTES = 16 << 20;
  private static final long MAX_ROWS_READ = 10_000_000;
  private static final long MAX_BYTES_READ = 1 << 30;

  /**
   * @param count the rows that were read
   * @param stopped whether a partition was too long to read to its end
   */
  record Draw(List<UnsafeRow> rows, long count, boolean stopped) {}

  private record Entry(double ticket, long position, UnsafeRow row) implements Serializable {}

  /** Holds every row of a partition whose ticket is under {@code cutoff}. */
  private record Part(List<Entry> entries, double cutoff, long count, boolean stopped)
      implements Serializable {}

  private Reservoir() {}

  static Draw draw(JavaRDD<InternalRow> rdd, StructType schema, int wantedPartitions) {
    int all = rdd.getNumPartitions();
    int count = Math.min(all, wantedPartitions);
    int[] chosen = IntStream.range(0, count).map(i -> (int) ((i + 0.5) * all / count)).toArray();
    long maxBytes = MAX_BYTES / Math.max(1, count);
    // As bytes, the result needs nothing of the job's serializer.
    JavaRDD<byte[]> results =
        rdd.mapPartitionsWithIndex(
            (index, rows) ->
                List.of(Utils.serialize(read(index, rows, schema, maxBytes))).iterator(),
            false);
    return merge(
        Arrays.stream(results.collectPartitions(chosen))
            .map(result -> Utils.<Part>deserialize(result.get(0), Part.class.getClassLoader()))
            .toList());
  }

  private static Part read(
      int index, Iterator<InternalRow> rows, StructType schema, long maxBytes) {
    // Sampling a sample must not draw the same tickets again.
    SplittableRandom random = new SplittableRandom(31L * index + schema.catalogString().hashCode());
    UnsafeProjection toUnsafe = UnsafeProjection.create(schema);
    PriorityQueue<Entry> kept =
        new PriorityQueue<>(Comparator.comparingDouble(entry -> -entry.ticket));
    double cutoff = 1;
    long count = 0;
    long bytes = 0;
    long bytesRead = 0;
    for (; count < MAX_ROWS_READ && bytesRead < MAX_BYTES_READ && rows.hasNext(); count++) {
      InternalRow next = rows.next();
      UnsafeRow row = next instanceof UnsafeRow unsafe ? unsafe : toUnsafe.apply(next);
      bytesRead += row.getSizeInBytes();
      double ticket = random.nextDouble();
      if (ticket < cutoff) {
        kept.add(new Entry(ticket, count, row.copy()));
        bytes += row.getSizeInBytes();
        while (kept.size() > MAX_ROWS || (bytes > maxBytes && kept.size() > MIN_ROWS)) {
          Entry dropped = kept.remove();
          bytes -= dropped.row.getSizeInBytes();
          cutoff = dropped.ticket;
        }
      }
    }
    List<Entry> entries = new ArrayList<>(kept);
    entries.sort(Comparator.comparingLong(Entry::position));
    return new Part(entries, cutoff, count, rows.hasNext());
  }

  private static Draw merge(List<Part> parts) {
    double fullAt =
        parts.stream()
            .flatMap(part -> part.entries.stream())
            .mapToDouble(Entry::ticket)
            .sorted()
            .skip(MAX_ROWS)
            .findFirst()
            .orElse(1);
    double cutoff = parts.stream().mapToDouble(Part::cutoff).reduce(fullAt, Math::min);
    return new Draw(
        parts.stream()
            .flatMap(part -> part.entries.stream())
            .filter(entry -> entry.ticket < cutoff)
            .map(Entry::row)
            .toList(),
        parts.stream().mapToLong(Part::count).sum(),
        parts.stream().anyMatch(Part::stopped));
  }
}
