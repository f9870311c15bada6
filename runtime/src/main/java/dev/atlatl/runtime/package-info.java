/** The JVM side of the Python package. It is no API for Java programs. */
package dev.atlatl.runtime;
