/** The tools that show a schema and run a query. */
@NullMarked
package dev.porthole.tools.read;

import org.jspecify.annotations.NullMarked;
