package dev.atlatl.storage;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.atlatl.StorageException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.stream.LongStream;
import software.amazon.awssdk.core.exception.RetryableException;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.S3Exception;

/** Fetches one file from S3 in parts, several at a time, since S3 limits each connection. */
record RangedDownload(S3Client client, String bucket, String key, Path file) {
  static final long PART_BYTES = 8 << 20;
  private static final int BUFFER_BYTES = 128 << 10;
  private static final int RANGE_NOT_SATISFIABLE = 416;

  void run() {
    long size = fetchFirstPart();
    Parallel.forEach(
        LongStream.iterate(PART_BYTES, start -> start < size, start -> start + PART_BYTES)
            .boxed()
            .toList(),
        this::fetch);
  }

  private long fetchFirstPart() {
    try {
      return fetch(0);
    } catch (S3Exception e) {
      if (e.statusCode() != RANGE_NOT_SATISFIABLE) {
        throw e;
      }
      write(InputStream.nullInputStream(), 0); // an empty file has no first byte
      return 0;
    }
  }

  /** Returns the size of the whole file, or 0 if the store sent all of it. */
  private long fetch(long start) {
    String range = "bytes=" + start + "-" + (start + PART_BYTES - 1);
    return client.getObject(
        get -> get.bucket(bucket).key(key).range(range),
        (response, body) -> {
          write(body, start);
          String sent = response.contentRange();
          return sent == null ? 0 : Long.parseLong(sent.substring(sent.indexOf('/') + 1));
        });
  }

  private void write(InputStream body, long start) {
    byte[] buffer = new byte[BUFFER_BYTES];
    try (FileChannel channel = FileChannel.open(file, CREATE, WRITE)) {
      OutputStream out = Channels.newOutputStream(channel.position(start));
      for (int count = fill(buffer, body); count > 0; count = fill(buffer, body)) {
        out.write(buffer, 0, count);
      }
    } catch (IOException e) {
      throw new StorageException(
          "Cannot copy s3://%s/%s to %s: %s. Make room there, or name another folder in the storage option cache_dir."
              .formatted(bucket, key, file, e),
          e);
    }
  }

  /** The network's faults are worth another try, and the disk's are not. */
  private static int fill(byte[] buffer, InputStream body) {
    try {
      return body.readNBytes(buffer, 0, buffer.length);
    } catch (IOException e) {
      throw RetryableException.create(e.toString(), e);
    }
  }
}
