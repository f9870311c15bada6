package dev.atlatl.snapshot;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.lang.reflect.Array;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Records as JSON objects with snake_case names. Jackson's {@code ObjectMapper} does the same, but
 * starting it would be most of the time that a new JVM takes to open an index.
 */
final class RecordJson {
  private RecordJson() {}

  static void writeFields(Record record, JsonGenerator json)
      throws IOException, ReflectiveOperationException {
    for (RecordComponent component : record.getClass().getRecordComponents()) {
      json.writeFieldName(nameOf(component));
      write(component.getAccessor().invoke(record), json);
    }
  }

  /**
   * Reads the value at the parser's token. Unknown fields are skipped, and absent ones are null.
   */
  static @Nullable Object read(Type type, JsonParser json)
      throws IOException, ReflectiveOperationException {
    if (json.currentToken() == JsonToken.VALUE_NULL) {
      return null;
    } else if (type instanceof ParameterizedType generic) {
      Type[] arguments = generic.getActualTypeArguments();
      return arguments.length == 1 ? readList(arguments[0], json) : readMap(arguments[1], json);
    }
    Class<?> plain = (Class<?>) type;
    if (plain.isRecord()) {
      return readRecord(plain, json);
    } else if (plain == String.class) {
      return json.getText();
    } else if (plain == int.class) {
      return json.getIntValue();
    } else if (plain == long.class) {
      return json.getLongValue();
    } else if (plain == double.class || plain == Double.class) {
      return json.getDoubleValue();
    } else if (plain == boolean.class) {
      return json.getBooleanValue();
    } else if (plain == Instant.class) {
      return Instant.parse(json.getText());
    }
    for (Object constant : plain.getEnumConstants()) {
      if (constant.toString().equals(json.getText())) {
        return constant;
      }
    }
    throw new JsonParseException(json, "Unknown value " + json.getText());
  }

  private static void write(@Nullable Object value, JsonGenerator json)
      throws IOException, ReflectiveOperationException {
    if (value instanceof Record record) {
      json.writeStartObject();
      writeFields(record, json);
      json.writeEndObject();
    } else if (value instanceof Map<?, ?> map) {
      json.writeStartObject();
      for (Map.Entry<?, ?> entry : new TreeMap<>(map).entrySet()) {
        json.writeFieldName((String) entry.getKey());
        write(entry.getValue(), json);
      }
      json.writeEndObject();
    } else if (value instanceof List<?> list) {
      json.writeStartArray();
      for (Object element : list) {
        write(element, json);
      }
      json.writeEndArray();
    } else {
      json.writeObject(
          value instanceof Instant || value instanceof Enum ? value.toString() : value);
    }
  }

  private static Object readRecord(Class<?> type, JsonParser json)
      throws IOException, ReflectiveOperationException {
    expect(JsonToken.START_OBJECT, json);
    RecordComponent[] components = type.getRecordComponents();
    Class<?>[] types = new Class<?>[components.length];
    @Nullable Object[] values = new Object[components.length];
    List<String> names = new ArrayList<>();
    for (int i = 0; i < components.length; i++) {
      names.add(nameOf(components[i]));
      types[i] = components[i].getType();
      values[i] = types[i].isPrimitive() ? Array.get(Array.newInstance(types[i], 1), 0) : null;
    }
    while (json.nextValue() != JsonToken.END_OBJECT) {
      int position = names.indexOf(json.currentName());
      if (position < 0) {
        json.skipChildren();
      } else {
        values[position] = read(components[position].getGenericType(), json);
      }
    }
    return type.getDeclaredConstructor(types).newInstance(values);
  }

  private static Object readList(Type element, JsonParser json)
      throws IOException, ReflectiveOperationException {
    expect(JsonToken.START_ARRAY, json);
    List<@Nullable Object> list = new ArrayList<>();
    while (json.nextToken() != JsonToken.END_ARRAY) {
      list.add(read(element, json));
    }
    return Collections.unmodifiableList(list);
  }

  private static Object readMap(Type value, JsonParser json)
      throws IOException, ReflectiveOperationException {
    expect(JsonToken.START_OBJECT, json);
    Map<String, @Nullable Object> map = new LinkedHashMap<>();
    while (json.nextValue() != JsonToken.END_OBJECT) {
      map.put(json.currentName(), read(value, json));
    }
    return Collections.unmodifiableMap(map);
  }

  private static void expect(JsonToken token, JsonParser json) throws JsonParseException {
    if (json.currentToken() != token) {
      throw new JsonParseException(json, "Expected " + token);
    }
  }

  private static String nameOf(RecordComponent component) {
    StringBuilder name = new StringBuilder();
    for (int i = 0; i < component.getName().length(); i++) {
      char letter = component.getName().charAt(i);
      name.append(Character.isUpperCase(letter) ? "_" : "").append(Character.toLowerCase(letter));
    }
    return name.toString();
  }
}
