/** The health of a PostgreSQL database, from its catalogs and statistics. */
@NullMarked
package dev.porthole.postgres.health;

import org.jspecify.annotations.NullMarked;
