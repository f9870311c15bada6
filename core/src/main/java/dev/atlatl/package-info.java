/** What a program needs to search an index: start at {@code IndexReader}. */
package dev.atlatl;
