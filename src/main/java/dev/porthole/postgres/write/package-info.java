/** Changes to a PostgreSQL database: running them, counting them and showing their first rows. */
@NullMarked
package dev.porthole.postgres.write;

import org.jspecify.annotations.NullMarked;
