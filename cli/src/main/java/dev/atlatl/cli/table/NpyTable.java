package dev.atlatl.cli.table;

import dev.atlatl.ConfigValidationException;
import dev.atlatl.vector.Npy;
import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeArrayData;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/** NumPy files as a table of row numbers and vectors. The numbers run on from file to file. */
public final class NpyTable {
  public static final String ID = "id";
  public static final String VECTOR = "vector";

  private static final int SLICE_BYTES = 32 << 20;

  private NpyTable() {}

  /** The rows that one task reads. */
  private record Slice(TableFile file, Npy header, long firstRow, int rows, long firstId)
      implements Serializable {}

  static Dataset<Row> read(SparkSession spark, List<TableFile> files, Consumer<String> notes)
      throws IOException {
    if (files.size() > 1) {
      notes.accept(
          "The ids run through %d files in alphabetical order, which begins %s."
              .formatted(
                  files.size(),
                  files.stream().limit(3).map(file -> file.path().getName()).toList()));
    }
    List<Slice> slices = new ArrayList<>();
    long id = 0;
    for (TableFile file : files) {
      Npy header = header(file);
      long step = Math.max(1, SLICE_BYTES / Math.max(1, (long) header.dim() * header.valueBytes()));
      for (long row = 0; row < header.rows(); row += step) {
        slices.add(
            new Slice(file, header, row, (int) Math.min(step, header.rows() - row), id + row));
      }
      id += header.rows();
    }
    JavaRDD<InternalRow> rows =
        JavaSparkContext.fromSparkContext(spark.sparkContext())
            .parallelize(slices, Math.max(1, slices.size()))
            .flatMap(NpyTable::rows);
    StructType schema =
        new StructType()
            .add(ID, DataTypes.LongType, false)
            .add(VECTOR, DataTypes.createArrayType(DataTypes.FloatType, false), false);
    // Internal rows, since the public kind would box every number.
    return ((org.apache.spark.sql.classic.SparkSession) spark)
        .internalCreateDataFrame(rows.rdd(), schema, false);
  }

  private static Npy header(TableFile file) throws IOException {
    try (InputStream in = file.openRaw()) {
      Npy header = Npy.header(in, file.toString());
      if ((double) header.rows() * header.dim() * header.valueBytes()
          > file.bytes() - header.dataOffset()) {
        throw new ConfigValidationException(
            file + " is shorter than its header says. Copy it again.");
      }
      return header;
    }
  }

  private static Iterator<InternalRow> rows(Slice slice) throws IOException {
    Npy header = slice.header;
    int dim = header.dim();
    int runs = header.columnMajor() ? dim : 1;
    int runBytes = slice.rows * (dim / runs) * header.valueBytes();
    byte[] bytes = new byte[runs * runBytes];
    try (FSDataInputStream in = slice.file.openRaw()) {
      for (int run = 0; run < runs; run++) {
        long first =
            header.columnMajor() ? run * header.rows() + slice.firstRow : slice.firstRow * dim;
        in.readFully(
            header.dataOffset() + first * header.valueBytes(), bytes, run * runBytes, runBytes);
      }
    }
    float[] values = new float[slice.rows * dim];
    header.decode(ByteBuffer.wrap(bytes), values);
    int rowStep = header.columnMajor() ? 1 : dim;
    int columnStep = header.columnMajor() ? slice.rows : 1;
    float[] vector = new float[dim];
    return IntStream.range(0, slice.rows)
        .<InternalRow>mapToObj(
            row -> {
              for (int i = 0; i < dim; i++) {
                vector[i] = values[row * rowStep + i * columnStep];
              }
              return new GenericInternalRow(
                  new Object[] {slice.firstId + row, UnsafeArrayData.fromPrimitiveArray(vector)});
            })
        .iterator();
  }
}
