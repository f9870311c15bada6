package dev.atlatl.bench.search;

import dev.atlatl.Metric;
import dev.atlatl.vector.Matrix;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.lucene.document.IntPoint;
import org.apache.lucene.document.KnnFloatVectorField;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.IndexWriterConfig;
import org.apache.lucene.index.VectorSimilarityFunction;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.KnnFloatVectorQuery;
import org.apache.lucene.search.Query;
import org.apache.lucene.store.Directory;
import org.apache.lucene.store.MMapDirectory;
import org.apache.lucene.util.Version;
import org.jspecify.annotations.Nullable;

/** Times Lucene's HNSW in one segment. Arguments: data set, then recalls|filters. */
public final class LuceneSearch {
  private static final int K = 10;

  private final IndexSearcher searcher;
  private final List<float[]> queries;

  private LuceneSearch(IndexSearcher searcher, List<float[]> queries) {
    this.searcher = searcher;
    this.queries = queries;
  }

  public static void main(String[] arguments) throws IOException {
    DataSet data = new DataSet(Path.of(arguments[0]));
    try (Directory directory =
        new MMapDirectory(data.folder().resolve("peers/Lucene-" + Version.LATEST))) {
      if (!DirectoryReader.indexExists(directory)) {
        build(data, directory);
      }
      try (DirectoryReader reader = DirectoryReader.open(directory)) {
        LuceneSearch bench = new LuceneSearch(new IndexSearcher(reader), data.vectors("queries"));
        for (double target :
            arguments[1].equals("recalls") ? List.of(0.95, 0.9, 0.99) : List.<Double>of()) {
          bench.time(data.truth(DataSet.ALL_BUCKETS), target, DataSet.ALL_BUCKETS);
        }
        for (int buckets : arguments[1].equals("filters") ? DataSet.BUCKETS : List.<Integer>of()) {
          bench.time(data.truth(buckets), 0.95, buckets);
        }
      }
    }
  }

  /** One thread and one flush, so that a document's number is its id. */
  private static void build(DataSet data, Directory directory) throws IOException {
    var similarity =
        data.metric() == Metric.L2
            ? VectorSimilarityFunction.EUCLIDEAN
            : VectorSimilarityFunction.DOT_PRODUCT;
    try (IndexWriter writer =
        new IndexWriter(
            directory,
            new IndexWriterConfig().setRAMBufferSizeMB(2000).setUseCompoundFile(false))) {
      int id = 0;
      for (float[] vector : data.vectors("base")) {
        writer.addDocument(
            List.of(
                new KnnFloatVectorField("vector", vector, similarity),
                new IntPoint("bucket", DataSet.bucket(id++))));
      }
    }
  }

  private void time(Matrix truth, double target, int buckets) {
    Query filter =
        buckets == DataSet.ALL_BUCKETS ? null : IntPoint.newRangeQuery("bucket", 0, buckets - 1);
    int breadth = K;
    double recall = recall(truth, breadth, filter);
    while (recall < target && breadth < 2000) {
      breadth +=
          1 + (int) (breadth * Math.min(0.5, 0.15 * Math.log((1 - recall) / (1 - target)) + 0.03));
      recall = recall(truth, breadth, filter);
    }
    int chosen = breadth;
    Runnable pass =
        () -> IntStream.range(0, truth.rows()).forEach(query -> search(query, chosen, filter));
    Timing.warmUp(pass, 3);
    double perSecond = Timing.perSecond(truth.rows(), pass);
    Timing.print(
        Map.of(
            "target",
            target,
            "buckets",
            buckets,
            "recall",
            recall,
            "single",
            perSecond,
            "batch",
            perSecond,
            "setting",
            Version.LATEST + ", HNSW, k=" + chosen));
  }

  private double recall(Matrix truth, int breadth, @Nullable Query filter) {
    return Timing.recall(truth, K, query -> search(query, breadth, filter));
  }

  private long[] search(int query, int breadth, @Nullable Query filter) {
    try {
      var hits =
          searcher.search(
              new KnnFloatVectorQuery("vector", queries.get(query), breadth, filter), K);
      return Arrays.stream(hits.scoreDocs).mapToLong(hit -> hit.doc).toArray();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
