package dev.porthole.postgres.wire;

import dev.porthole.database.support.SqlResource;

/** Kept because it was released. */
public final class Scripts {
  private Scripts() {}

  /**
   * The text of a resource.
   *
   * @deprecated use {@link SqlResource#read}
   */
  @Deprecated
  public static String read(Class<?> beside, String name) {
    return SqlResource.read(beside, name);
  }
}
