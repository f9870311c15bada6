package dev.atlatl.lance;

import dev.atlatl.AtlatlException;
import dev.atlatl.storage.Locations;
import dev.atlatl.storage.Storage;
import dev.atlatl.storage.StorageOptions;
import java.io.Serializable;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.lance.Dataset;
import org.lance.ReadOptions;

/** Where a table is, and how to reach it. Its text never shows the storage options. */
public record TableLocation(String uri, StorageOptions storage) implements Serializable {
  private static final long CACHE_BYTES = 256L << 20;

  /** Takes a path, a {@code file:} URI, or an {@code s3://} URI. */
  public static TableLocation of(String path, StorageOptions storage) {
    return new TableLocation(Locations.normalize(path), storage);
  }

  /** Whether each read is a request over the network. */
  public boolean isRemote() {
    return !Locations.isLocal(uri);
  }

  /** The newest version, or nothing if there is no table here. */
  public Optional<TableVersion> findLatest() {
    return find(null).map(this::pin);
  }

  public TableVersion latest() {
    return pin(openLatest());
  }

  public TableVersion version(long number) {
    return pin(find(number).orElseThrow(() -> missingVersion(number)));
  }

  public TableVersion tag(String name) {
    try (Dataset latest = openLatest()) {
      var tags = latest.tags().list();
      var tag =
          tags.stream()
              .filter(candidate -> candidate.getName().equals(name))
              .findFirst()
              .orElseThrow(
                  () ->
                      new AtlatlException(
                          "The Lance table %s has no tag \"%s\". Its tags are %s."
                              .formatted(uri, name, tags.stream().map(t -> t.getName()).toList())));
      if (tag.getBranch().isPresent()) {
        throw new AtlatlException(
            "The tag \"%s\" is on the branch \"%s\". Read %s/tree/%2$s with version %d instead."
                .formatted(name, tag.getBranch().get(), uri, tag.getVersion()));
      }
      return version(tag.getVersion());
    }
  }

  private TableVersion pin(Dataset dataset) {
    try (dataset) {
      return TableVersion.of(this, dataset);
    }
  }

  private Dataset openLatest() {
    return find(null)
        .orElseThrow(
            () -> new AtlatlException("There is no Lance table at " + uri + ". Check the path."));
  }

  AtlatlException missingVersion(long number) {
    return new AtlatlException(
        "Version %d of the Lance table %s does not exist: it was cleaned up, or never written. Load the table again. To keep a version from cleanup, give it a tag."
            .formatted(number, uri));
  }

  /** Opens a version, or the latest for null. */
  Optional<Dataset> find(@Nullable Long version) {
    ReadOptions.Builder options =
        new ReadOptions.Builder()
            .setStorageOptions(lanceOptions())
            .setMetadataCacheSizeBytes(CACHE_BYTES)
            .setIndexCacheSizeBytes(CACHE_BYTES);
    if (version != null) {
      options.setVersion(version);
    }
    try {
      return Optional.of(Memory.openDataset().uri(uri).readOptions(options.build()).build());
    } catch (Exception e) { // Lance throws IOException without declaring it.
      if (String.valueOf(e.getMessage()).matches("(?is).*(was not found|version not found).*")) {
        return Optional.empty();
      }
      throw new AtlatlException(
          "Cannot open the Lance table %s. Check the path and the storage options. %s"
              .formatted(uri, e.getMessage()),
          e);
    }
  }

  Storage openStorage() {
    return Storage.open(uri, storage);
  }

  Map<String, String> lanceOptions() {
    return storage.forLance(uri);
  }

  @Override
  public String toString() {
    return uri;
  }
}
