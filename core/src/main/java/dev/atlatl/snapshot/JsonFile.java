package dev.atlatl.snapshot;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import dev.atlatl.CorruptIndexException;
import dev.atlatl.UnsupportedFormatException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Optional;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * A record as a JSON object that begins with its format and version, and ends with the CRC32C of
 * all bytes before that checksum's digits.
 */
record JsonFile<T extends Record>(String format, Class<T> type) {
  static final int VERSION = 1;

  private static final int TAIL_BYTES = "00000000\"\n}\n".length();
  private static final JsonFactory JSON = new JsonFactory();

  record Header(@Nullable String format, int formatVersion) {}

  byte[] encode(T value) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    try (JsonGenerator json = JSON.createGenerator(out)) {
      json.setPrettyPrinter(
          new DefaultPrettyPrinter().withObjectIndenter(new DefaultIndenter("  ", "\n")));
      json.writeStartObject();
      RecordJson.writeFields(new Header(format, VERSION), json);
      RecordJson.writeFields(value, json);
      json.writeStringField("crc32c", "00000000");
      json.writeEndObject();
      json.writeRaw('\n');
    } catch (IOException | ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
    byte[] bytes = out.toByteArray();
    System.arraycopy(tail(bytes), 0, bytes, bytes.length - TAIL_BYTES, TAIL_BYTES);
    return bytes;
  }

  /** The name is for messages. */
  T decode(byte[] bytes, String name) {
    // The header comes first: other tools and later versions need not end their files as we do.
    Header header = parse(bytes, Header.class).orElse(null);
    if (header == null
        ? !new String(bytes, US_ASCII).contains(format)
        : !format.equals(header.format)) {
      throw foreign(name);
    }
    if (header != null && header.formatVersion > VERSION) {
      throw new UnsupportedFormatException(
          "%s has the newer format version %s, and this Atlatl reads version %s. Upgrade Atlatl."
              .formatted(name, header.formatVersion, VERSION));
    }
    if (!isIntact(bytes)) {
      throw damaged(name, "its checksum does not match");
    }
    return parse(bytes, type).orElseThrow(() -> damaged(name, "its fields cannot be read"));
  }

  private static <R> Optional<R> parse(byte[] bytes, Class<R> type) {
    try (JsonParser json = JSON.createParser(bytes)) {
      json.nextToken();
      return Optional.ofNullable(type.cast(RecordJson.read(type, json)));
    } catch (IOException | ReflectiveOperationException malformed) {
      return Optional.empty();
    }
  }

  private static boolean isIntact(byte[] bytes) {
    return bytes.length > TAIL_BYTES
        && Arrays.equals(
            bytes, bytes.length - TAIL_BYTES, bytes.length, tail(bytes), 0, TAIL_BYTES);
  }

  private static byte[] tail(byte[] bytes) {
    CRC32C crc = new CRC32C();
    crc.update(bytes, 0, bytes.length - TAIL_BYTES);
    return (HexFormat.of().toHexDigits((int) crc.getValue()) + "\"\n}\n").getBytes(US_ASCII);
  }

  private static UnsupportedFormatException foreign(String name) {
    return new UnsupportedFormatException(
        name
            + " is not in Atlatl's format: another tool wrote it, or it is damaged. It was left as"
            + " it is. Use another location, or restore the file.");
  }

  private static CorruptIndexException damaged(String name, String reason) {
    return new CorruptIndexException(
        name + " is damaged: " + reason + ". Restore it from a copy, or build the index again.");
  }
}
