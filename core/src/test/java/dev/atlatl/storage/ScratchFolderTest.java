package dev.atlatl.storage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.atlatl.testing.Jvm;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ScratchFolderTest {
  @Test
  void aFolderLastsAsLongAsItsProcess(@TempDir Path parent) throws Exception {
    try (ScratchFolder ours = ScratchFolder.in(parent)) {
      ScratchFolder.in(parent).close();
      Process other = Jvm.start(List.of(), Holder.class, parent.toString());
      Path theirs = Path.of(other.inputReader(UTF_8).readLine());
      ScratchFolder.in(parent).close();
      assertThat(theirs).exists();
      assertThat(ours.path()).exists();

      other.destroyForcibly().waitFor();
      ScratchFolder.in(parent).close();
      assertThat(theirs).doesNotExist();
    }
    assertThat(parent).isEmptyDirectory();
  }

  static final class Holder {
    public static void main(String[] arguments) throws IOException {
      try (ScratchFolder folder = ScratchFolder.in(Path.of(arguments[0]))) {
        System.out.println(folder.path());
        System.in.readAllBytes();
      }
    }
  }
}
