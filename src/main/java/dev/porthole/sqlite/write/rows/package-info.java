/** A table's stored rows, exactly, as a change records them and undo puts them back. */
@NullMarked
package dev.porthole.sqlite.write.rows;

import org.jspecify.annotations.NullMarked;
