/** Data files as typed rows. Knows no engine. */
@NullMarked
package dev.porthole.files;

import org.jspecify.annotations.NullMarked;
