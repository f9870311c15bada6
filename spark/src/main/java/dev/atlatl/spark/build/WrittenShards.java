package dev.atlatl.spark.build;

import dev.atlatl.ShardCoverageException;
import dev.atlatl.build.Neighbours;
import dev.atlatl.build.ShardJob;
import dev.atlatl.build.TestQuery;
import dev.atlatl.shard.Row;
import dev.atlatl.snapshot.Shard;
import dev.atlatl.spark.build.RowReader.Keyed;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;

/**
 * The winning attempt of each shard: the one whose result Spark accepted. Other attempts wrote to
 * other folders, and no manifest names them.
 */
final class WrittenShards implements Serializable {
  private static final long serialVersionUID = 1;

  private final Map<Integer, Shard> shards = new TreeMap<>();
  private final List<Witness> witnesses = new ArrayList<>();
  private final Neighbours neighbours;
  private long idHashSum;
  private long shuffleBytes;

  private WrittenShards(int queries) {
    neighbours = new Neighbours(queries);
  }

  /** Runs one task for each shard. About this many rows are expected. */
  static WrittenShards write(
      ShardShuffle shuffle, int shardCount, long rows, ShardJob job, List<TestQuery> queries) {
    RowReader reader = shuffle.reader();
    long witnessEvery = rows / Witness.PER_BUILD + 1;
    int queryCount = queries.size();
    Shared<TestQuery[]> shared =
        Shared.of(shuffle.rows().sparkSession().sparkContext(), queries.toArray(TestQuery[]::new));
    return Packed.reduce(
        StableInput.internalRows(shuffle.rows())
            .mapPartitionsWithIndex(
                (shard, partition) -> {
                  WrittenShards written = new WrittenShards(queryCount);
                  if (shard < shardCount) {
                    written.writeOne(
                        shard,
                        written.new Rows(shard, partition, reader, witnessEvery),
                        job,
                        List.of(shared.unpack()));
                  }
                  return List.of(Packed.pack(written)).iterator();
                },
                false),
        WrittenShards::add);
  }

  List<Shard> shards() {
    return List.copyOf(shards.values());
  }

  Neighbours neighbours() {
    return neighbours;
  }

  long shuffleBytes() {
    return shuffleBytes;
  }

  List<Witness> witnesses() {
    return witnesses;
  }

  void checkCoverage(Survey input, int shardCount) {
    long rows = shards.values().stream().mapToLong(Shard::rows).sum();
    if (shards.size() != shardCount || rows != input.validRows || idHashSum != input.idHashSum) {
      throw new ShardCoverageException(
          "The input had "
              + input.validRows
              + " rows when it was checked, but "
              + shards.size()
              + " of "
              + shardCount
              + " shards hold "
              + rows
              + (rows == input.validRows ? " others" : "")
              + ", so nothing was published. The input changed during the build. Build again, from a table or checkpoint that holds still.");
    }
  }

  private void writeOne(int shard, Iterator<Row> rows, ShardJob job, List<TestQuery> queries) {
    TaskContext task = TaskContext.get();
    ShardJob.Result result = job.write(shard, task.attemptNumber(), rows, queries);
    shards.put(shard, result.shard());
    neighbours.addAll(result.neighbours());
    idHashSum = result.idHashSum();
    task.taskMetrics().mergeShuffleReadMetrics();
    shuffleBytes = task.taskMetrics().shuffleReadMetrics().totalBytesRead();
  }

  private WrittenShards add(WrittenShards other) {
    shards.putAll(other.shards);
    witnesses.addAll(other.witnesses);
    neighbours.addAll(other.neighbours);
    idHashSum += other.idHashSum;
    shuffleBytes += other.shuffleBytes;
    return this;
  }

  /** A shard's rows, of which it keeps a few as witnesses. */
  private final class Rows implements Iterator<Row> {
    private final int shard;
    private final Iterator<InternalRow> partition;
    private final RowReader reader;
    private final long witnessEvery;
    private long position;

    Rows(int shard, Iterator<InternalRow> partition, RowReader reader, long witnessEvery) {
      this.shard = shard;
      this.partition = partition;
      this.reader = reader;
      this.witnessEvery = witnessEvery;
    }

    @Override
    public boolean hasNext() {
      return partition.hasNext();
    }

    @Override
    public Row next() {
      InternalRow row = partition.next();
      Keyed keyed =
          reader
              .ifValid(row)
              .orElseThrow(
                  () ->
                      new ShardCoverageException(
                          "A bad row reached shard "
                              + shard
                              + ", so nothing was published. Build again."));
      if (position++ % witnessEvery == 0) {
        witnesses.add(new Witness(shard, keyed));
      }
      return reader.whole(keyed, row);
    }
  }
}
