package dev.atlatl.storage;

import dev.atlatl.StorageException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;

/** Trees of local files, which others may be changing meanwhile. Links are never followed. */
public final class Folders {
  private Folders() {}

  public static void create(Path folder) {
    try {
      Files.createDirectories(folder);
    } catch (IOException e) {
      throw failure("create", folder, e);
    }
  }

  /** Deletes a folder with all that it holds, if it exists. */
  public static void delete(Path folder) {
    List<Path> parentsFirst = new ArrayList<>();
    try {
      walk(folder, (path, attributes) -> parentsFirst.add(path));
      for (int i = parentsFirst.size() - 1; i >= 0; i--) {
        Files.deleteIfExists(parentsFirst.get(i));
      }
    } catch (IOException e) {
      throw failure("delete", folder, e);
    }
  }

  /** An error that says in words what the JDK says only by the exception's class. */
  public static StorageException failure(String verb, Path path, IOException cause) {
    String reason = cause.getMessage() == null ? cause.toString() : cause.getMessage();
    if (cause instanceof AccessDeniedException) {
      reason = "no permission for " + reason;
    } else if (cause instanceof FileAlreadyExistsException) {
      reason = "the file " + reason + " is in the way";
    } else if (cause instanceof NoSuchFileException) {
      reason += " does not exist";
    }
    return new StorageException("Cannot " + verb + " " + path + ": " + reason + ".", cause);
  }

  /** Visits each folder before what it holds. */
  static void walk(Path folder, BiConsumer<Path, BasicFileAttributes> visitor) throws IOException {
    Files.walkFileTree(
        folder,
        new SimpleFileVisitor<>() {
          @Override
          public FileVisitResult preVisitDirectory(Path path, BasicFileAttributes attributes) {
            return visitFile(path, attributes);
          }

          @Override
          public FileVisitResult visitFile(Path path, BasicFileAttributes attributes) {
            visitor.accept(path, attributes);
            return FileVisitResult.CONTINUE;
          }

          @Override
          public FileVisitResult visitFileFailed(Path path, IOException e) throws IOException {
            if (e instanceof NoSuchFileException) {
              return FileVisitResult.CONTINUE;
            }
            throw e;
          }
        });
  }
}
