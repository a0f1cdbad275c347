/** Changes to a SQLite database: guarded, previewed and undone. */
@NullMarked
package dev.porthole.sqlite.write;

import org.jspecify.annotations.NullMarked;
