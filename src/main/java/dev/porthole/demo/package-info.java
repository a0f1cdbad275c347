/** The demo shop. */
@NullMarked
package dev.porthole.demo;

import org.jspecify.annotations.NullMarked;
