package dev.atlatl.spark.advisor.cost;

import dev.atlatl.spark.advisor.plan.Wording;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;

/**
 * One exchange of rows between stages.
 *
 * @param query the id of its query, as in the SQL tab of the Spark UI
 * @param operation what caused it, such as "join" or "orderBy"
 * @param bytes compressed bytes written or, for a broadcast, the memory that one copy takes
 * @param measured whether rows and bytes were counted by Spark, or estimated from a sample
 * @param sampled whether the shares come from a sample of rows, or from row widths and types
 * @param columns in the order of the rows' fields
 */
public record Shuffle(
    long query,
    boolean broadcast,
    String operation,
    List<String> keys,
    long rows,
    long bytes,
    boolean measured,
    boolean sampled,
    List<ColumnShare> columns) {

  /** Such as "join on id". */
  public String label() {
    return Wording.label(operation, keys);
  }

  /** The shares, largest first, with the pooled columns as one. */
  public List<ColumnShare> largestColumns() {
    List<ColumnShare> shares = new ArrayList<>(columns.stream().filter(c -> !c.pooled()).toList());
    List<ColumnShare> pool = columns.stream().filter(ColumnShare::pooled).toList();
    if (!pool.isEmpty()) {
      shares.add(
          new ColumnShare(
              pool.stream().map(ColumnShare::name).collect(Collectors.joining(" + ")),
              pool.stream().mapToDouble(ColumnShare::share).sum(),
              pool.stream().mapToDouble(ColumnShare::valueBytes).sum(),
              true));
    }
    shares.sort(Comparator.comparingDouble(ColumnShare::share).reversed());
    return shares;
  }
}
