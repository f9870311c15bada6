package dev.atlatl.cells;

import dev.atlatl.schema.Column;
import dev.atlatl.schema.IndexSchema;
import dev.atlatl.shard.Row;
import dev.atlatl.shard.ShardSpec;
import dev.atlatl.shard.ShardWriter;
import dev.atlatl.vector.Rotation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Streams rows to the shard's file, then clusters and encodes the vectors from there. */
final class CellsWriter implements ShardWriter {
  /** Fewer signs rank rows so poorly that the rerank costs more than the scan saves. */
  private static final int LEAST_CODE_BITS = 192;

  private final IndexSchema schema;
  private final long seed;
  private final Path folder;
  private final SectionWriter file;
  private final VectorWriter vectors;
  private final StoredIds.Writer ids;
  private final List<StoredColumn.Writer> columns = new ArrayList<>();
  private int rows;

  CellsWriter(ShardSpec spec, Path folder) throws IOException {
    this.schema = spec.schema();
    this.seed = spec.seed();
    this.folder = folder;
    file = new SectionWriter(folder.resolve(CellsBackend.CELLS_FILE));
    vectors = new VectorWriter(file, folder, schema.dim());
    ids = new StoredIds.Writer(folder, schema);
    for (Column column : schema.stored()) {
      columns.add(
          new StoredColumn.Writer(folder, CellsShard.columnSection(columns.size()), column.type()));
    }
  }

  @Override
  public void write(List<Row> batch) throws IOException {
    for (Row row : batch) {
      vectors.add(row.vector());
      ids.add(row.id(), rows);
      for (int column = 0; column < columns.size(); column++) {
        columns.get(column).add(row.stored().get(column));
      }
      rows = Math.incrementExact(rows);
    }
  }

  @Override
  public void finish() throws IOException {
    long vectorsStart = file.sectionStart();
    StoredVectors.Encoding encoding = vectors.finish();
    ids.moveTo(file);
    for (StoredColumn.Writer column : columns) {
      column.moveTo(file);
    }
    file.flush();
    try (MappedFile written = new MappedFile(folder.resolve(CellsBackend.CELLS_FILE))) {
      writeRegions(new StoredVectors(written, vectorsStart, encoding, schema));
    }
    file.finish();
  }

  private void writeRegions(StoredVectors stored) throws IOException {
    Rotation rotation = new Rotation(Math.max(LEAST_CODE_BITS, schema.dim()), seed);
    List<RegionEncoder> regions =
        new Clustering(stored, seed)
            .regions(rows).stream()
                .map(cells -> new RegionEncoder(stored, rotation, cells))
                .toList();
    float[] reaches = new float[regions.size()];
    for (int region = 0; region < reaches.length; region++) {
      reaches[region] = regions.get(region).reach();
    }
    Outline outline = new Outline(regions.stream().map(RegionEncoder::centre).toList(), reaches);
    for (int region = 0; region < reaches.length; region++) {
      regions.get(region).encode(outline.origin()).writeTo(file);
      file.endSection(CellsShard.regionSection(region));
    }
    Files.write(folder.resolve(CellsBackend.REGIONS_FILE), outline.toBytes());
  }

  @Override
  public void close() throws IOException {
    try (file;
        vectors;
        ids) {
      for (StoredColumn.Writer column : columns) {
        column.close();
      }
    }
  }
}
