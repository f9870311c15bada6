package dev.atlatl.spark.advisor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.atlatl.spark.TestSpark;
import dev.atlatl.spark.advisor.rules.Finding;
import dev.atlatl.spark.advisor.rules.Kind;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.List;
import javax.tools.ToolProvider;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the code of docs/faster-job.md, which itself checks that the answers stay the same. */
class GuideTest {
  @Test
  void eachLeverRemovesItsFindingAndSomeBytes(@TempDir Path folder) throws Exception {
    String[] arguments = {"-proc:none", "-d", folder.toString(), "../examples/FasterJob.java"};
    assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments)).isZero();
    List<Advice> steps;
    try (URLClassLoader loader = new URLClassLoader(new URL[] {folder.toUri().toURL()})) {
      Object reports =
          loader
              .loadClass("FasterJob")
              .getMethod("run", SparkSession.class, Path.class, long.class)
              .invoke(null, TestSpark.session(), folder, 100_000);
      steps = ((List<?>) reports).stream().map(Advice.class::cast).toList();
    }

    assertThat(
            steps.stream()
                .map(step -> step.findings().stream().map(Finding::kind).sorted().toList()))
        .containsExactly(
            List.of(Kind.NARROW_COLUMNS, Kind.BROADCAST_JOIN, Kind.MISSING_CACHE),
            List.of(Kind.BROADCAST_JOIN, Kind.MISSING_CACHE),
            List.of(Kind.MISSING_CACHE),
            List.of());
    for (int step = 1; step < steps.size(); step++) {
      assertThat(steps.get(step).shuffleBytes())
          .isLessThan(steps.get(step - 1).shuffleBytes() * 2 / 3);
    }
    assertThat(folder.resolve("slow.html")).isNotEmptyFile();
  }
}
