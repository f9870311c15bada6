package dev.atlatl.cli.output;

/** How results are printed. */
public enum Format {
  /** For people. */
  TABLE,
  /** One JSON value. */
  JSON,
  /** One JSON object on each line. */
  JSONL
}
