package dev.atlatl.shard;

import dev.atlatl.schema.IndexSchema;
import java.io.Serializable;
import java.util.Map;

/**
 * What all shards of a snapshot share.
 *
 * @param options the user's index options, for the backend
 */
public record ShardSpec(IndexSchema schema, Map<String, String> options, long seed)
    implements Serializable {}
