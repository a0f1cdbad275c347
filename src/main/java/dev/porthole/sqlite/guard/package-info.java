/** A SQLite connection under limits and rules, and the reading of rows through it. */
@NullMarked
package dev.porthole.sqlite.guard;

import org.jspecify.annotations.NullMarked;
