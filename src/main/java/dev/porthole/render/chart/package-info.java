/** Rows as a picture, and in a few words. */
@NullMarked
package dev.porthole.render.chart;

import org.jspecify.annotations.NullMarked;
