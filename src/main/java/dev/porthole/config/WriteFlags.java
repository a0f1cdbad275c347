package dev.porthole.config;

import org.jspecify.annotations.Nullable;

/**
 * The two write switches, which are merged together because one implies the other.
 *
 * @param rowChanges {@code --allow-writes} itself, without what schema changes imply
 */
record WriteFlags(boolean rowChanges, boolean schemaChanges) {
  static final WriteFlags NONE = new WriteFlags(false, false);

  /** Applies a source of higher priority. Null is a switch that it does not mention. */
  WriteFlags overriddenBy(@Nullable Boolean allowWrites, @Nullable Boolean allowSchemaChanges) {
    // Writes off means none of any kind, even if the same source allows schema changes.
    if (Boolean.FALSE.equals(allowWrites)) {
      return NONE;
    }
    return new WriteFlags(
        rowChanges || allowWrites != null,
        allowSchemaChanges == null ? schemaChanges : allowSchemaChanges);
  }

  boolean writes() {
    return rowChanges || schemaChanges;
  }
}
