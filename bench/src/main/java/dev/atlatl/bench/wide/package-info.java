/** The Java side of bench/wide.py. Each result is one line, with tabs between its values. */
package dev.atlatl.bench.wide;
