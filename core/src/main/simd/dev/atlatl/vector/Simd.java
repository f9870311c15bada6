package dev.atlatl.vector;

import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorSpecies;

/**
 * The vector unit of this machine.
 *
 * <p>No kernel passes a vector to a helper method, or gets one back. Once a caller has grown large,
 * the compiler stops inlining such helpers, and each vector becomes an object on the heap.
 */
final class Simd {
  static final VectorSpecies<Float> FLOATS =
      FloatVector.SPECIES_PREFERRED.length() > Kernels.LANES
          ? FloatVector.SPECIES_512
          : FloatVector.SPECIES_PREFERRED;
  static final VectorSpecies<Integer> INTS = FLOATS.withLanes(int.class);
  static final int WIDTH = FLOATS.length();

  private Simd() {}

  /** Without the optimizing compiler or fused multiply-add, vectors are slower than plain Java. */
  static boolean isCompiled() {
    return WIDTH >= 4
        && option("TieredStopAtLevel").equals("4")
        && Boolean.parseBoolean(option("UseFMA"));
  }

  private static String option(String name) {
    return ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class)
        .getVMOption(name)
        .getValue();
  }
}
