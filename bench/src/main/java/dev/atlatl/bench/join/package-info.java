/** The nearest join beside Spark's own. */
package dev.atlatl.bench.join;
