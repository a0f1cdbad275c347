/** The tools that look into the data and into a query's plan. */
@NullMarked
package dev.porthole.tools.insight;

import org.jspecify.annotations.NullMarked;
