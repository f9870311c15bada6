package dev.atlatl.snapshot;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import dev.atlatl.CorruptIndexException;
import dev.atlatl.UnsupportedFormatException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.zip.CRC32C;

/**
 * A record as a JSON object that begins with its format and version, and ends with the CRC32C of
 * all bytes before that checksum's digits.
 */
record JsonFile<T>(String format, Class<T> type) {
  static final int VERSION = 1;

  private static final int TAIL_BYTES = "00000000\"\n}\n".length();
  private static final ObjectMapper JSON =
      new ObjectMapper()
          .registerModule(new JavaTimeModule())
          .setPropertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
          .enable(SerializationFeature.ORDER_MAP_ENTRIES_BY_KEYS)
          .disable(SerializationFeature.WRITE_DATES_AS_TIMESTAMPS)
          .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);

  byte[] encode(T value) {
    ObjectNode root = JSON.createObjectNode().put("format", format).put("format_version", VERSION);
    root.setAll(JSON.<ObjectNode>valueToTree(value));
    root.put("crc32c", "00000000");
    try {
      byte[] json =
          JSON.writer(
                  new DefaultPrettyPrinter().withObjectIndenter(new DefaultIndenter("  ", "\n")))
              .writeValueAsBytes(root);
      byte[] bytes = Arrays.copyOf(json, json.length + 1);
      System.arraycopy(tail(bytes), 0, bytes, bytes.length - TAIL_BYTES, TAIL_BYTES);
      return bytes;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The name is for messages. */
  T decode(byte[] bytes, String name) {
    if (isIntact(bytes)) {
      try {
        JsonNode root = JSON.readTree(bytes);
        checkFormat(root, name);
        return JSON.treeToValue(root, type);
      } catch (IOException e) {
        throw damaged(name, e.toString());
      }
    }
    // Other tools and later versions need not end their files as we do.
    try {
      checkFormat(JSON.readTree(bytes), name);
    } catch (IOException notJson) {
      if (!new String(bytes, US_ASCII).contains(format)) {
        throw foreign(name);
      }
    }
    throw damaged(name, "its checksum does not match");
  }

  private void checkFormat(JsonNode root, String name) {
    if (!root.path("format").asText().equals(format)) {
      throw foreign(name);
    }
    int version = root.path("format_version").asInt();
    if (version > VERSION) {
      throw new UnsupportedFormatException(
          "%s has the newer format version %s, and this Atlatl reads version %s. Upgrade Atlatl."
              .formatted(name, version, VERSION));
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
