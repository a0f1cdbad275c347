package dev.porthole.tools.call;

import java.util.Optional;
import java.util.function.Supplier;

/** Something that an assistant can call. */
public interface Tool {
  Definition definition();

  /** Answers a call on a worker thread, or throws a {@link Failure}. */
  Answer run(Call call);

  /** A page in which hosts with the MCP Apps extension show this tool's answers. */
  default Optional<View> view() {
    return Optional.empty();
  }

  /** A self-contained HTML page under a {@code ui://} address. */
  record View(String uri, Supplier<String> html) {}
}
