/** Flags, the configuration file and the environment, merged into one record. */
@NullMarked
package dev.porthole.config;

import org.jspecify.annotations.NullMarked;
