/** The server's side of the child process: starting it, talking to it and ending it. */
@NullMarked
package dev.porthole.duckdb.process;

import org.jspecify.annotations.NullMarked;
