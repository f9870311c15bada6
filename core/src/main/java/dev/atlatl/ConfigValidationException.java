package dev.atlatl;

/** An option is missing, out of range, or does not fit the data. Nothing was changed. */
public final class ConfigValidationException extends AtlatlException {
  private static final long serialVersionUID = 1;

  public ConfigValidationException(String message) {
    super(message);
  }
}
