package dev.atlatl.snapshot;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Names a process, so that another one beside it can tell when it is gone.
 *
 * @param scope equal for processes that see each other's ids; null where that cannot be told
 */
record LocalProcess(@Nullable String scope, long pid) {
  static final LocalProcess CURRENT = new LocalProcess(ownScope(), ProcessHandle.current().pid());

  /** False when in doubt, as for a process on another machine or in another container. */
  boolean isGone() {
    return scope != null && scope.equals(CURRENT.scope) && ProcessHandle.of(pid).isEmpty();
  }

  private static @Nullable String ownScope() {
    try {
      String facts =
          Files.readString(Path.of("/proc/sys/kernel/random/boot_id"))
              + Files.readString(Path.of("/proc/sys/kernel/hostname"))
              + Files.readSymbolicLink(Path.of("/proc/self/ns/pid"))
              + Files.getOwner(Path.of("/proc/self"));
      return UUID.nameUUIDFromBytes(facts.getBytes(UTF_8)).toString();
    } catch (IOException notLinux) {
      return null;
    }
  }
}
