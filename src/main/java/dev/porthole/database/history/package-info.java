/**
 * The undo history: its files, its bounds, and the order in which a change and its record are
 * saved.
 */
@NullMarked
package dev.porthole.database.history;

import org.jspecify.annotations.NullMarked;
