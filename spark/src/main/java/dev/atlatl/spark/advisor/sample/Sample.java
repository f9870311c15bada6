package dev.atlatl.spark.advisor.sample;

import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;

/**
 * Some of the rows that leave an operator.
 *
 * @param total the estimated number of all its rows
 * @param partitions how many partitions they lie in
 * @param kept the share of the tables' rows that filters have left
 * @param partial what is known after the first half of an aggregate
 */
record Sample(
    List<UnsafeRow> rows,
    double total,
    int partitions,
    double kept,
    Partial partial,
    Fidelity fidelity) {

  /**
   * @param groups the rows that the aggregate's second half will give, or 0
   * @param growth how much larger the real rows are, since their lists collect more values
   */
  record Partial(double groups, double growth) {
    static final Partial NONE = new Partial(0, 1);
  }

  /** How far the rows can be trusted, from most to least. */
  enum Fidelity {
    /** Each row had the same chance. */
    UNIFORM,
    /** Real rows, from some of the partitions. */
    CLUSTERED,
    /** The right widths, but made-up values, such as the sums of a sample. */
    ROUGH;

    Fidelity worse(Fidelity other) {
      return compareTo(other) > 0 ? this : other;
    }
  }

  /** How many rows each sampled one stands for. */
  double weight() {
    return rows.isEmpty() ? 1 : total / rows.size();
  }

  boolean isComplete() {
    return fidelity == Fidelity.UNIFORM && rows.size() >= total - 0.5;
  }

  Sample with(List<UnsafeRow> newRows, double newTotal) {
    return new Sample(newRows, newTotal, partitions, kept, Partial.NONE, fidelity);
  }

  Sample in(int newPartitions) {
    return new Sample(rows, total, newPartitions, kept, partial, fidelity);
  }

  Sample keeping(double share) {
    return new Sample(rows, total, partitions, kept * share, partial, fidelity);
  }

  Sample withPartial(Partial newPartial) {
    return new Sample(rows, total, partitions, kept, newPartial, fidelity);
  }

  Sample atBest(Fidelity other) {
    return new Sample(rows, total, partitions, kept, partial, fidelity.worse(other));
  }

  /** Up to {@code count} of the rows, evenly spaced. */
  List<UnsafeRow> spaced(long count) {
    int size = (int) Math.min(count, rows.size());
    return IntStream.range(0, size)
        .mapToObj(i -> rows.get((int) ((long) i * rows.size() / size)))
        .toList();
  }
}
