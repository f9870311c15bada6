package dev.atlatl.lance;

import org.apache.arrow.vector.types.pojo.ArrowType.ExtensionType;
import org.apache.arrow.vector.types.pojo.Field;

/** Lance's own types, which a field's metadata names. */
public final class Extensions {
  private Extensions() {}

  public static boolean hasAny(Field field) {
    return field.getMetadata().containsKey(ExtensionType.EXTENSION_METADATA_KEY_NAME);
  }

  public static boolean isBfloat16(Field field) {
    return is(field, "lance.bfloat16");
  }

  public static boolean isJson(Field field) {
    return is(field, "lance.json");
  }

  /** Lance 7 converts JSON only at the top level, and cannot read what it writes below. */
  static boolean nestsJson(Field field) {
    return field.getChildren().stream().anyMatch(part -> isJson(part) || nestsJson(part));
  }

  static boolean is(Field field, String name) {
    return name.equals(field.getMetadata().get(ExtensionType.EXTENSION_METADATA_KEY_NAME));
  }
}
