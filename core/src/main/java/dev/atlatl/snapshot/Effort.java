package dev.atlatl.snapshot;

import java.io.Serializable;

/**
 * How hard a backend searches, in units of its own.
 *
 * @param breadth how far from the query it looks for candidates
 * @param depth how many of them it scores exactly
 */
public record Effort(double breadth, double depth) implements Serializable {}
