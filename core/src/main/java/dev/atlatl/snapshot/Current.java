package dev.atlatl.snapshot;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The content of {@code _CURRENT}, the one file of an index that changes.
 *
 * @param revision counts the changes
 * @param snapshots the published ones that are kept: the current one, then the last replaced
 * @param retired runs that cleanup has condemned, by id
 * @param retiredThrough stands for the runs that no longer fit in that list: all up to this id
 * @param tokens of the last changes, the latest first: by them a writer learns whether it won
 */
record Current(
    long revision,
    @Nullable String current,
    List<Publication> snapshots,
    List<String> retired,
    String retiredThrough,
    List<String> tokens) {

  static final JsonFile<Current> JSON = new JsonFile<>("atlatl-current", Current.class);
  static final Current EMPTY = new Current(0, null, List.of(), List.of(), "", List.of());
  static final int MAX_RETIRED = 500;
  static final int MAX_TOKENS = 100;

  /**
   * The last time that a snapshot became current.
   *
   * @param previous the snapshot that a rollback from this one returns to
   */
  record Publication(
      String snapshot,
      long revision,
      Instant publishedAt,
      @Nullable Instant replacedAt,
      @Nullable String previous) {

    Publication replaced(Instant now) {
      return replacedAt == null
          ? new Publication(snapshot, revision, publishedAt, now, previous)
          : this;
    }
  }

  Optional<Publication> head() {
    return snapshots.stream().findFirst();
  }

  Optional<Publication> find(String snapshot) {
    return snapshots.stream().filter(kept -> kept.snapshot.equals(snapshot)).findFirst();
  }

  boolean isRetired(String run) {
    return retired.contains(run) || (run.compareTo(retiredThrough) <= 0 && find(run).isEmpty());
  }

  Current pointingTo(String snapshot, @Nullable String previous, Instant now) {
    List<Publication> kept = new ArrayList<>();
    kept.add(new Publication(snapshot, revision + 1, now, null, previous));
    snapshots.stream()
        .filter(other -> !other.snapshot.equals(snapshot))
        .forEach(other -> kept.add(other.replaced(now)));
    return new Current(revision, snapshot, kept, retired, retiredThrough, tokens);
  }

  Current retiring(Collection<String> runs) {
    List<String> all = Stream.concat(retired.stream(), runs.stream()).distinct().sorted().toList();
    int dropped = Math.max(0, all.size() - MAX_RETIRED);
    String last = dropped == 0 ? "" : all.get(dropped - 1);
    return new Current(
        revision,
        current,
        snapshots.stream().filter(kept -> !runs.contains(kept.snapshot)).toList(),
        all.subList(dropped, all.size()),
        last.compareTo(retiredThrough) > 0 ? last : retiredThrough,
        tokens);
  }

  /** The next revision, marked with its writer's token. */
  Current signed(String token) {
    List<String> latest =
        Stream.concat(Stream.of(token), tokens.stream()).limit(MAX_TOKENS).toList();
    return new Current(revision + 1, current, snapshots, retired, retiredThrough, latest);
  }
}
