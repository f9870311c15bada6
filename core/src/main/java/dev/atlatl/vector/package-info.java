/** Arithmetic on vectors: the kernels, rotation, k-means and distances. */
package dev.atlatl.vector;
