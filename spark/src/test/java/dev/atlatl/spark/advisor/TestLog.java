package dev.atlatl.spark.advisor;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.zip.GZIPInputStream;

/** The log of the slow job in examples/FasterJob.java on Spark 4.0, without its environment. */
public final class TestLog {
  private TestLog() {}

  public static String text() {
    try (InputStream in =
        new GZIPInputStream(TestLog.class.getResourceAsStream("spark-4.0-events.gz"))) {
      return new String(in.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
