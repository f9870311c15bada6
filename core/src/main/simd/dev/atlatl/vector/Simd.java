package dev.atlatl.vector;

import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorSpecies;

/** The vector unit of this machine, and short names for what every kernel does with it. */
final class Simd {
  static final VectorSpecies<Float> FLOATS =
      FloatVector.SPECIES_PREFERRED.length() > Kernels.LANES
          ? FloatVector.SPECIES_512
          : FloatVector.SPECIES_PREFERRED;
  static final VectorSpecies<Integer> INTS = FLOATS.withLanes(int.class);
  static final int WIDTH = FLOATS.length();

  /** Without the instruction, a fused multiply-add falls back to BigDecimal. */
  private static final boolean HAS_FMA = Boolean.parseBoolean(option("UseFMA"));

  private Simd() {}

  /** Only the optimizing compiler turns vectors into instructions; elsewhere they are slow. */
  static boolean isCompiled() {
    return WIDTH >= 4 && option("TieredStopAtLevel").equals("4");
  }

  static FloatVector floats(float[] array, int offset) {
    return FloatVector.fromArray(FLOATS, array, offset);
  }

  static IntVector ints(int[] array, int offset) {
    return IntVector.fromArray(INTS, array, offset);
  }

  static FloatVector fma(FloatVector a, FloatVector b, FloatVector c) {
    return HAS_FMA ? a.fma(b, c) : a.mul(b).add(c);
  }

  static float sum(FloatVector lanes) {
    return lanes.reduceLanes(VectorOperators.ADD);
  }

  private static String option(String name) {
    return ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class)
        .getVMOption(name)
        .getValue();
  }
}
