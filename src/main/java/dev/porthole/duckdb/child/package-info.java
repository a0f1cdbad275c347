/** The child process that runs DuckDB and reads data files. */
@NullMarked
package dev.porthole.duckdb.child;

import org.jspecify.annotations.NullMarked;
