/**
 * Reaching a PostgreSQL server: addresses, connections and values. The only package that imports
 * the driver.
 */
@NullMarked
package dev.porthole.postgres.wire;

import org.jspecify.annotations.NullMarked;
