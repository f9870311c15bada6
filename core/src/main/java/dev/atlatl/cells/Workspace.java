package dev.atlatl.cells;

import dev.atlatl.vector.QueryCode;
import dev.atlatl.vector.Ranking;
import dev.atlatl.vector.Rotation;
import java.util.ArrayList;
import java.util.List;

/** The arrays that a thread reuses from one search to the next. They refer to no index. */
final class Workspace {
  private static final ThreadLocal<Workspace> OF_THREAD = new ThreadLocal<>();

  /** A rotated query relative to some origin, and its code. */
  static final class Shifted {
    final float[] vector;
    final QueryCode code;

    private Shifted(int dim) {
      vector = new float[dim];
      code = new QueryCode(dim);
    }
  }

  final StoredVectors.Buffer stored;
  final float[] rotated;
  final Rotation.Scratch rotating;
  final Shifted fromCell;
  final Ranking regions = new Ranking();
  final Ranking cells = new Ranking();
  final Ranking candidates = new Ranking();
  final BlockOrigins cellOrigins = new BlockOrigins();
  final BlockOrigins candidateOrigins = new BlockOrigins();
  final Ranking measuredCells = new Ranking();
  final LongSet reranked = new LongSet();
  final float[] listedEstimates = new float[Rerank.SHORTLIST];
  final int[] listedPositions = new int[Rerank.SHORTLIST];
  final int[] listedRows = new int[Rerank.SHORTLIST];

  /** For each of the measured cells, its position among the estimated ones. */
  int[] estimatedPositions = new int[256];

  private final List<Shifted> shifted = new ArrayList<>();
  private int shiftedUsed;

  private Workspace(int dim, int rotatedDim) {
    stored = new StoredVectors.Buffer(dim);
    rotated = new float[rotatedDim];
    rotating = new Rotation.Scratch(rotatedDim);
    fromCell = new Shifted(rotatedDim);
  }

  static Workspace cleared(int dim, int rotatedDim) {
    Workspace workspace = OF_THREAD.get();
    if (workspace == null
        || workspace.stored.vector.length != dim
        || workspace.rotated.length != rotatedDim) {
      workspace = new Workspace(dim, rotatedDim);
      OF_THREAD.set(workspace);
    }
    workspace.regions.clear();
    workspace.cells.clear();
    workspace.candidates.clear();
    workspace.measuredCells.clear();
    workspace.reranked.clear();
    workspace.shiftedUsed = 0;
    return workspace;
  }

  /** One that this search has not used yet. */
  Shifted nextShifted() {
    if (shiftedUsed == shifted.size()) {
      shifted.add(new Shifted(rotated.length));
    }
    return shifted.get(shiftedUsed++);
  }
}
