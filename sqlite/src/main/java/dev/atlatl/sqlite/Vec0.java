package dev.atlatl.sqlite;

import dev.atlatl.AtlatlException;
import dev.atlatl.storage.ScratchFolder;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;
import org.sqlite.SQLiteConfig;
import org.sqlite.util.OSInfo;

/** The sqlite-vec extension, which the jar carries, and its encoding of vectors. */
final class Vec0 {
  private static final String LIBRARY = OSInfo.getOSName().equals("Mac") ? "vec0.dylib" : "vec0.so";

  private static @Nullable Path unpacked;

  private Vec0() {}

  static URL requireBundled() {
    String platform = OSInfo.getNativeLibFolderPathForCurrentOS();
    URL library = Vec0.class.getResource(platform + "/" + LIBRARY);
    if (library == null) {
      throw new AtlatlException(
          "This build of Atlatl has no sqlite-vec for "
              + platform
              + ". It exists for Linux (glibc) and macOS on x64 and arm64, and the build fetches it"
              + " with `python3 -m pip`. Install pip and run `mvn clean package`, or choose another"
              + " backend.");
    }
    return library;
  }

  /** Opens a database by a {@code file:} URI, with the extension loaded. */
  static Connection connect(String uri, SQLiteConfig config) throws IOException, SQLException {
    Path library = unpack();
    config.enableLoadExtension(true);
    Connection connection = config.createConnection("jdbc:sqlite:" + uri);
    try (PreparedStatement load = connection.prepareStatement("SELECT load_extension(?)")) {
      load.setString(1, library.toString());
      load.execute();
    } catch (SQLException e) {
      connection.close();
      throw e;
    }
    return connection;
  }

  static byte[] encode(float[] vector) {
    ByteBuffer bytes = ByteBuffer.allocate(vector.length * Float.BYTES);
    bytes.order(ByteOrder.LITTLE_ENDIAN).asFloatBuffer().put(vector);
    return bytes.array();
  }

  static float[] decode(byte[] bytes) {
    float[] vector = new float[bytes.length / Float.BYTES];
    ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).asFloatBuffer().get(vector);
    return vector;
  }

  /** Each connection loads the file anew, so it stays until the JVM ends. */
  private static synchronized Path unpack() throws IOException {
    // The system may clear out old temporary files under a long-running server.
    if (unpacked == null || Files.notExists(unpacked)) {
      try (InputStream library = requireBundled().openStream()) {
        ScratchFolder folder = ScratchFolder.in(Path.of(System.getProperty("java.io.tmpdir")));
        Runtime.getRuntime().addShutdownHook(new Thread(folder::close));
        Path file = folder.path().resolve(LIBRARY);
        Files.copy(library, file);
        unpacked = file;
      }
    }
    return unpacked;
  }
}
