package dev.atlatl.shard;

import dev.atlatl.snapshot.Effort;
import org.jspecify.annotations.Nullable;

/**
 * A checked search, as a backend gets it.
 *
 * @param k at least 1, and at most the snapshot's rows
 * @param effort null for an exact search
 * @param maxDistance hits lie at most this far; infinite for no limit
 * @param partial whether it stands for a part of a search, whose other hits set that distance
 */
@SuppressWarnings("ArrayRecordComponent")
public record Request(
    float[] vector,
    int k,
    @Nullable Effort effort,
    float maxDistance,
    Scope scope,
    boolean partial) {
  public Request(float[] vector, int k, @Nullable Effort effort, float maxDistance, Scope scope) {
    this(vector, k, effort, maxDistance, scope, false);
  }
}
