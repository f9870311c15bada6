package dev.atlatl.spark;

import org.apache.spark.sql.SparkSession;

/** One local Spark for all tests in a JVM, because starting it takes seconds. */
public final class TestSpark {
  private TestSpark() {}

  /** A session with settings and views of its own. Do not stop it. */
  public static SparkSession session() {
    SparkSession session = builder().getOrCreate().newSession();
    SparkSession.setActiveSession(session);
    return session;
  }

  /** For a test that needs other context settings: it stops the shared Spark before and after. */
  public static SparkSession.Builder builder() {
    return SparkSession.builder()
        .master("local[2,2]")
        .config("spark.sql.extensions", "dev.atlatl.spark.AtlatlExtensions")
        .config("spark.ui.enabled", false)
        .config("spark.driver.host", "127.0.0.1")
        .config("spark.sql.shuffle.partitions", 4);
  }
}
