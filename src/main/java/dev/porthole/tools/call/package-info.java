/** What a tool is, and what one call of it is given and gives back. */
@NullMarked
package dev.porthole.tools.call;

import org.jspecify.annotations.NullMarked;
