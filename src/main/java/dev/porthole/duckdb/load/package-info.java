/** Finding the data files of a database, and loading them into DuckDB. */
@NullMarked
package dev.porthole.duckdb.load;

import org.jspecify.annotations.NullMarked;
