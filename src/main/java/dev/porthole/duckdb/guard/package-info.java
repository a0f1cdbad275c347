/** What a query must pass before DuckDB runs it, and the wording of its errors. */
@NullMarked
package dev.porthole.duckdb.guard;

import org.jspecify.annotations.NullMarked;
