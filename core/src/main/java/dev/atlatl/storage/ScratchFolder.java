package dev.atlatl.storage;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.atlatl.StorageException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;

/**
 * A private temporary folder. Its owner holds a file lock in it, so that later processes can tell
 * and remove the folders of one that was killed.
 */
public final class ScratchFolder implements AutoCloseable {
  private static final String PREFIX = "atlatl-scratch-";
  private static final String LOCK = "lock";
  private static final String OWN_PREFIX =
      PREFIX
          + ProcessHandle.current().pid()
          + "-"
          + ProcessHandle.current().info().startInstant().orElse(Instant.EPOCH).toEpochMilli()
          + "-";

  private final Path root;
  private final FileChannel lock;

  private ScratchFolder(Path root, FileChannel lock) {
    this.root = root;
    this.lock = lock;
  }

  public static ScratchFolder in(Path parent) {
    try {
      Path root = Files.createTempDirectory(Files.createDirectories(parent), OWN_PREFIX);
      // Locked before it gets its name, or another process could find it free.
      Path unnamed = root.resolve("new");
      FileChannel lock = FileChannel.open(unnamed, CREATE_NEW, WRITE);
      lock.lock();
      Files.move(unnamed, root.resolve(LOCK));
      ScratchFolder scratch = new ScratchFolder(root, lock);
      Files.createDirectory(scratch.path());
      removeAbandoned(parent, root);
      return scratch;
    } catch (IOException e) {
      throw Folders.failure("make a temporary folder in", parent, e);
    }
  }

  public Path path() {
    return root.resolve("files");
  }

  @Override
  public void close() {
    try (lock) {
      Folders.delete(root);
    } catch (IOException e) {
      throw Folders.failure("delete", root, e);
    }
  }

  private static void removeAbandoned(Path parent, Path own) throws IOException {
    try (DirectoryStream<Path> folders = Files.newDirectoryStream(parent, PREFIX + "*")) {
      for (Path folder : folders) {
        // Merely closing one of this process's own lock files would drop its lock.
        if (!folder.getFileName().toString().startsWith(OWN_PREFIX)) {
          removeIfAbandoned(folder, own);
        }
      }
    }
  }

  private static synchronized void removeIfAbandoned(Path folder, Path own) {
    try (FileChannel channel = FileChannel.open(folder.resolve(LOCK), WRITE)) {
      if (Files.getOwner(folder, NOFOLLOW_LINKS).equals(Files.getOwner(own))
          && channel.tryLock() != null) {
        Folders.delete(folder);
      }
    } catch (IOException | StorageException notOursToRemove) {
      // Another user's, or another process is removing it.
    }
  }
}
