package dev.atlatl.snapshot;

import static dev.atlatl.snapshot.Builds.publish;
import static dev.atlatl.snapshot.Builds.readCurrent;
import static org.assertj.core.api.Assertions.assertThat;

import dev.atlatl.storage.StorageOptions;
import dev.atlatl.testing.Minio;
import dev.atlatl.testing.S3Proxy;
import dev.atlatl.testing.S3Proxy.Reply;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class S3PublishingTest extends PublishingContract {
  @Override
  String newLocation() {
    return Minio.shared().newLocation();
  }

  @Override
  StorageOptions options() {
    return Minio.shared().options();
  }

  /** The SDK retries the PUT, and is refused because of its own first try. */
  @ParameterizedTest
  @EnumSource(names = {"LOST", "SERVER_ERROR"})
  void aWinnerWithoutAReplyFindsOutThoughAnotherHasPublishedSince(Reply reply) throws IOException {
    AtomicReference<String> successor = new AtomicReference<>();
    try (S3Proxy proxy =
            new S3Proxy(
                request -> {
                  if (successor.get() != null || !request.matches("PUT .*/_CURRENT .*")) {
                    return Reply.INTACT;
                  }
                  successor.set(publish(store));
                  return reply;
                });
        SnapshotStore unlucky = SnapshotStore.open(store.location(), proxy.options())) {
      String won = publish(unlucky);

      assertThat(readCurrent(store)).isEqualTo(successor.get());
      admin.rollback();
      assertThat(readCurrent(store)).isEqualTo(won);
    }
  }
}
