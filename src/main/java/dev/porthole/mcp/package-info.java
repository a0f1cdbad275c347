/**
 * The Model Context Protocol: transports, the older handshake, and tools and resources in the SDK's
 * terms.
 */
@NullMarked
package dev.porthole.mcp;

import org.jspecify.annotations.NullMarked;
