/** Where a SQLite database lives, and how to read it without touching anything. */
@NullMarked
package dev.porthole.sqlite.storage;

import org.jspecify.annotations.NullMarked;
