/** Records the rows that a write changes, and puts them back. */
@NullMarked
package dev.porthole.sqlite.write.undo;

import org.jspecify.annotations.NullMarked;
