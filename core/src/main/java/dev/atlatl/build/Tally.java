package dev.atlatl.build;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;

/** How many true neighbours the searches of one group of shards found, by aim and ladder step. */
public final class Tally implements Serializable {
  private static final long serialVersionUID = 1;

  record Count(int uniform, int perContext) implements Serializable {}

  private final List<List<Count>> byAim = new ArrayList<>();

  void addAim(List<Count> byStep) {
    byAim.add(byStep);
  }

  /** A step past the last one tried counts as finding no more than that. */
  int found(int aim, int step, boolean perContext) {
    List<Count> byStep = byAim.get(aim);
    Count count = byStep.get(Math.min(step, byStep.size() - 1));
    return perContext ? count.perContext : count.uniform;
  }
}
