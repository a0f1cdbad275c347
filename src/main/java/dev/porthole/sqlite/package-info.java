/** The SQLite engine: finding the library, and a database with its sessions. */
@NullMarked
package dev.porthole.sqlite;

import org.jspecify.annotations.NullMarked;
