/** The table of tools, and the one runner through which every call passes. */
@NullMarked
package dev.porthole.tools;

import org.jspecify.annotations.NullMarked;
