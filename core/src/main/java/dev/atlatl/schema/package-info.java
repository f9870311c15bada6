/** The columns of an index, their types, and their values as bytes. */
package dev.atlatl.schema;
