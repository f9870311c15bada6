package dev.atlatl.spark.build;

import dev.atlatl.BadRowsException;
import dev.atlatl.shard.Row;
import dev.atlatl.spark.build.RowReader.Keyed;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.spark.HashPartitioner;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.function.Function;
import org.apache.spark.sql.catalyst.InternalRow;
import scala.Tuple2;

/** Finds an id that stands twice in one context, by shuffling 8 bytes a row. */
final class RepeatedIds {
  private static final int ROWS_PER_TASK = 1 << 22;
  private static final int ROWS_PER_FLUSH = 1 << 20;

  /** Far more than chance alone would repeat among the hashes of one task. */
  private static final int SUSPECTS_PER_TASK = 64;

  /** The rows of one partition. */
  interface Source {
    /** Moves over one row and gives its hash if it is valid, or returns false at the end. */
    boolean next(LongConsumer hashes);
  }

  private RepeatedIds() {}

  static long hash(RowReader reader, Keyed row) {
    long hash = Row.hash(row.id());
    for (Object value : reader.context(row)) {
      hash =
          Row.mix(
              hash
                  + Row.hash(
                      value instanceof byte[] bytes
                          ? Arrays.toString(bytes)
                          : String.valueOf(value)));
    }
    return hash;
  }

  /** Some of the hashes that occur twice. */
  static List<Long> hashesIn(
      JavaRDD<InternalRow> input, long rows, Function<Iterator<InternalRow>, Source> open) {
    int tasks = (int) (rows / ROWS_PER_TASK) + 1;
    return input
        .mapPartitionsToPair(partition -> new Chunks(open.call(partition), tasks))
        .partitionBy(new HashPartitioner(tasks))
        .values()
        .mapPartitions(RepeatedIds::repeatedIn)
        .collect();
  }

  /** Throws if rows with these hashes really have one id; two ids may share a hash by chance. */
  static void refuse(JavaRDD<InternalRow> input, RowReader reader, List<Long> hashes) {
    Set<Long> suspects = new HashSet<>(hashes);
    List<Tuple2<String, Long>> repeated =
        input
            .flatMap(
                row ->
                    reader
                        .ifValid(row)
                        .filter(keyed -> suspects.contains(hash(reader, keyed)))
                        .map(keyed -> describe(reader, keyed))
                        .stream()
                        .iterator())
            .mapToPair(name -> new Tuple2<>(name, 1L))
            .reduceByKey(Long::sum, 1)
            .filter(counted -> counted._2() > 1)
            .take(1);
    if (!repeated.isEmpty()) {
      throw new BadRowsException(
          repeated.get(0)._1()
              + " stands "
              + repeated.get(0)._2()
              + " times in the input, and ids must be unique. Drop the duplicates, or choose another id column.");
    }
  }

  private static String describe(RowReader reader, Keyed row) {
    return reader.name(row.id())
        + (reader.context(row).isEmpty()
            ? ""
            : " of context " + Arrays.deepToString(row.keys().toArray()));
  }

  private static Iterator<Long> repeatedIn(Iterator<long[]> chunks) {
    List<long[]> all = new ArrayList<>();
    chunks.forEachRemaining(all::add);
    long[] sorted = all.stream().flatMapToLong(Arrays::stream).toArray();
    Arrays.sort(sorted);
    return IntStream.range(1, sorted.length)
        .filter(i -> sorted[i] == sorted[i - 1])
        .mapToObj(i -> sorted[i])
        .distinct()
        .limit(SUSPECTS_PER_TASK)
        .iterator();
  }

  /** A partition's hashes, in arrays by the task that checks them. */
  private static final class Chunks implements Iterator<Tuple2<Integer, long[]>> {
    private final Source source;
    private final int tasks;
    private Iterator<Tuple2<Integer, long[]>> ready = List.<Tuple2<Integer, long[]>>of().iterator();
    private boolean more = true;

    Chunks(Source source, int tasks) {
      this.source = source;
      this.tasks = tasks;
    }

    @Override
    public boolean hasNext() {
      if (!ready.hasNext() && more) {
        List<LongStream.Builder> byTask =
            Stream.generate(LongStream::builder).limit(tasks).toList();
        for (int row = 0; more && row < ROWS_PER_FLUSH; row++) {
          more = source.next(hash -> byTask.get(Math.floorMod(hash, tasks)).add(hash));
        }
        ready =
            IntStream.range(0, tasks)
                .mapToObj(task -> new Tuple2<>(task, byTask.get(task).build().toArray()))
                .iterator();
      }
      return ready.hasNext();
    }

    @Override
    public Tuple2<Integer, long[]> next() {
      var unused = hasNext();
      return ready.next();
    }
  }
}
