package dev.atlatl.build;

import dev.atlatl.Metric;
import dev.atlatl.schema.IndexSchema;
import dev.atlatl.shard.Row;
import dev.atlatl.vector.Distance;
import dev.atlatl.vector.Kernels;
import dev.atlatl.vector.Matrix;
import dev.atlatl.vector.Panels;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/**
 * Finds the test queries' true neighbours among the rows of one shard as they pass. A matrix
 * product rules out nearly all pairs; the rest get their exact distance.
 */
final class NeighbourScan {
  private static final Kernels KERNELS = Kernels.ACTIVE;
  private static final int BATCH_ROWS = 64;

  /** The product's rounding error stays under this share of the two squared lengths. */
  private static final float ROUNDING = 1e-5f;

  private final IndexSchema schema;
  private final List<TestQuery> queries;
  private final int shard;
  private final Neighbours neighbours;
  private final int[] contextPositions;
  private final Distance[] distances;
  private final float[] ownDistances;
  private final float[] origin;
  private final float[] squaredLengths;
  private final Panels panels;

  /** For each query, the highest score that a neighbour can have. */
  private final float[] limits;

  private final Matrix points;
  private final float[] point;
  private final Matrix scores;
  private final float[] excess;
  private final int[] passed;

  NeighbourScan(IndexSchema schema, List<TestQuery> queries, int shard) {
    this.schema = schema;
    this.queries = queries;
    this.shard = shard;
    neighbours = new Neighbours(queries.size());
    contextPositions = schema.context().stream().mapToInt(schema.stored()::indexOf).toArray();
    distances =
        queries.stream()
            .map(query -> new Distance(schema.metric(), query.vector()))
            .toArray(Distance[]::new);
    Matrix columns =
        Matrix.of(
            queries.stream()
                .map(query -> Distance.forClustering(query.vector().clone(), schema.metric()))
                .toList(),
            schema.dim());
    origin = isByProduct() ? new float[schema.dim()] : columns.mean();
    columns.subtract(origin);
    panels = isByProduct() ? Panels.byProduct(columns) : Panels.byDistance(columns);
    squaredLengths = new float[queries.size()];
    ownDistances = new float[queries.size()];
    for (int query = 0; query < squaredLengths.length; query++) {
      squaredLengths[query] = KERNELS.dot(columns.row(query), columns.row(query));
      ownDistances[query] = distances[query].to(queries.get(query).vector());
    }
    limits = new float[panels.width()];
    Arrays.fill(limits, 0, queries.size(), Float.POSITIVE_INFINITY);
    points = new Matrix(BATCH_ROWS, schema.dim());
    point = new float[schema.dim()];
    scores = new Matrix(BATCH_ROWS, panels.width());
    excess = new float[panels.width()];
    passed = new int[panels.width()];
  }

  Neighbours neighbours() {
    return neighbours;
  }

  void add(List<Row> rows) {
    for (int from = 0; from < rows.size() && !queries.isEmpty(); from += BATCH_ROWS) {
      addBatch(rows.subList(from, Math.min(rows.size(), from + BATCH_ROWS)));
    }
  }

  private void addBatch(List<Row> rows) {
    for (int i = 0; i < rows.size(); i++) {
      System.arraycopy(rows.get(i).vector(), 0, point, 0, point.length);
      points.set(i, Distance.forClustering(point, schema.metric()));
    }
    KERNELS.score(points.subtract(origin), 0, rows.size(), panels, scores.values());
    for (int i = 0; i < rows.size(); i++) {
      points.get(i, point);
      float allowance = KERNELS.dot(point, point) * (ROUNDING - (isByProduct() ? 0 : 0.5f));
      scores.get(i, excess);
      subtractLimits();
      int count = KERNELS.collectAtMost(excess, 0, excess.length, allowance, passed);
      for (int n = 0; n < count; n++) {
        offer(passed[n], rows.get(i));
      }
    }
  }

  private void subtractLimits() {
    for (int query = 0; query < excess.length; query++) {
      excess[query] -= limits[query];
    }
  }

  private void offer(int index, Row row) {
    TestQuery query = queries.get(index);
    for (int i = 0; i < contextPositions.length; i++) {
      if (!Objects.deepEquals(query.context().get(i), row.stored().get(contextPositions[i]))) {
        return;
      }
    }
    float distance = distances[index].to(row.vector());
    if (TestQuery.isTwin(distance, ownDistances[index], schema.metric())) {
      neighbours.addTwin(index);
    } else {
      neighbours.offer(index, distance, shard);
    }
    float farthest = neighbours.farthest(index);
    float limit =
        (schema.metric() == Metric.L2 ? farthest * farthest / 2 : farthest)
            + ROUNDING * squaredLengths[index];
    limits[index] =
        neighbours.twins(index) > Neighbours.MAX_TWINS ? Float.NEGATIVE_INFINITY : limit;
  }

  private boolean isByProduct() {
    return schema.metric() == Metric.DOT;
  }
}
