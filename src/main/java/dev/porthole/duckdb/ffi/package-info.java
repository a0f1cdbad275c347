/** DuckDB's C API. Only the child process loads it. */
@NullMarked
package dev.porthole.duckdb.ffi;

import org.jspecify.annotations.NullMarked;
