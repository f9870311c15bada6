/**
 * Immutable snapshots and the one pointer that names the current one. A build starts at {@code
 * BuildRun}, a reader at {@code SnapshotStore} and {@code ShardFiles}.
 */
package dev.atlatl.snapshot;
