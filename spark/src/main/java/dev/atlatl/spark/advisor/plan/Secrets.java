package dev.atlatl.spark.advisor.plan;

import java.util.regex.Pattern;

/** Takes credentials out of text that came from a job, before it reaches a report. */
public final class Secrets {
  private static final String HIDDEN = "***";
  private static final String QUOTED = "'(?:[^'\\\\]++|\\\\.|'')*+'?|\"(?:[^\"\\\\]++|\\\\.)*+\"?";
  private static final String NAME =
      "(?:secret|password|passwd|passphrase|pwd|token|credential|signature|authorization|[._-]sas"
          + "|(?:access|account|api|private|encryption|license)[._-]?key)[\\w.-]{0,200}+['\"`]?";

  private static final Pattern SETTING =
      Pattern.compile(
          "(?i)("
              + NAME
              + "(?:\\s*+(?:=>|[=:])\\s*+|\\s++(?=['\"])|(?<=['\"]),\\s*+(?=['\"])))(?:"
              + QUOTED
              + "|(?:(?:Bearer|Basic) )?[^\\s,;&)\\]]++)");

  /** Any option can hold a secret under any name, so these clauses lose all of their content. */
  private static final Pattern OPTIONS =
      Pattern.compile(
          "(?is)\\b((?:OPTIONS|\\w{0,5}PROPERTIES|CREDENTIALS?|WITH|aes_(?:en|de)crypt|try_aes_decrypt)"
              + "\\s*+\\()(?:"
              + QUOTED
              + "|[^)'\"(]++|\\([^()]*+\\))*+(?:\\(.*)?");

  private static final Pattern USER_IN_URL =
      Pattern.compile("(://)(?:[^\\s:/@]*+:[^\\s@]{0,500}+|(?<=https?://)[^\\s/@]++)@");
  private static final Pattern QUERY_IN_URL =
      Pattern.compile("(://[^\\s?'\"]{0,2000}+\\?)[^\\s'\"\\])]++");
  private static final Pattern ORACLE_LOGIN =
      Pattern.compile("(?i)(jdbc:oracle:\\w++:)[^\\s@]++(?=@)");

  private Secrets() {}

  public static String hide(String text) {
    String safe = OPTIONS.matcher(text).replaceAll("$1" + HIDDEN);
    safe = USER_IN_URL.matcher(safe).replaceAll("$1" + HIDDEN + "@");
    safe = QUERY_IN_URL.matcher(safe).replaceAll("$1" + HIDDEN);
    safe = ORACLE_LOGIN.matcher(safe).replaceAll("$1" + HIDDEN);
    return SETTING.matcher(safe).replaceAll("$1" + HIDDEN);
  }
}
