/** The tools that change a database. */
@NullMarked
package dev.porthole.tools.write;

import org.jspecify.annotations.NullMarked;
