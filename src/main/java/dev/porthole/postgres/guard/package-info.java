/** What keeps a call to PostgreSQL harmless and on time, and what its errors mean. */
@NullMarked
package dev.porthole.postgres.guard;

import org.jspecify.annotations.NullMarked;
