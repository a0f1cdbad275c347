/** The health of a SQLite file. */
@NullMarked
package dev.porthole.sqlite.health;

import org.jspecify.annotations.NullMarked;
