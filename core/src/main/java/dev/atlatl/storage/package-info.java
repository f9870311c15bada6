/** Files on local disk or S3 behind one interface, and the options that reach them. */
package dev.atlatl.storage;
