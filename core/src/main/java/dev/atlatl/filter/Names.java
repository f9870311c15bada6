package dev.atlatl.filter;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HexFormat;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Column names that CEL cannot parse, such as those in backticks, as identifiers and back. */
final class Names {
  /** Ordinary names for a column, which CEL takes for types. */
  private static final String TYPE_NAMES =
      "type|int|uint|double|bool|string|bytes|list|map|dyn|null_type";

  private static final Pattern MAY_NEED_ENCODING = Pattern.compile("`|" + TYPE_NAMES);
  private static final Pattern PLAIN =
      Pattern.compile("(?!(?:" + TYPE_NAMES + "|true|false|null|in)$|_x_)[A-Za-z_]\\w*");
  private static final Pattern ENCODED = Pattern.compile("\\b_x_((?:[0-9a-f]{2})++)\\b");

  /** Skips comments, strings and fields. Group 1 is a name in backticks, 2 a type's name. */
  private static final Pattern TOKEN =
      Pattern.compile(
          String.join(
              "|",
              "//[^\\n]*+",
              "\\b[bB]?[rR](?:'''.*?'''|\"\"\".*?\"\"\"|'[^']*+'|\"[^\"]*+\")",
              "'''(?:\\\\.|(?!''').)*+(?:''')?",
              "\"\"\"(?:\\\\.|(?!\"\"\").)*+(?:\"\"\")?",
              "'(?:\\\\.|[^'\\\\])*+'?",
              "\"(?:\\\\.|[^\"\\\\])*+\"?",
              "\\.\\s*+(?:\\w++|`[^`]*+`)",
              "`((?:[^`]|``)++)`",
              "\\b(" + TYPE_NAMES + ")\\b(?!\\s*+\\()"),
          Pattern.DOTALL);

  private Names() {}

  /** The expression with an identifier in place of each such name. */
  static String encode(String cel) {
    return MAY_NEED_ENCODING.matcher(cel).find()
        ? TOKEN.matcher(cel).replaceAll(Names::encodeToken)
        : cel;
  }

  private static String encodeToken(MatchResult token) {
    if (token.group(1) != null) {
      return identifier(token.group(1).replace("``", "`"));
    }
    return token.group(2) != null
        ? identifier(token.group(2))
        : Matcher.quoteReplacement(token.group());
  }

  private static String identifier(String column) {
    return PLAIN.matcher(column).matches()
        ? column
        : "_x_" + HexFormat.of().formatHex(column.getBytes(UTF_8));
  }

  static String column(String identifier) {
    Matcher encoded = ENCODED.matcher(identifier);
    return encoded.matches()
        ? new String(HexFormat.of().parseHex(encoded.group(1)), UTF_8)
        : identifier;
  }
}
