/** What one stored value means: as a spelling, a number or a date, and in words. */
@NullMarked
package dev.porthole.insight.stored;

import org.jspecify.annotations.NullMarked;
