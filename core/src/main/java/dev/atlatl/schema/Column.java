package dev.atlatl.schema;

import java.io.Serializable;

/** A named column, or a field of a struct. */
public record Column(String name, ColumnType type) implements Serializable {}
