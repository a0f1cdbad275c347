/** A change to a database: what is asked, and what came of it. */
@NullMarked
package dev.porthole.database.change;

import org.jspecify.annotations.NullMarked;
