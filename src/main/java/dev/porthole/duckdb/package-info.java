/** The DuckDB engine, which serves data files. DuckDB itself runs in a child process. */
@NullMarked
package dev.porthole.duckdb;

import org.jspecify.annotations.NullMarked;
