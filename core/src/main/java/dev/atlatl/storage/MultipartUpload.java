package dev.atlatl.storage;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.http.ContentStreamProvider;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.CompletedPart;

/** Sends one large file to S3 in parts, several at a time, streamed from disk. */
record MultipartUpload(S3Client client, String bucket, String key) {
  static final long PART_BYTES = 32 << 20;
  private static final long MAX_PARTS = 10_000;

  void send(Path file) throws IOException {
    long size = Files.size(file);
    long partBytes = Math.max(PART_BYTES, size / MAX_PARTS + 1);
    List<Integer> numbers =
        IntStream.rangeClosed(1, (int) ((size + partBytes - 1) / partBytes)).boxed().toList();
    String id = client.createMultipartUpload(create -> create.bucket(bucket).key(key)).uploadId();
    try {
      List<CompletedPart> parts =
          Parallel.map(
              numbers,
              number -> {
                long start = (number - 1) * partBytes;
                return sendPart(
                    id, number, new Part(file, start), Math.min(partBytes, size - start));
              });
      client.completeMultipartUpload(
          complete ->
              complete
                  .bucket(bucket)
                  .key(key)
                  .uploadId(id)
                  .multipartUpload(all -> all.parts(parts)));
    } catch (RuntimeException e) {
      try {
        client.abortMultipartUpload(abort -> abort.bucket(bucket).key(key).uploadId(id));
      } catch (SdkException alsoFailed) {
        e.addSuppressed(alsoFailed);
      }
      throw e;
    }
  }

  private CompletedPart sendPart(String id, int number, Part part, long bytes) {
    try (part) {
      String tag =
          client
              .uploadPart(
                  upload -> upload.bucket(bucket).key(key).uploadId(id).partNumber(number),
                  RequestBody.fromContentProvider(part, bytes, "application/octet-stream"))
              .eTag();
      return CompletedPart.builder().partNumber(number).eTag(tag).build();
    }
  }

  /** The file from an offset on, opened anew for each retry. The SDK stops at the part's length. */
  private static final class Part implements ContentStreamProvider, AutoCloseable {
    private final Path file;
    private final long start;
    private @Nullable FileChannel channel;

    Part(Path file, long start) {
      this.file = file;
      this.start = start;
    }

    @Override
    public InputStream newStream() {
      close();
      try {
        channel = FileChannel.open(file);
        return Channels.newInputStream(channel.position(start));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    @Override
    public void close() {
      try {
        if (channel != null) {
          channel.close();
        }
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
