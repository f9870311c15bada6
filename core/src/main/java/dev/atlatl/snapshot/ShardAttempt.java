package dev.atlatl.snapshot;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.atlatl.storage.Folders;
import dev.atlatl.storage.Parallel;
import dev.atlatl.storage.ScratchFolder;
import dev.atlatl.storage.Storage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One try at writing one shard: fill {@link #folder}, {@link #commit}, and always close. */
public final class ShardAttempt implements AutoCloseable {
  private final Storage storage;
  private final int shard;
  private final int attempt;
  private final String path;
  private final Path folder;
  private final @Nullable ScratchFolder scratch;
  private boolean committed;

  ShardAttempt(Storage storage, ShardOutput output, int shard, int attempt) {
    this.storage = storage;
    this.shard = shard;
    this.attempt = attempt;
    this.path = Layout.newAttempt(output.run(), shard, attempt);
    Optional<Path> inPlace = storage.localPath(path);
    this.scratch = inPlace.isPresent() ? null : ScratchFolder.in(output.options().cacheDir());
    this.folder = scratch == null ? inPlace.get() : scratch.path();
    Folders.create(folder);
  }

  /** An empty local folder. All files in it and below it become the shard. */
  public Path folder() {
    return folder;
  }

  /** Takes the files' checksums and makes them durable in the index. They must be closed. */
  public Shard commit(long rows) {
    List<StoredFile> files = Parallel.map(localFiles(), this::store);
    committed = !files.isEmpty();
    String content =
        files.stream()
            .map(file -> file.path() + " " + file.bytes() + " " + file.crc32c() + "\n")
            .collect(Collectors.joining());
    String checkpointId = UUID.nameUUIDFromBytes(content.getBytes(UTF_8)).toString();
    return new Shard(shard, rows, attempt, path, checkpointId, files);
  }

  @Override
  public void close() {
    try (storage) {
      if (scratch != null) {
        scratch.close();
      } else if (!committed) {
        Folders.delete(folder);
      }
    }
  }

  private List<Path> localFiles() {
    try (Stream<Path> paths = Files.walk(folder)) {
      return paths.filter(Files::isRegularFile).sorted().toList();
    } catch (IOException e) {
      throw Folders.failure("list", folder, e);
    }
  }

  private StoredFile store(Path file) {
    StoredFile stored = FileCheck.describe(folder.relativize(file).toString(), file);
    storage.upload(file, path + "/" + stored.path());
    return stored;
  }
}
