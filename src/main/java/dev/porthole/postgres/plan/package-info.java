/** How PostgreSQL would run a query, and which indexes would help. */
@NullMarked
package dev.porthole.postgres.plan;

import org.jspecify.annotations.NullMarked;
