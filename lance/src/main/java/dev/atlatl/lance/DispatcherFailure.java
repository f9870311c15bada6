package dev.atlatl.lance;

import java.lang.Thread.UncaughtExceptionHandler;

/**
 * When Lance's library loads, one of its threads looks for AsyncScanner in the system class loader.
 * If the jar came by {@code --jars}, that thread dies of an uncaught error, on which a Spark
 * executor exits. Only AsyncScanner needs the thread, and nothing here uses it.
 */
final class DispatcherFailure {
  private DispatcherFailure() {}

  /** Keeps that one error from the JVM's handler. Call it before the library loads. */
  static void ignore() {
    UncaughtExceptionHandler handler = Thread.getDefaultUncaughtExceptionHandler();
    if (handler != null) {
      Thread.setDefaultUncaughtExceptionHandler(
          (thread, failure) -> {
            if (!(failure instanceof NoClassDefFoundError
                && "org/lance/ipc/AsyncScanner".equals(failure.getMessage()))) {
              handler.uncaughtException(thread, failure);
            }
          });
    }
  }
}
