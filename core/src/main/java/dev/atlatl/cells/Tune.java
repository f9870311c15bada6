package dev.atlatl.cells;

final class Tune {
  static float f(String n, double d) {
    return Float.parseFloat(System.getProperty(n, "" + d));
  }

  static final float D0 = f("D0", -0.3),
      D1 = f("D1", 0.35),
      D2 = f("D2", 0.17),
      CELL = f("CELL", 96),
      ITER = f("ITER", 6),
      TRAIN = f("TRAIN", 48),
      SOAR = f("SOAR", 1.5),
      SPILL = f("SPILL", 3),
      CSLACK = f("CSLACK", 0.5),
      BETA = f("BETA", 0),
      C0 = f("C0", 0.1),
      GAMMA = f("GAMMA", 1.5),
      TOP = f("TOP", 24),
      GROUP = f("GROUP", 4),
      TOUCH = f("TOUCH", 16),
      NEAR = f("NEAR", 512),
      FIRST = f("FIRST", 0.5);
}
