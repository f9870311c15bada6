/**
 * Expressions in CEL: filters over an index's columns, and the rule of the cel strategy.
 *
 * <p>A filter becomes a tree of {@code Condition}s. Its comparisons are answered from sorted
 * dictionaries; only what is left goes to CEL's interpreter. No CEL class loads before an
 * expression is compiled.
 */
package dev.atlatl.filter;
