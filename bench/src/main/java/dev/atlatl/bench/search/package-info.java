/** The Java side of the search and build benchmarks. Each result is one line of JSON. */
package dev.atlatl.bench.search;
