package dev.atlatl.cli.output;

import java.io.PrintWriter;
import java.util.Locale;
import me.tongfei.progressbar.DelegatingProgressBarConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;
import org.jspecify.annotations.Nullable;

/** Steps, one after another: a bar while one runs on a terminal, and a line when it is done. */
public final class Progress implements AutoCloseable {
  private static final int WIDTH = 78;
  private static final String CLEAR_LINE = "\r\033[K";

  private final PrintWriter err;
  private final boolean terminal;
  private @Nullable String step;
  private @Nullable ProgressBar bar;
  private long started;

  public Progress(PrintWriter err, boolean terminal) {
    this.err = err;
    this.terminal = terminal;
  }

  /** Starts a step of unknown length, and finishes the one before. */
  public void step(String name) {
    update(name, 0, 0);
  }

  /** Any thread may call this. A new name finishes the step before; a total of 0 is unknown. */
  public synchronized void update(String name, long done, long total) {
    if (!name.equals(step)) {
      finish();
      step = name;
      started = System.nanoTime();
      bar = terminal ? newBar(name) : null;
    }
    if (bar != null) {
      bar.maxHint(total > 0 ? total : -1).stepTo(done);
    }
  }

  /** A line for the user, above the bar. */
  public synchronized void note(String text) {
    err.println(bar == null ? text : CLEAR_LINE + text);
  }

  /** Reports the running step as done. */
  public synchronized void finish() {
    String done = step;
    close();
    if (done != null) {
      err.printf(Locale.ROOT, "%-40s %5.1f s%n", done, (System.nanoTime() - started) / 1e9);
    }
  }

  /** Takes the bar away. A step that was not finished is not reported. */
  @Override
  public synchronized void close() {
    step = null;
    if (bar != null) {
      bar.close();
      bar = null;
      err.append(CLEAR_LINE).flush();
    }
  }

  private ProgressBar newBar(String name) {
    return new ProgressBarBuilder()
        .setTaskName(name)
        .setStyle(ProgressBarStyle.ASCII)
        .setUpdateIntervalMillis(200)
        .continuousUpdate()
        .hideEta()
        .setConsumer(
            new DelegatingProgressBarConsumer(line -> err.append(CLEAR_LINE + line).flush(), WIDTH))
        .build();
  }
}
