/** The tools whose result is a file or a picture. */
@NullMarked
package dev.porthole.tools.output;

import org.jspecify.annotations.NullMarked;
