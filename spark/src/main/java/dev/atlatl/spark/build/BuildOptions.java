package dev.atlatl.spark.build;

import dev.atlatl.Metric;
import dev.atlatl.Sharding;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * What {@link IndexWriter} was told, and the defaults. A number that is 0 follows from the data.
 */
final class BuildOptions {
  String id = "";
  String vector = "";
  List<String> payload = List.of();
  Metric metric = Metric.COSINE;
  int dim;
  Sharding sharding = Sharding.cluster();
  String backend = "cells";
  final Map<String, String> indexOptions = new TreeMap<>();
  double recall = 0.95;
  long maxBadRows;
  double maxBadFraction;
  long seed = 42;
  int sampleSize;
  int batchSize = 10_000;
  double maxWritesPerSecond;
  boolean verifyRouting = true;
  final Map<String, String> labels = new TreeMap<>();
  final Map<String, String> storageOptions = new TreeMap<>();
  boolean publish = true;
  boolean force;
  BuildProgress progress = (step, done, total) -> {};
}
