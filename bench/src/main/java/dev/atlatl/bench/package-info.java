/** What the benchmarks have in common. */
package dev.atlatl.bench;
