/** Values and pages of rows as Markdown, JSON and CSV. */
@NullMarked
package dev.porthole.render;

import org.jspecify.annotations.NullMarked;
