/** Shows a SQLite database as an access policy leaves it, whatever the SQL. */
@NullMarked
package dev.porthole.sqlite.policy;

import org.jspecify.annotations.NullMarked;
