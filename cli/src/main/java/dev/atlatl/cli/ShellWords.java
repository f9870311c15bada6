package dev.atlatl.cli;

/** For commands that are printed to be pasted. */
final class ShellWords {
  private ShellWords() {}

  static String quote(String word) {
    if (word.matches("[\\w./:=,+@%-]+")) {
      return word;
    }
    return word.contains("'") && !word.matches("(?s).*[\"$`\\\\!].*")
        ? '"' + word + '"'
        : "'" + word.replace("'", "'\\''") + "'";
  }
}
