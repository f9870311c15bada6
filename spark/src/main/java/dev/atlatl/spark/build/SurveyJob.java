package dev.atlatl.spark.build;

import dev.atlatl.ShardAssignmentException;
import dev.atlatl.routing.Router;
import dev.atlatl.routing.RoutingPlan;
import dev.atlatl.shard.Row;
import dev.atlatl.spark.build.RowReader.Keyed;
import dev.atlatl.spark.values.BadValue;
import java.io.Serializable;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.LongConsumer;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.util.CollectionAccumulator;
import org.jspecify.annotations.Nullable;

/**
 * One pass over ids, vectors and keys that checks each row, draws a uniform sample, and shuffles a
 * hash of each id to find repeats.
 *
 * @param rows about how many rows are valid
 * @param byKeys the routing, if it needs no training and can fail
 */
record SurveyJob(
    RowReader reader, long rows, Sizing sizing, long seed, @Nullable RoutingPlan byKeys)
    implements Serializable {

  private record Part(int partition, Survey survey) implements Serializable {}

  Survey run(JavaRDD<InternalRow> input) {
    CollectionAccumulator<Part> parts = input.context().collectionAccumulator();
    List<Long> repeated =
        RepeatedIds.hashesIn(input, rows, partition -> new Visitor(partition, parts));
    // A partition that ran twice has reported twice.
    Map<Integer, Survey> byPartition = new TreeMap<>();
    parts.value().forEach(part -> byPartition.put(part.partition, part.survey));
    Survey whole = new Survey();
    byPartition.values().forEach(whole::add);
    whole.sample.sort(Comparator.comparingLong(Survey.Drawn::lot));
    whole.repeatedHashes.addAll(repeated);
    return whole;
  }

  private final class Visitor implements RepeatedIds.Source {
    private final Iterator<InternalRow> partition;
    private final CollectionAccumulator<Part> parts;
    private final Survey survey = new Survey();
    private final @Nullable Router router = byKeys == null ? null : byKeys.router(reader.schema());

    Visitor(Iterator<InternalRow> partition, CollectionAccumulator<Part> parts) {
      this.partition = partition;
      this.parts = parts;
    }

    @Override
    public boolean next(LongConsumer hashes) {
      if (!partition.hasNext()) {
        parts.add(new Part(TaskContext.getPartitionId(), survey));
        return false;
      }
      InternalRow row = partition.next();
      try {
        hashes.accept(visit(reader.keyed(row)));
      } catch (BadValue bad) {
        if (Survey.hasRoom(survey.badExamples)) {
          survey.badExamples.add(
              reader.name(row, TaskContext.getPartitionId(), survey.validRows + survey.badRows)
                  + ": "
                  + bad.getMessage());
        }
        survey.badRows++;
      }
      return true;
    }

    private long visit(Keyed row) {
      survey.validRows++;
      survey.idHashSum += Row.hash(row.id());
      survey.rowsByLength.merge(row.vector().length, 1L, Long::sum);
      long hash = RepeatedIds.hash(reader, row);
      long lot = Row.mix(hash ^ seed) >>> 1;
      if (lot * 0x1p-63 * rows < sizing.sampleRows(rows, row.vector().length)) {
        survey.sample.add(new Survey.Drawn(lot, row));
      }
      if (router != null && byKeys != null && survey.misroutedExamples.isEmpty()) {
        checkShard(row, router, byKeys.shards());
      }
      return hash;
    }

    private void checkShard(Keyed row, Router rule, int shards) {
      try {
        long shard = rule.shardOf(row.id(), row.vector(), row.keys());
        if (shard < 0 || shard >= shards) {
          survey.misroutedExamples.add(
              reader.name(row.id())
                  + ": The shard number is "
                  + shard
                  + ", but the shards are 0 to "
                  + (shards - 1)
                  + ".");
        }
      } catch (ShardAssignmentException e) {
        survey.misroutedExamples.add(reader.name(row.id()) + ": " + e.getMessage());
      }
    }
  }
}
