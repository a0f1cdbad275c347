/** What a SQLite database holds: its tables, their definitions and their sizes. */
@NullMarked
package dev.porthole.sqlite.catalog;

import org.jspecify.annotations.NullMarked;
