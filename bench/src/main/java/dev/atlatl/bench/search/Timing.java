package dev.atlatl.bench.search;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.atlatl.vector.Matrix;
import java.util.Arrays;
import java.util.Map;
import java.util.function.IntFunction;

/** How every Java system is timed and scored. */
final class Timing {
  private static final int PASSES = 7;

  private Timing() {}

  /** Runs passes for so long that the compiler has finished. */
  static void warmUp(Runnable pass, double seconds) {
    for (long end = System.nanoTime() + (long) (seconds * 1e9); System.nanoTime() < end; ) {
      pass.run();
    }
  }

  /** The fastest of several passes, or of two that take over a second each. */
  static double perSecond(int queries, Runnable pass) {
    double least = Double.POSITIVE_INFINITY;
    for (int done = 0; done < (least > 1 ? 2 : PASSES); done++) {
      least = Math.min(least, seconds(pass));
    }
    return queries / least;
  }

  static double seconds(Runnable work) {
    long start = System.nanoTime();
    work.run();
    return (System.nanoTime() - start) / 1e9;
  }

  static double recall(Matrix truth, int k, IntFunction<long[]> search) {
    long found = 0;
    for (int query = 0; query < truth.rows(); query++) {
      float[] neighbours = truth.row(query);
      long[] ids = search.apply(query);
      Arrays.sort(ids);
      for (int i = 0; i < k; i++) {
        found += Arrays.binarySearch(ids, (long) neighbours[i]) >= 0 ? 1 : 0;
      }
    }
    return (double) found / k / truth.rows();
  }

  static void print(Map<String, Object> result) {
    System.out.println(new ObjectMapper().valueToTree(result).toString());
  }
}
