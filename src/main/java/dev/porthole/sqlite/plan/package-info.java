/** Query plans, and index advice tried on an empty copy of the schema. */
@NullMarked
package dev.porthole.sqlite.plan;

import org.jspecify.annotations.NullMarked;
