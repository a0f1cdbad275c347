/** What a table's data is really like: its values, hazards and joins. */
@NullMarked
package dev.porthole.insight.profile;

import org.jspecify.annotations.NullMarked;
