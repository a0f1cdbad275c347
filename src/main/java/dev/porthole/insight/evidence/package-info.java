/** Asks the data whether a query's own rows hold a hazard, within a budget of time. */
@NullMarked
package dev.porthole.insight.evidence;

import org.jspecify.annotations.NullMarked;
