package dev.atlatl.snapshot;

/** For commands that are printed to be pasted. */
public final class ShellWords {
  private ShellWords() {}

  public static String quote(String word) {
    if (word.matches("[\\w./:=,+@%-]+")) {
      return word;
    }
    return word.contains("'") && !word.matches("(?s).*[\"$`\\\\!].*")
        ? '"' + word + '"'
        : "'" + word.replace("'", "'\\''") + "'";
  }
}
