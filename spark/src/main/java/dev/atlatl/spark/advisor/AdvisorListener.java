package dev.atlatl.spark.advisor;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.atlatl.spark.advisor.cost.TableWidths;
import dev.atlatl.spark.advisor.events.LiveEvents;
import dev.atlatl.spark.advisor.events.Recorder;
import dev.atlatl.spark.advisor.plan.Secrets;
import dev.atlatl.spark.advisor.rules.Thresholds;
import java.io.IOException;
import java.io.OutputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.SparkConf;
import org.apache.spark.deploy.SparkHadoopUtil;
import org.apache.spark.scheduler.SparkListenerApplicationEnd;

/**
 * Prints the advice on a whole application to the driver's stderr when it ends. Name this class in
 * {@code spark.extraListeners}.
 */
public final class AdvisorListener extends LiveEvents {
  /**
   * A file for the report too, on any Hadoop file system: JSON or text by its ending, else HTML.
   */
  public static final String REPORT = "spark.atlatl.advisor.report";

  private final SparkConf conf;
  private final Thresholds thresholds;

  public AdvisorListener(SparkConf conf) {
    super(new Recorder(conf.get("spark.app.name", "Spark")));
    this.conf = conf;
    this.thresholds = Thresholds.from(name -> conf.get(name, null));
  }

  @Override
  public void onApplicationEnd(SparkListenerApplicationEnd end) {
    recorder().finish();
    Configuration hadoop = SparkHadoopUtil.get().newConfiguration(conf);
    Advice advice =
        new Advice(recorder().workload(), TableWidths.through(() -> hadoop), thresholds);
    System.err.print("\nShuffle advice for " + advice.text());
    String report = conf.get(REPORT, "");
    if (!report.isEmpty()) {
      try {
        write(advice, new Path(report), hadoop);
      } catch (IOException | IllegalArgumentException e) {
        System.err.println(
            Secrets.hide("Cannot write " + report + " (" + e + "). Check " + REPORT + "."));
      }
    }
  }

  private static void write(Advice advice, Path file, Configuration hadoop) throws IOException {
    String name = file.getName();
    String content =
        name.endsWith(".json")
            ? advice.json()
            : name.endsWith(".txt") ? advice.text() : advice.html();
    try (FileSystem files = FileSystem.newInstance(file.toUri(), hadoop)) {
      files.setWriteChecksum(false);
      try (OutputStream out = files.create(file)) {
        out.write(content.getBytes(UTF_8));
      }
    }
  }
}
