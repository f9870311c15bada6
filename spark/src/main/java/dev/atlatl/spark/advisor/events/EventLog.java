package dev.atlatl.spark.advisor.events;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.atlatl.AtlatlException;
import dev.atlatl.spark.advisor.plan.Workload;
import dev.atlatl.storage.Locations;
import dev.atlatl.storage.ScratchFolder;
import dev.atlatl.storage.StorageOptions;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads a Spark event log as a stream, without starting Spark. */
public final class EventLog {
  /** Spark writes an event's type first, so the rest of an unwanted line needs no parsing. */
  private static final Pattern TYPE =
      Pattern.compile("(?:\u00ef\u00bb\u00bf)?\\s*\\{\\s*\"Event\"\\s*:\\s*\"([^\"]+)\"");

  private static final int TYPE_BYTES = 256;

  private final Recorder recorder;
  private final List<String> notes = new ArrayList<>();
  private boolean anyEvent;

  private EventLog(Path log) {
    recorder = new Recorder(String.valueOf(log.getFileName()));
  }

  /** Reads a log on disk, or a temporary copy of one on S3. */
  public static Workload read(String location, StorageOptions options) {
    String log = Locations.normalize(location);
    if (Locations.isLocal(log)) {
      return read(Path.of(log));
    }
    try (ScratchFolder scratch = ScratchFolder.in(options.cacheDir())) {
      return read(RemoteLog.download(log, options, scratch.path()));
    }
  }

  private static Workload read(Path log) {
    if (!Files.exists(log)) {
      throw new AtlatlException(
          "There is no event log at " + log + ". Name a file or folder in spark.eventLog.dir.");
    }
    EventLog reader = new EventLog(log);
    try {
      if (log.toString().endsWith(".zip")) {
        try (FileSystem zip = FileSystems.newFileSystem(log)) {
          reader.readAll(zip.getPath("/"));
        }
      } else {
        reader.readAll(log);
      }
    } catch (IOException e) {
      throw new AtlatlException(
          "Cannot read " + log + " as a Spark event log (" + e + "). Check the file.", e);
    }
    if (!reader.anyEvent) {
      throw new AtlatlException(
          log + " holds no Spark events. If the job has only just started, try again shortly.");
    }
    return reader.recorder.workload(reader.notes);
  }

  private void readAll(Path log) throws IOException {
    for (Path file : LogFiles.find(log, notes)) {
      try (InputStream raw = new BufferedInputStream(Files.newInputStream(file))) {
        readFile(file, raw);
      }
    }
  }

  private void readFile(Path file, InputStream raw) throws IOException {
    try (InputStream in = LogFiles.decompress(file, raw)) {
      for (Lines lines = new Lines(in); lines.next(); ) {
        readLine(file, lines.bytes(), lines.length());
      }
    } catch (IOException e) {
      if (!anyEvent) {
        throw e;
      }
      notes.add(file.getFileName() + " is cut off or damaged. What came before that was read.");
    }
  }

  private void readLine(Path file, byte[] line, int length) {
    String start = new String(line, 0, Math.min(length, TYPE_BYTES), ISO_8859_1);
    Matcher type = TYPE.matcher(start);
    if (type.lookingAt() && (anyEvent || type.group(1).matches(".*(Spark|spark).*"))) {
      anyEvent = true;
      recorder.accept(type.group(1), line, length);
    } else if (!start.isBlank() && anyEvent) {
      recorder.skip(new IOException("No event"));
    } else if (!start.isBlank()) {
      throw new AtlatlException(
          file
              + " is not a Spark event log: its first line is no Spark event. Run the job with"
              + " spark.eventLog.enabled=true, and name what it writes in spark.eventLog.dir.");
    }
  }
}
