/** Notes on the hazards that a query runs into. */
@NullMarked
package dev.porthole.insight.hints;

import org.jspecify.annotations.NullMarked;
