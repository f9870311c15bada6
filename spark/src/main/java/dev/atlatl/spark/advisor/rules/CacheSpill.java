package dev.atlatl.spark.advisor.rules;

import dev.atlatl.spark.advisor.cost.Units;
import dev.atlatl.spark.advisor.plan.Operator;
import dev.atlatl.spark.advisor.plan.Step;
import dev.atlatl.spark.advisor.plan.Workload;
import java.util.List;
import java.util.stream.Stream;

/** A cache that was meant for memory, but went to disk or was dropped and computed again. */
final class CacheSpill {
  private CacheSpill() {}

  static Stream<Finding> find(Evidence evidence) {
    return evidence.workload().overflows().stream().map(overflow -> finding(overflow, evidence));
  }

  private static Finding finding(Workload.Overflow overflow, Evidence evidence) {
    List<Step> filled =
        evidence.workload().queries().stream()
            .filter(query -> query.id() == overflow.query())
            .flatMap(query -> query.steps(Operator.CACHE_SCAN))
            .filter(scan -> !scan.children().isEmpty())
            .toList();
    String frame = filled.size() == 1 ? Code.frame(filled.get(0)) : "df";
    long bytes = overflow.diskBytes() + overflow.droppedBytes();
    String message =
        "%s of the cache over %s did not fit in memory, and %s. "
            .formatted(
                Units.bytes(bytes),
                frame,
                overflow.diskBytes() > 0 ? "went to disk" : "was computed again");
    List<String> read =
        filled.size() == 1 ? evidence.workload().caches().readColumns(filled.get(0)) : List.of();
    String fix;
    if (!read.isEmpty() && read.size() < filled.get(0).cachedColumns().size()) {
      message += "Cache only the columns that the queries read.";
      fix = "%s.select(%s).cache()".formatted(frame, Code.strings(read));
    } else if (overflow.diskBytes() == 0) {
      message += "Let it use the disk.";
      fix = frame + ".persist(StorageLevel.MEMORY_AND_DISK)";
    } else {
      message += "Unpersist other caches sooner, or give the executors more memory between them.";
      // Spark uses 60% of the heap for storage and execution.
      fix =
          "--conf spark.executor.memory=...  # %s more over all executors"
              .formatted(Units.bytes(Math.round(bytes / 0.6)));
    }
    return new Finding(Kind.CACHE_SPILL, message, fix, bytes, 0, List.of(overflow.query()));
  }
}
