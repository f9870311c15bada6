package dev.atlatl.storage;

import dev.atlatl.StorageException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.ResponseBytes;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;
import software.amazon.awssdk.services.s3.model.NoSuchBucketException;
import software.amazon.awssdk.services.s3.model.NoSuchKeyException;
import software.amazon.awssdk.services.s3.model.ObjectIdentifier;
import software.amazon.awssdk.services.s3.model.PutObjectRequest;
import software.amazon.awssdk.services.s3.model.S3Error;
import software.amazon.awssdk.services.s3.model.S3Exception;

/** A prefix in a bucket of S3, or of any store that has its conditional PUT. */
final class S3Storage implements Storage {
  private static final int KEYS_PER_DELETE = 1000;
  private static final int FORBIDDEN = 403;
  private static final int CONFLICT = 409;
  private static final int PRECONDITION_FAILED = 412;

  private final S3Client client;
  private final String root;
  private final String bucket;
  private final String prefix;

  private S3Storage(String root, StorageOptions options) {
    this.client = S3Clients.create(options);
    this.root = root;
    this.bucket = Locations.bucket(root);
    this.prefix = (root + "/").substring(("s3://" + bucket + "/").length());
  }

  /** Returns the interface, so that verifying the caller loads neither this class nor the SDK. */
  static Storage open(String root, StorageOptions options) {
    return new S3Storage(root, options);
  }

  @Override
  public Optional<Path> localPath(String path) {
    return Optional.empty();
  }

  @Override
  public Optional<Content> read(String path) {
    try {
      ResponseBytes<GetObjectResponse> object =
          client.getObjectAsBytes(get -> get.bucket(bucket).key(prefix + path));
      return Optional.of(new Content(object.asByteArrayUnsafe(), object.response().eTag()));
    } catch (NoSuchKeyException e) {
      return Optional.empty();
    } catch (SdkException e) {
      throw failure("read", path, e);
    }
  }

  @Override
  public byte[] read(String path, long from, int length) {
    String range = "bytes=" + from + "-" + (from + length - 1);
    try {
      byte[] bytes =
          client
              .getObjectAsBytes(get -> get.bucket(bucket).key(prefix + path).range(range))
              .asByteArrayUnsafe();
      if (bytes.length != length) {
        throw new StorageException(
            "Cannot read %s of %s/%s: it is shorter.".formatted(range, root, path), null);
      }
      return bytes;
    } catch (SdkException e) {
      throw failure("read", path, e);
    }
  }

  @Override
  public void write(String path, byte[] bytes) {
    try {
      client.putObject(put(path).build(), RequestBody.fromBytes(bytes));
    } catch (SdkException e) {
      throw failure("write", path, e);
    }
  }

  @Override
  public boolean swap(String path, @Nullable Content expected, byte[] bytes) {
    PutObjectRequest.Builder put =
        expected == null ? put(path).ifNoneMatch("*") : put(path).ifMatch(expected.tag());
    // MinIO drops the connection after refusing a PUT, which would fail its next user.
    put.overrideConfiguration(request -> request.putHeader("Connection", "close"));
    try {
      client.putObject(put.build(), RequestBody.fromBytes(bytes));
      return true;
    } catch (NoSuchKeyException e) {
      return false;
    } catch (SdkException e) {
      if (status(e) == PRECONDITION_FAILED || status(e) == CONFLICT) {
        return false;
      }
      throw failure("write", path, e);
    }
  }

  @Override
  public void upload(Path file, String path) {
    try {
      if (Files.size(file) > MultipartUpload.PART_BYTES) {
        new MultipartUpload(client, bucket, prefix + path).send(file);
      } else {
        client.putObject(put(path).build(), file);
      }
    } catch (IOException e) {
      throw Folders.failure("read", file, e);
    } catch (UncheckedIOException | SdkException e) {
      throw failure("write", path, e);
    }
  }

  @Override
  public boolean download(String path, Path file) {
    try {
      new RangedDownload(client, bucket, prefix + path, file).run();
      return true;
    } catch (NoSuchKeyException e) {
      return false;
    } catch (SdkException e) {
      for (Throwable cause = e; cause != null; cause = cause.getCause()) {
        if (cause instanceof StorageException ofTheLocalDisk) {
          throw ofTheLocalDisk;
        }
      }
      throw failure("download", path, e);
    }
  }

  @Override
  public List<Listed> list(String folder) {
    try {
      return client
          .listObjectsV2Paginator(list -> list.bucket(bucket).prefix(prefix + folder + "/"))
          .contents()
          .stream()
          .map(
              object ->
                  new Listed(
                      object.key().substring(prefix.length()),
                      object.size(),
                      object.lastModified()))
          .toList();
    } catch (SdkException e) {
      throw failure("list", folder, e);
    }
  }

  @Override
  public void delete(List<String> paths) {
    for (int start = 0; start < paths.size(); start += KEYS_PER_DELETE) {
      deleteBatch(paths.subList(start, Math.min(paths.size(), start + KEYS_PER_DELETE)));
    }
  }

  @Override
  public void close() {
    client.close();
  }

  private void deleteBatch(List<String> paths) {
    List<ObjectIdentifier> keys =
        paths.stream().map(path -> ObjectIdentifier.builder().key(prefix + path).build()).toList();
    List<S3Error> errors;
    try {
      errors =
          client
              .deleteObjects(
                  request -> request.bucket(bucket).delete(all -> all.objects(keys).quiet(true)))
              .errors();
    } catch (SdkException e) {
      throw failure("delete", paths.get(0), e);
    }
    if (!errors.isEmpty()) {
      S3Error first = errors.get(0);
      throw new StorageException(
          "Cannot delete s3://" + bucket + "/" + first.key() + ": " + first.message(), null);
    }
  }

  private PutObjectRequest.Builder put(String path) {
    return PutObjectRequest.builder().bucket(bucket).key(prefix + path);
  }

  private static int status(RuntimeException e) {
    return e instanceof S3Exception refusal ? refusal.statusCode() : 0;
  }

  private StorageException failure(String verb, String path, RuntimeException cause) {
    String remedy = "Check the storage options (endpoint, region, keys) and the network.";
    if (cause instanceof NoSuchBucketException) {
      remedy = "Create the bucket, or correct its name.";
    } else if (status(cause) == FORBIDDEN) {
      remedy = "Check the keys, and that they may list the bucket and " + verb + " this prefix.";
    }
    return new StorageException(
        "Cannot %s %s/%s: %s. %s".formatted(verb, root, path, cause.getMessage(), remedy), cause);
  }
}
