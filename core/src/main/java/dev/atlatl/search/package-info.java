/** Turns a user's query into a backend's request, on one snapshot from start to end. */
package dev.atlatl.search;
