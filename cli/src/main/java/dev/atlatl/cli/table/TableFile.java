package dev.atlatl.cli.table;

import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.hadoop.io.compress.CompressionCodecFactory;
import org.apache.spark.util.SerializableConfiguration;

/** One file that the driver and the tasks can open. */
record TableFile(Path path, long bytes, SerializableConfiguration hadoop) implements Serializable {
  TableFile(FileStatus status, Configuration hadoop) {
    this(status.getPath(), status.getLen(), new SerializableConfiguration(hadoop));
  }

  /** Unpacks it if its name says so. */
  InputStream open() throws IOException {
    CompressionCodec codec = new CompressionCodecFactory(hadoop.value()).getCodec(path);
    return codec == null ? openRaw() : codec.createInputStream(openRaw());
  }

  FSDataInputStream openRaw() throws IOException {
    return path.getFileSystem(hadoop.value()).open(path);
  }

  @Override
  public String toString() {
    return path.toString().replaceFirst("^file:", "");
  }
}
