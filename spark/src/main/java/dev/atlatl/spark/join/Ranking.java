package dev.atlatl.spark.join;

import dev.atlatl.Metric;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Subtract;
import org.apache.spark.sql.catalyst.expressions.UnaryMinus;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Decimal;

/** A ranking of {@code NEAREST BY} that orders rows as an index does, and its two vectors. */
record Ranking(Metric metric, Expression first, Expression second) {
  private static final String FUNCTIONS = "org.apache.spark.sql.catalyst.expressions.";

  /** Sees through {@code -x}, {@code 1 - x} and a cast to double. */
  static Optional<Ranking> of(Expression ranking, boolean smallestFirst) {
    if (ranking instanceof UnaryMinus minus) {
      return of(minus.child(), !smallestFirst);
    } else if (ranking instanceof Subtract minus && isOne(minus.left())) {
      return of(minus.right(), !smallestFirst);
    } else if (ranking instanceof Cast cast && cast.dataType().equals(DataTypes.DoubleType)) {
      return of(cast.child(), smallestFirst);
    }
    // By name, since Spark has these classes only from 4.2.
    Metric metric =
        switch (ranking.getClass().getName()) {
          case FUNCTIONS + "VectorL2Distance" -> Metric.L2;
          case FUNCTIONS + "VectorCosineSimilarity" -> Metric.COSINE;
          case FUNCTIONS + "VectorInnerProduct" -> Metric.DOT;
          default -> null;
        };
    return metric == null || smallestFirst != (metric == Metric.L2)
        ? Optional.empty()
        : Optional.of(new Ranking(metric, ranking.children().head(), ranking.children().last()));
  }

  /** Spark's function for a metric. Only that of L2 is a distance. */
  static String functionOf(Metric metric) {
    return switch (metric) {
      case L2 -> "vector_l2_distance";
      case COSINE -> "vector_cosine_similarity";
      case DOT -> "vector_inner_product";
    };
  }

  Ranking swapped() {
    return new Ranking(metric, second, first);
  }

  private static boolean isOne(Expression expression) {
    if (expression instanceof Cast cast) {
      return isOne(cast.child());
    }
    Object value = expression instanceof Literal literal ? literal.value() : null;
    return value instanceof Decimal decimal
        ? decimal.toDouble() == 1
        : value instanceof Number number && number.doubleValue() == 1;
  }
}
