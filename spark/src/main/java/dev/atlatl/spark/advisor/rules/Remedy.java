package dev.atlatl.spark.advisor.rules;

/** What to do, in words and as code. */
record Remedy(String text, String fix) {}
