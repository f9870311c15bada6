package dev.atlatl.spark.advisor;

import dev.atlatl.spark.advisor.cost.TableWidths;
import dev.atlatl.spark.advisor.events.EventLog;
import dev.atlatl.spark.advisor.rules.Thresholds;
import dev.atlatl.spark.advisor.sample.Estimator;
import dev.atlatl.storage.StorageOptions;
import java.nio.file.Path;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.SparkSession;

/**
 * Explains the shuffles of a Spark SQL job. For a whole application, see {@link AdvisorListener}.
 */
public final class Advisor {
  private Advisor() {}

  /**
   * Advises on a DataFrame without running it. This reads a few partitions of each input, and runs
   * the DataFrame's own functions on up to 10,000 rows of them.
   */
  public static Advice analyze(Dataset<?> data) {
    Thresholds thresholds = thresholds(data.sparkSession());
    return new Advice(Estimator.estimate(data), TableWidths.ofLocalFiles(), thresholds);
  }

  /** Starts to record all queries of this Spark application, until the recording is closed. */
  public static Recording record(SparkSession spark) {
    return new Recording(spark.sparkContext(), thresholds(spark));
  }

  /** Advises on an event log: a file, the folder of a rolled log, or a history server's zip. */
  public static Advice read(Path eventLog) {
    return read(eventLog.toAbsolutePath().toString(), StorageOptions.NONE, Thresholds.DEFAULT);
  }

  /** Advises on an event log on disk or on S3. */
  public static Advice read(String eventLog, StorageOptions storage, Thresholds thresholds) {
    return new Advice(EventLog.read(eventLog, storage), TableWidths.ofLocalFiles(), thresholds);
  }

  private static Thresholds thresholds(SparkSession spark) {
    return Thresholds.from(name -> spark.conf().get(name, null));
  }
}
