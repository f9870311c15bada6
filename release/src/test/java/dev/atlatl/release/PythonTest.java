package dev.atlatl.release;

import dev.atlatl.testing.Programs;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PythonTest {
  @TempDir Path folder;

  @Test
  void theInstalledWheelPassesItsTests() throws Exception {
    Path python = Programs.python();
    Path project = Release.CHECKOUT.resolve("python");
    Path site = folder.resolve("site");
    Map<String, String> environment =
        Map.of(
            "ATLATL_RELEASE", Release.ARCHIVE.toString(),
            "PYTHONPATH", site.toString(),
            "PATH", site.resolve("bin") + ":" + System.getenv("PATH"));

    Release.run(
        folder,
        environment,
        python,
        "-m",
        "pip",
        "install",
        "--no-deps",
        "--no-build-isolation",
        "--target=" + site,
        project);

    System.out.println(
        Release.run(
            folder,
            environment,
            python,
            "-m",
            "pytest",
            "--basetemp=tests",
            "--durations=8",
            project));
  }
}
