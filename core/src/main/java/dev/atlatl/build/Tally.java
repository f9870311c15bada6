package dev.atlatl.build;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;

/** How many true neighbours the searches of one group of shards found, by aim and ladder step. */
public final class Tally implements Serializable {
  private static final long serialVersionUID = 1;

  record Count(int uniform, int perContext) implements Serializable {
    /** The larger share that is missing from the two counts. */
    double missedOf(Count all) {
      return Math.max(
          (double) (all.uniform - uniform) / Math.max(1, all.uniform),
          (double) (all.perContext - perContext) / Math.max(1, all.perContext));
    }
  }

  record Step(Count found, double contrast) implements Serializable {}

  private final List<List<Step>> byAim = new ArrayList<>();

  void addAim(List<Step> steps) {
    byAim.add(steps);
  }

  /** A step that was not tried counts as the last one tried before it. */
  Step step(int aim, int step) {
    List<Step> steps = byAim.get(aim);
    return steps.get(Math.min(step, steps.size() - 1));
  }

  int found(int aim, int step, boolean perContext) {
    Count count = step(aim, step).found;
    return perContext ? count.perContext : count.uniform;
  }
}
