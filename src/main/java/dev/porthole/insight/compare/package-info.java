/** How two databases differ, in schema and in rows, whatever their engines. */
@NullMarked
package dev.porthole.insight.compare;

import org.jspecify.annotations.NullMarked;
