package dev.atlatl.snapshot;

import dev.atlatl.storage.Storage.Listed;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** What one run has in storage, by a listing. Holds nothing that others wrote. */
record RunFiles(SnapshotStore store, String run, List<Listed> files) {

  /** The run's shards and metadata files. */
  static RunFiles dataOf(SnapshotStore store, String run) {
    return list(store, List.of(Layout.shards(run), Layout.metadata(run)))
        .getOrDefault(run, new RunFiles(store, run, List.of()));
  }

  /** The files under these folders, by run. */
  static SortedMap<String, RunFiles> list(SnapshotStore store, List<String> folders) {
    SortedMap<String, RunFiles> runs = new TreeMap<>();
    for (String folder : folders) {
      for (Listed file : store.storage().list(folder)) {
        Layout.runOf(file.path())
            .map(id -> runs.computeIfAbsent(id, run -> new RunFiles(store, run, new ArrayList<>())))
            .ifPresent(run -> run.files.add(file));
      }
    }
    return runs;
  }

  Optional<Listed> manifest() {
    String path = Layout.manifest(run);
    return files.stream().filter(file -> file.path().equals(path)).findFirst();
  }

  /** Throws unless each file of the snapshot is there, at its full length. */
  void checkComplete(Manifest manifest) {
    Map<String, Long> lengths = new HashMap<>();
    files.forEach(file -> lengths.put(file.path(), file.bytes()));
    for (StoredFile file : manifest.files()) {
      Long length = lengths.get(file.path());
      if (length == null) {
        throw FileCheck.missing(store.name(file.path()));
      }
      FileCheck.compareLength(file, length, store.name(file.path()));
    }
  }

  /** What the snapshot does not need: attempts that lost, and the lease. */
  RunFiles leftOver(Manifest manifest) {
    Set<String> winners = manifest.shards().stream().map(Shard::folder).collect(Collectors.toSet());
    return new RunFiles(
        store,
        run,
        files.stream()
            .filter(
                file ->
                    file.path().startsWith(Layout.leaseFolder(run))
                        || (file.path().startsWith(Layout.shards(run))
                            && !isUnder(file.path(), winners)))
            .toList());
  }

  long bytes() {
    return files.stream().mapToLong(Listed::bytes).sum();
  }

  /** The manifest goes first, so that what is half deleted never looks like a snapshot. */
  void delete() {
    manifest().ifPresent(file -> store.storage().delete(List.of(file.path())));
    if (!files.isEmpty()) {
      store.storage().delete(files.stream().map(Listed::path).toList());
    }
  }

  private static boolean isUnder(String path, Collection<String> folders) {
    for (int slash = path.indexOf('/'); slash >= 0; slash = path.indexOf('/', slash + 1)) {
      if (folders.contains(path.substring(0, slash))) {
        return true;
      }
    }
    return false;
  }
}
