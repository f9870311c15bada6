/**
 * The default backend: k-means cells of one-bit codes, scanned with SIMD, and reranked on the
 * stored vectors. docs/cells.md describes the method and the files.
 */
package dev.atlatl.cells;
