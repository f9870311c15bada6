package dev.atlatl.build;

import dev.atlatl.Metric;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A row of the index that recall is measured with.
 *
 * @param context its values of the index's context
 * @param perContext whether it was drawn to stand for its context, however small, and not uniformly
 */
@SuppressWarnings("ArrayRecordComponent")
public record TestQuery(float[] vector, List<@Nullable Object> context, boolean perContext)
    implements Serializable {
  /** Whether a row at this distance has the query's vector, which lies at its own distance. */
  static boolean isTwin(float distance, float own, Metric metric) {
    return Math.abs(distance - own) <= 1e-6f * (metric == Metric.COSINE ? 1 : Math.abs(own));
  }
}
