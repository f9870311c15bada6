package dev.atlatl.vector;

import dev.atlatl.Metric;
import java.util.Optional;

/** The exact distance from one query to any vector. Every backend reports this one. */
public final class Distance {
  /** Below this, no sum of squares or products of two vectors overflows a float. */
  private static final float MAX_SQUARED_LENGTH = 1e34f;

  private static final float MIN_SQUARED_LENGTH = 1e-34f;

  private final Metric metric;
  private final float[] query;
  private final float squaredLength;

  public Distance(Metric metric, float[] query) {
    this.metric = metric;
    this.query = query;
    this.squaredLength = Kernels.ACTIVE.dot(query, query);
  }

  public float to(float[] vector) {
    return switch (metric) {
      case L2 -> (float) Math.sqrt(Kernels.ACTIVE.squaredDistance(query, vector));
      case DOT -> 0 - Kernels.ACTIVE.dot(query, vector);
      case COSINE -> {
        double lengths = Math.sqrt((double) squaredLength * Kernels.ACTIVE.dot(vector, vector));
        yield (float) Math.max(0, 1 - Kernels.ACTIVE.dot(query, vector) / lengths);
      }
    };
  }

  /**
   * Half a squared distance between vectors scaled for clustering, or minus a unit query's product.
   */
  public float scoreOf(float distance) {
    return switch (metric) {
      case L2 -> distance * distance / 2;
      case COSINE -> distance;
      case DOT -> distance / queryLength();
    };
  }

  public float queryLength() {
    return (float) Math.sqrt(squaredLength);
  }

  /** Why a vector has no distances in an index of this dimension and metric, if so. */
  public static Optional<String> problemWith(float[] vector, int dim, Metric metric) {
    if (vector.length != dim) {
      return Optional.of(vector.length + " dimensions, expected " + dim);
    }
    float squaredLength = Kernels.ACTIVE.dot(vector, vector);
    if (squaredLength <= MAX_SQUARED_LENGTH) {
      return metric == Metric.COSINE && squaredLength < MIN_SQUARED_LENGTH
          ? Optional.of("a zero vector, which has no cosine distance")
          : Optional.empty();
    }
    for (int i = 0; i < dim; i++) {
      if (!Float.isFinite(vector[i])) {
        return Optional.of(vector[i] + " at position " + i);
      }
    }
    return Optional.of("a length above 1e17, too large for distances in 32-bit floats");
  }

  /** Scales a vector in place to where Euclidean clustering suits the metric. */
  public static float[] forClustering(float[] vector, Metric metric) {
    if (metric == Metric.COSINE) {
      float scale = 1 / (float) Math.sqrt(Kernels.ACTIVE.dot(vector, vector));
      for (int i = 0; i < vector.length; i++) {
        vector[i] *= scale;
      }
    }
    return vector;
  }
}
