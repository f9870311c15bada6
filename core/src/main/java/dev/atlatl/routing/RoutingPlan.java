package dev.atlatl.routing;

import dev.atlatl.ConfigValidationException;
import dev.atlatl.Metric;
import dev.atlatl.Sharding;
import dev.atlatl.filter.ShardExpression;
import dev.atlatl.schema.Column;
import dev.atlatl.schema.IndexSchema;
import dev.atlatl.snapshot.Manifest.Routing;
import dev.atlatl.snapshot.StoredFile;
import dev.atlatl.vector.Distance;
import dev.atlatl.vector.Matrix;
import dev.atlatl.vector.Npy;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A strategy made ready for some data: all that its {@link Router} needs. */
public record RoutingPlan(
    String strategy, @Nullable String rule, @Nullable Matrix matrix, List<Double> cuts, int shards)
    implements Serializable {

  /** The plan of a strategy that needs no training. It throws for a faulty CEL expression. */
  public static Optional<RoutingPlan> byKeys(Sharding sharding, IndexSchema schema) {
    if (sharding instanceof Sharding.Explicit explicit) {
      return Optional.of(
          new RoutingPlan(Router.EXPLICIT, explicit.column(), null, List.of(), sharding.shards()));
    } else if (sharding instanceof Sharding.Cel cel) {
      schema.context().forEach(RoutingPlan::checkContext);
      ShardExpression unused = ShardExpression.compile(cel.expression(), schema.context());
      return Optional.of(
          new RoutingPlan(Router.CEL, cel.expression(), null, List.of(), sharding.shards()));
    }
    return Optional.empty();
  }

  /** The plan of cluster or lsh, from a sample of valid vectors that is not empty. */
  public static RoutingPlan train(
      Sharding sharding,
      int shards,
      List<float[]> sample,
      Census census,
      IndexSchema schema,
      long seed) {
    List<float[]> points = scaled(sample, schema);
    SplittableRandom random = new SplittableRandom(seed);
    if (sharding instanceof Sharding.Lsh lsh) {
      check(lsh.hyperplanes(), "Hyperplane", schema.dim(), Metric.L2);
      return new RoutingPlan(
          Router.LSH, null, Hyperplanes.of(lsh, shards, points, random), List.of(), shards);
    }
    List<float[]> given = ((Sharding.Cluster) sharding).centroids();
    if (given.isEmpty()) {
      return EvenShards.train(points, shards, census, random);
    }
    check(given, "Centroid", schema.dim(), schema.metric());
    List<Double> cuts = IntStream.rangeClosed(0, shards).asDoubleStream().boxed().toList();
    return new RoutingPlan(
        Router.CLUSTER, null, Matrix.of(scaled(given, schema), schema.dim()), cuts, shards);
  }

  public Router router(IndexSchema schema) {
    return Router.of(new Routing(strategy, rule, null, cuts), matrix, schema, shards);
  }

  /** Stores the matrix, if there is one, and returns what the manifest says of this plan. */
  public Routing store(BiFunction<String, byte[], StoredFile> files) {
    String name = strategy.equals(Router.LSH) ? "hyperplanes.npy" : "centroids.npy";
    return new Routing(
        strategy, rule, matrix == null ? null : files.apply(name, Npy.write(matrix)), cuts);
  }

  /** No search could give a struct, list or map as its context. */
  private static void checkContext(Column variable) {
    if (!variable.type().fields().isEmpty()) {
      throw new ConfigValidationException(
          ("The shard expression's variable '%s' holds %s, but a search must give it as one plain value."
                  + " Use a plain variable, and name its field with --cel-column VAR=%1$s.FIELD (Cel.columns),"
                  + " or compute a column first.")
              .formatted(variable.name(), variable.type()));
    }
  }

  private static List<float[]> scaled(List<float[]> vectors, IndexSchema schema) {
    return vectors.stream()
        .map(vector -> Distance.forClustering(vector.clone(), schema.metric()))
        .toList();
  }

  private static void check(List<float[]> vectors, String kind, int dim, Metric metric) {
    for (int i = 0; i < vectors.size(); i++) {
      String name = kind + " " + i;
      Distance.problemWith(vectors.get(i), dim, metric)
          .ifPresent(
              problem -> {
                throw new ConfigValidationException(
                    name + ": " + problem + ". Give vectors like those of the index.");
              });
    }
  }
}
