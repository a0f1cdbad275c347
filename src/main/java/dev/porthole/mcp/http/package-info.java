/** Listening for HTTP, and deciding who gets in. Knows nothing of MCP's messages. */
@NullMarked
package dev.porthole.mcp.http;

import org.jspecify.annotations.NullMarked;
