/** What the data is really like, for any engine: profiles, hazards and search. */
@NullMarked
package dev.porthole.insight;

import org.jspecify.annotations.NullMarked;
