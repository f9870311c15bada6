package dev.atlatl.storage;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.atlatl.ConfigValidationException;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** A folder on a POSIX file system. Small files change by fsync and rename. */
final class LocalStorage implements Storage {
  private static final Duration LOCK_TIMEOUT = Duration.ofSeconds(30);

  private final Path root;

  LocalStorage(Path root) {
    if (Files.isRegularFile(root)) {
      throw new ConfigValidationException(root + " is a file, but an index is a folder.");
    }
    this.root = root;
  }

  @Override
  public Optional<Path> localPath(String path) {
    return Optional.of(root.resolve(path));
  }

  @Override
  public Optional<Content> read(String path) {
    Path file = root.resolve(path);
    try {
      return Optional.of(new Content(Files.readAllBytes(file), ""));
    } catch (NoSuchFileException e) {
      return Optional.empty();
    } catch (IOException e) {
      throw Folders.failure("read", file, e);
    }
  }

  @Override
  public byte[] read(String path, long from, int length) {
    Path file = root.resolve(path);
    try (RandomAccessFile in = new RandomAccessFile(file.toFile(), "r")) {
      byte[] bytes = new byte[length];
      in.seek(from);
      in.readFully(bytes);
      return bytes;
    } catch (IOException e) {
      throw Folders.failure("read", file, e);
    }
  }

  @Override
  public void write(String path, byte[] bytes) {
    Path file = root.resolve(path);
    String unique = Long.toHexString(ThreadLocalRandom.current().nextLong());
    try {
      Files.createDirectories(parent(file));
      replace(file, root.resolve(path + "." + unique + ".tmp"), bytes);
    } catch (IOException e) {
      throw Folders.failure("write", file, e);
    }
  }

  @Override
  public boolean swap(String path, @Nullable Content expected, byte[] bytes) {
    Path file = root.resolve(path);
    try {
      Path folder = Files.createDirectories(parent(file)).toRealPath();
      Path lockFile = folder.resolve(file.getFileName() + ".lock");
      // A file lock belongs to the whole process, and closing any channel drops it. An interned
      // string is one monitor for all threads, whichever class loader they came through.
      synchronized (lockFile.toString().intern()) {
        try (FileChannel channel = FileChannel.open(lockFile, CREATE, WRITE)) {
          lock(channel, lockFile);
          byte[] found = read(path).map(Content::bytes).orElse(null);
          if (!Arrays.equals(found, expected == null ? null : expected.bytes())) {
            return false;
          }
          replace(file, root.resolve(path + ".tmp"), bytes);
          return true;
        }
      }
    } catch (IOException e) {
      throw Folders.failure("write", file, e);
    }
  }

  @Override
  public void upload(Path source, String path) {
    Path file = root.resolve(path);
    try {
      Files.createDirectories(parent(file));
      // Does nothing if both are the same file.
      Files.copy(source, file, REPLACE_EXISTING);
      sync(file);
      syncFolders(file);
    } catch (IOException e) {
      throw Folders.failure("write", file, e);
    }
  }

  @Override
  public boolean download(String path, Path target) {
    Path file = root.resolve(path);
    if (Files.notExists(file)) {
      return false;
    }
    try {
      Files.copy(file, target);
      return true;
    } catch (IOException e) {
      throw Folders.failure("copy", file, e);
    }
  }

  @Override
  public List<Listed> list(String folder) {
    Path start = root.resolve(folder);
    Map<Path, Listed> leaves = new LinkedHashMap<>();
    try {
      // The dot enters the folder even if it is a link, as when shards lie on another disk.
      Folders.walk(
          start.resolve("."),
          (visited, attributes) -> {
            Path path = visited.normalize();
            boolean isFolder = attributes.isDirectory();
            leaves.remove(parent(path));
            leaves.put(
                path,
                new Listed(
                    root.relativize(path) + (isFolder ? "/" : ""),
                    isFolder ? 0 : attributes.size(),
                    attributes.lastModifiedTime().toInstant()));
          });
    } catch (IOException e) {
      throw Folders.failure("list", start, e);
    }
    leaves.remove(start);
    return List.copyOf(leaves.values());
  }

  @Override
  public void delete(List<String> paths) {
    for (String path : paths) {
      Path file = root.resolve(path);
      try {
        Files.deleteIfExists(file);
        // Top-level folders stay: another writer may be about to create something in one.
        for (Path folder = parent(file);
            folder.getNameCount() > root.getNameCount() + 1
                && Files.isDirectory(folder, NOFOLLOW_LINKS);
            folder = parent(folder)) {
          Files.deleteIfExists(folder);
        }
      } catch (DirectoryNotEmptyException stillInUse) {
        // Its last file takes it along.
      } catch (IOException e) {
        throw Folders.failure("delete", file, e);
      }
    }
  }

  @Override
  public void close() {}

  private static void lock(FileChannel channel, Path lockFile) throws IOException {
    long deadline = System.nanoTime() + LOCK_TIMEOUT.toNanos();
    while (channel.tryLock() == null) {
      if (System.nanoTime() - deadline > 0) {
        throw new IOException("another process does not let go of " + lockFile);
      }
      LockSupport.parkNanos(1_000_000);
    }
  }

  private void replace(Path file, Path temporary, byte[] bytes) throws IOException {
    try {
      Files.write(temporary, bytes);
      sync(temporary);
      Files.move(temporary, file, ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(temporary);
    }
    syncFolders(file);
  }

  /** A new name is durable only once its folder is, and that folder may be new too. */
  private void syncFolders(Path file) throws IOException {
    for (Path path = file; !path.equals(root); path = parent(path)) {
      sync(parent(path));
    }
  }

  private static void sync(Path path) throws IOException {
    try (FileChannel channel = FileChannel.open(path, READ)) {
      channel.force(true);
    }
  }

  private static Path parent(Path path) {
    return Objects.requireNonNull(path.getParent());
  }
}
