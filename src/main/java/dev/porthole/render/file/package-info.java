/** Rows as a file for another program: CSV, JSON Lines or a workbook. */
@NullMarked
package dev.porthole.render.file;

import org.jspecify.annotations.NullMarked;
